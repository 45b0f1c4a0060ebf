// A large import takes a while. Say so, and ignore further presses until it has answered.
addEventListener("submit", (event) => {
  const notice = document.getElementById("importing");
  if (!notice.hidden) event.preventDefault();
  else if (event.submitter?.hasAttribute("data-takes-long")) notice.hidden = false;
});
addEventListener("pageshow", () => (document.getElementById("importing").hidden = true));

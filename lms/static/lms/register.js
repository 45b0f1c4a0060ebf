// Tells the LMS that registration is over. Only the LMS may frame the page, and this holds no secret.
if (document.querySelector("[data-closes]")) {
  (opener ?? parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
}

// A second click would find the link used, and hide the first one's success.
addEventListener("submit", (event) => (event.submitter.disabled = true));

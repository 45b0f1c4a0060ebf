// Reveals a word in place. Without this script, the form does the same by reloading the page.
const reader = document.querySelector(".reader");

reader.addEventListener("submit", async (event) => {
  const button = event.submitter;
  if (button?.name !== "word") return;
  event.preventDefault();
  const trouble = document.getElementById("trouble");
  try {
    const reply = await fetch(reader.action, {
      method: "POST",
      headers: { Accept: "application/json" },
      body: new FormData(reader, button),
    });
    // The sign-in has expired, or the text has changed. The page itself will say which.
    if (reply.redirected || (!reply.ok && reply.status < 500)) return location.reload();
    const { meaning } = await reply.json();
    for (const part of reader.querySelectorAll(`[value="${button.value}"] .meaning`)) {
      part.textContent = meaning;
    }
    document.getElementById("told").textContent = meaning;
    trouble.hidden = true;
  } catch {
    trouble.hidden = false;
  }
});

// Keeps the element marked data-live current, until the server stops marking it.
async function refreshLiveElement() {
  const element = document.querySelector("[data-live]");
  if (!element) return;
  try {
    const reply = await fetch(location.href);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const fresh = page.getElementById(element.id);
    if (fresh) element.replaceWith(fresh);
  } catch {
    // The server may be restarting. The next try will tell.
  }
  setTimeout(refreshLiveElement, 1000);
}

addEventListener("DOMContentLoaded", () => setTimeout(refreshLiveElement, 1000));

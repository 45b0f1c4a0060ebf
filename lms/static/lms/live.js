// Keeps each element marked data-live current, until the server stops marking it.
// One that is also marked data-reloads then reloads the page, unless someone has typed in it.
let hasTyped = false;
addEventListener("input", () => (hasTyped = true));

async function refreshLiveElements() {
  const elements = document.querySelectorAll("[data-live]");
  if (!elements.length) return;
  try {
    const reply = await fetch(location.href);
    if (!reply.ok || reply.redirected) throw new Error(reply.statusText);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    for (const element of elements) {
      const fresh = page.getElementById(element.id);
      const isOver = !fresh?.hasAttribute("data-live");
      if (isOver && element.hasAttribute("data-reloads") && !hasTyped) return location.reload();
      element.replaceWith(fresh ?? "");
    }
  } catch {
    // The server may be restarting. The next try will tell.
  }
  setTimeout(refreshLiveElements, 1000);
}

addEventListener("DOMContentLoaded", () => setTimeout(refreshLiveElements, 1000));

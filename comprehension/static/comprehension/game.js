// Plays without reloading. Each form posts as it would anyway, and its part of the reply is shown.
const PATIENCE_MILLISECONDS = 20_000;
const address = document.getElementById("round").dataset.address;
const boxes = () => [...document.querySelectorAll(".word input")];

// What was typed but not sent outlasts a reload and a new sign-in. Each tab keeps its own.
function withStorage(use) {
  try {
    use(sessionStorage);
  } catch {
    // A browser may refuse storage. The game works without it.
  }
}

function saveDraft() {
  const draft = Object.fromEntries(boxes().map((box) => [box.name, box.value]));
  withStorage((storage) => storage.setItem(address, JSON.stringify(draft)));
}

function restoreDraft() {
  withStorage((storage) => {
    const draft = JSON.parse(storage.getItem(address)) ?? {};
    for (const box of boxes()) {
      const typed = draft[box.name] ?? "";
      const tries = [...box.closest(".word").querySelectorAll("[data-typed]")];
      if (!tries.some((tried) => tried.dataset.typed === typed.trim())) box.value ||= typed;
    }
  });
}

function warn(form, message, linkText) {
  const notice = form.querySelector("[role=alert]");
  notice.hidden = false;
  notice.replaceChildren(message);
  if (linkText) {
    const link = Object.assign(document.createElement("a"), { href: address, text: linkText });
    notice.append(" ", link);
    link.focus();
  }
  notice.scrollIntoView({ block: "nearest" });
}

function announce(part) {
  const said = [...part.querySelectorAll("[data-say]")].map((element) => element.textContent);
  document.getElementById("announcer").textContent = said.join(" ").replace(/\s+/g, " ").trim();
}

function placesOfWords() {
  const words = [...document.querySelectorAll(".word")];
  return new Map(words.map((word) => [word.dataset.token, word.getBoundingClientRect()]));
}

// Each word starts from where it was. A phrase that a clue moved hops over the others.
function glideFrom(places) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const word of document.querySelectorAll(".word")) {
    const from = places.get(word.dataset.token);
    if (!from) continue;
    const to = word.getBoundingClientRect();
    const x = from.x + from.width / 2 - (to.x + to.width / 2);
    const y = from.y - to.y;
    const hops = word.querySelector(".moved");
    const frames = [{ translate: `${x}px ${y}px` }, { translate: "0 0" }];
    if (hops) frames.splice(1, 0, { translate: `${x / 2}px ${y / 2 - 48}px` });
    if (x || y) word.animate(frames, { duration: hops ? 850 : 500, easing: "ease-in-out" });
  }
}

function show(part, fresh, isAccepted) {
  const places = placesOfWords();
  part.replaceWith(fresh);
  if (isAccepted) announce(fresh);
  if (fresh.id !== "round") return fresh.querySelector("summary").focus();
  fresh.classList.toggle("has-played", isAccepted);
  glideFrom(places);
  restoreDraft(); // What was typed while the reply was on its way.
  saveDraft();
  (boxes().find((box) => !box.value) ?? fresh.querySelector("[autofocus]")).focus();
}

async function send(form) {
  const part = form.closest("[data-part]");
  let reply, page;
  try {
    const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
    const headers = { "X-Lingauge-Part": part.id }; // The reply need hold no more than that.
    const body = new URLSearchParams(new FormData(form));
    reply = await fetch(form.action, { method: "POST", body, headers, signal });
    page = new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch {
    return warn(form, "The connection was lost. What you typed is still here: try again.");
  }
  const fresh = page.getElementById(part.id);
  if (fresh) {
    show(part, fresh, reply.ok);
  } else if (reply.status >= 500) {
    warn(form, "The server had a problem. What you typed is still here: try again.");
  } else if (reply.status === 429) {
    warn(form, "That was too quick. What you typed is still here: try again in a minute.");
  } else if (reply.redirected && reply.url.includes("?next=")) {
    warn(form, "You have been signed out. Your guesses will be kept.", "Sign in again");
  } else {
    warn(form, "This page is out of date. Your guesses will be kept.", "Load it again");
  }
}

addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.closest("[data-part]")) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  await send(form);
  form.ariaBusy = null;
});

addEventListener("input", saveDraft);

addEventListener("keydown", (event) => {
  // An Enter that is held down would rush past the feedback and the translation.
  if (event.key === "Enter" && event.repeat) return event.preventDefault();
  if (event.key === "Enter" && event.target === document.body) {
    document.querySelector("#round .button.big").click();
  }
  const box = event.target;
  // An answer may have several words, so only a space that would part none moves on.
  if (event.key === " " && boxes().includes(box) && /(^| )$/.test(box.value)) {
    if (box.selectionStart < box.value.length) return;
    event.preventDefault();
    box.value = box.value.trim();
    boxes()[(boxes().indexOf(box) + 1) % boxes().length].focus();
  }
});

restoreDraft();

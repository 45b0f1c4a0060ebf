// Saves the essay as it is typed. Whatever the server has not confirmed is kept in this browser.
const PAUSE = 700;
const RETRY = 4000;
const PATIENCE = 15000;

const form = document.getElementById("writing");
const { text: editor, writer, base, aside, csrfmiddlewaretoken: token } = form.elements;
const prefix = `lingauge-draft:${writer.value}:`;
// Each tab has its own key, so that one tab's save never clears another's unsaved text.
const ownKey = prefix + Math.random().toString(36).slice(2);

let confirmed = editor?.defaultValue;
let unanswered = null; // A text that the server may or may not have received.
let isKeptHere = true;
let queue = Promise.resolve();
let timer = null;
let isSubmitting = false;
let doubtAboutLength = "";
let lastQuestion = "";

async function send(fields) {
  // Signing in again, in any tab, changes the token.
  const cookie = new RegExp(`(?:^|; )${document.documentElement.dataset.csrfCookie}=([^;]+)`);
  token.value = document.cookie.match(cookie)?.[1] ?? token.value;
  const body = new URLSearchParams({ ...fields, writer: writer.value, [token.name]: token.value });
  try {
    const signal = AbortSignal.timeout(PATIENCE);
    const reply = await fetch(form.dataset.autosave, { method: "POST", body, signal });
    if (reply.ok) return await reply.json();
    if (reply.status === 422) return { trouble: "refused", ...(await reply.json()) };
    if ([400, 413].includes(reply.status)) return { trouble: "refused", problem: "This text is too long to save." };
    return { trouble: [403, 404].includes(reply.status) ? "signed-out" : "offline" };
  } catch {
    return { trouble: "offline" };
  }
}

function keepHere() {
  try {
    if (editor.value === confirmed) localStorage.removeItem(ownKey);
    else localStorage.setItem(ownKey, JSON.stringify({ text: editor.value, base: base.value }));
    isKeptHere = true;
  } catch {
    isKeptHere = false; // Storage is full or turned off.
  }
}

function showState(words) {
  document.getElementById("save-state").textContent = words;
}

function showReply({ trouble, problem, length, aside: isAside }) {
  const shown = trouble ?? (isAside && "clash");
  for (const notice of form.querySelectorAll("[data-trouble]")) {
    notice.hidden = notice.dataset.trouble !== shown;
    if (problem && !notice.hidden) notice.textContent = problem;
  }
  document.getElementById("length").textContent = length ?? "";
  if (trouble) showState(isKeptHere ? "Not saved yet, but kept in this browser" : "Not saved");
  else if (editor.value === confirmed) showState(isAside ? "Saved separately" : "Draft saved");
}

async function saveText(text) {
  const reply = await send({ text, base: base.value, aside: aside.value });
  unanswered = reply.trouble === "offline" ? text : null;
  if (!reply.trouble) [confirmed, base.value, aside.value] = [text, reply.base, reply.aside ?? ""];
  doubtAboutLength = reply.doubt ?? "";
  keepHere();
  showReply(reply);
  if (reply.trouble && reply.trouble !== "refused") saveSoon(RETRY);
  return !reply.trouble;
}

function save() {
  clearTimeout(timer);
  timer = null;
  // An unanswered text goes again first. If it did arrive, the next would seem to clash with it.
  queue = queue.then(async () => {
    if (unanswered !== null && !(await saveText(unanswered))) return false;
    return saveText(editor.value);
  });
  return queue;
}

function saveSoon(delay) {
  timer ??= setTimeout(save, delay);
}

function hasUnsaved() {
  return editor !== undefined && editor.value !== confirmed;
}

// No question is put twice running, so a browser that suppresses dialogs can still hand in.
function isMeant(button) {
  // With a file chosen or a clash to settle, the next page asks.
  if (button?.name !== "hand_in" || form.elements.file.value || aside.value) return true;
  const waiting = form.querySelector(".choice") && "Other writing of yours is waiting above the editor, and will not be handed in.";
  const question = [doubtAboutLength, waiting].filter(Boolean).join(" ");
  if (!question || question === lastQuestion) return true;
  lastQuestion = question;
  return confirm(`${question} Hand in anyway?`);
}

async function submitOnceSaved(event) {
  event.preventDefault();
  if (isSubmitting) return;
  isSubmitting = true;
  if (!(await save())) {
    form.querySelector("[data-trouble]:not([hidden])")?.scrollIntoView({ block: "nearest" });
  } else if (isMeant(event.submitter)) {
    const pressed = Object.assign(document.createElement("input"), { type: "hidden" });
    if (event.submitter) [pressed.name, pressed.value] = [event.submitter.name, event.submitter.value];
    form.append(pressed);
    form.submit();
    pressed.remove();
  } else {
    form.querySelector(".choice")?.scrollIntoView({ block: "nearest" });
  }
  isSubmitting = false;
}

function offerBack(key) {
  const kept = JSON.parse(localStorage.getItem(key));
  if (kept.text.trim() === editor?.value.trim()) return localStorage.removeItem(key);
  const template = document.getElementById("unsaved");
  const offer = template.content.firstElementChild.cloneNode(true);
  offer.querySelector(".prose").textContent = kept.text;
  offer.querySelector("[data-discard]").addEventListener("click", () => {
    localStorage.removeItem(key);
    offer.remove();
    editor?.focus();
  });
  offer.querySelector("[data-restore]").addEventListener("click", async () => {
    if (hasUnsaved()) await save();
    if ((await send(kept)).trouble) return (offer.querySelector(".notice").hidden = false);
    localStorage.removeItem(key);
    location.reload();
  });
  template.after(offer);
}

function noteTyping() {
  keepHere();
  showState("Saving…");
  saveSoon(PAUSE);
}

if (editor) {
  editor.addEventListener("input", noteTyping);
  form.addEventListener("submit", submitOnceSaved);
  addEventListener("online", () => hasUnsaved() && save());
  document.addEventListener("visibilitychange", () => hasUnsaved() && save());
  addEventListener("beforeunload", (event) => hasUnsaved() && !isKeptHere && event.preventDefault());
}
try {
  Object.keys(localStorage).filter((key) => key.startsWith(prefix)).forEach(offerBack);
} catch {
  // Storage is turned off, so nothing was kept.
}
// On a slow connection, typing can begin before this script arrives.
if (hasUnsaved()) noteTyping();

// Keeps a login's secret until its launch arrives: in the LMS's storage, else in a partitioned
// cookie. If this frame can keep no cookie, no later page would work in it, so it offers a tab.
const PATIENCE = 1000;

const step = JSON.parse(document.getElementById("step").textContent);
const form = document.getElementById("relay");
const isFramed = parent !== self;

function ask(target, origin, subject, fields) {
  const message_id = crypto.randomUUID();
  return new Promise((resolve) => {
    addEventListener("message", (event) => {
      const isTrusted = origin === "*" ? event.source === target : event.origin === origin;
      const isReply = event.data?.message_id === message_id && event.data.subject === `${subject}.response`;
      if (isTrusted && isReply) resolve(event.data.error ? null : event.data);
    });
    setTimeout(resolve, PATIENCE, null);
    target.postMessage({ subject, message_id, key: step.key, ...fields }, origin);
  });
}

function storageFrame() {
  try {
    return step.storageTarget === "_parent" ? parent : parent.frames[step.storageTarget];
  } catch {
    return null; // Looking for a frame that another site's page does not have is an error.
  }
}

async function askStorage(subject, fields) {
  if (!isFramed || !step.storageTarget) return null;
  const frame = storageFrame();
  const reply = frame && (await ask(frame, step.storageOrigin, subject, fields));
  // Canvas's editor may have no such frame, and then the parent answers from the school's own
  // domain. Whatever its origin, frame-ancestors has made sure that it is the LMS.
  return reply ?? ask(parent, "*", subject, fields);
}

function setCookie(name, value, seconds) {
  const cookie = `${step.cookiePrefix}${name}=${value}`;
  try {
    document.cookie = `${cookie}; Max-Age=${seconds}; ${step.cookieAttributes}`;
    return document.cookie.split("; ").includes(cookie);
  } catch {
    return false;
  }
}

function keepsCookies() {
  const isKept = setCookie(step.key, "probe", 10);
  setCookie(step.key, "", 0);
  return isKept;
}

function show(stage) {
  for (const part of form.querySelectorAll("[data-stage]")) part.hidden = part.dataset.stage !== stage;
}

async function keepSecret() {
  const isKept =
    (await askStorage("lti.put_data", { value: step.secret })) || setCookie(step.key, step.secret, step.seconds);
  if (isKept) location.replace(step.onward);
  else show("blocked");
}

async function fetchSecret() {
  const secret = (await askStorage("lti.get_data"))?.value;
  if (secret) {
    form.elements.secret.value = secret;
    await askStorage("lti.put_data", { value: null }); // The LMS gives each tool little room.
    if (!keepsCookies()) return show("blocked");
  }
  form.submit();
}

form.addEventListener("submit", () => show("opened"));
await (step.onward ? keepSecret() : fetchSecret());

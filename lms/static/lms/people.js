// Copies links, ticks a page of learners, prints slips, suggests a time zone, and ignores a double click.
const COPIED_SHOWS_MS = 2000;
const DOUBLE_CLICK_MS = 2000;

async function copyLink(button) {
  const field = button.previousElementSibling;
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
  } catch {
    // A page served without HTTPS has no clipboard. The link stays selected.
    if (!document.execCommand("copy")) return;
  }
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), COPIED_SHOWS_MS);
}

addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy]")) copyLink(target);
  if (target.matches("[data-print]")) print();
  if (target.matches("[data-tick-all]")) {
    for (const box of target.form.querySelectorAll("[name=learner]")) box.checked = target.checked;
  }
});

const zones = document.querySelector("[data-suggests-zone] [name=time_zone]");
const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones?.value === "" && [...zones].some(({ value }) => value === ownZone)) zones.value = ownZone;

// A second request would be refused, as "that name is taken", and hide that the first worked.
const sentAt = new WeakMap();
addEventListener("submit", (event) => {
  const since = event.timeStamp - (sentAt.get(event.target) ?? -Infinity);
  if (since < DOUBLE_CLICK_MS) event.preventDefault();
  else sentAt.set(event.target, event.timeStamp);
});

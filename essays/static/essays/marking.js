// The mark form on an essay's page: ready for the keyboard, and careful of unsaved words.
const form = document.querySelector("form#mark");

if (form) {
  const boxes = [...form.querySelectorAll("input[type=text], textarea")];
  // The server marks a form that it has refused, whose words are on the page but not stored.
  const wasRefused = form.hasAttribute("data-unsaved");
  let isSaving = false;

  // On a phone the form is below the essay, which is to be read first.
  const first = form.querySelector("[aria-invalid=true]") ?? boxes[0];
  first.focus({ preventScroll: !wasRefused });
  first.select();

  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !boxes.includes(event.target)) return;
    // A key that is held down would run on through the queue.
    if (event.repeat && (event.ctrlKey || event.metaKey || event.target.type === "text")) {
      event.preventDefault();
    } else if (event.ctrlKey || event.metaKey) {
      event.preventDefault();
      form.requestSubmit();
    }
  });
  form.addEventListener("submit", () => (isSaving = true));
  form.addEventListener("input", () => (isSaving = false));
  addEventListener("beforeunload", (event) => {
    const isEdited = boxes.some((box) => box.value !== box.defaultValue);
    if (!isSaving && (wasRefused || isEdited)) event.preventDefault();
  });
}

// A teacher's preview holds every meaning already, so a click tells the server nothing.
document.querySelector(".reader").addEventListener("click", ({ target }) => {
  const word = target.closest(".passage button")?.value;
  if (!word) return;
  for (const meaning of document.querySelectorAll(`.passage [value="${word}"] .meaning`)) {
    meaning.hidden = false;
    document.getElementById("told").textContent = meaning.textContent;
  }
});

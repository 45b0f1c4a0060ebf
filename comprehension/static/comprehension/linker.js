// Links words by click or by keyboard. The links go to the server in the form's hidden field.
const form = document.getElementById("wording");
const linker = form.querySelector(".linker");

let isUnsaved = false;
form.addEventListener("input", () => (isUnsaved = true));
form.addEventListener("submit", () => (isUnsaved = false));
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());

if (linker) {
  const field = form.elements.links;
  const [foreign, english] = ["foreign", "english"].map((side) => [
    ...linker.querySelectorAll(`[data-side="${side}"] button`),
  ]);
  const links = new Set(field.value.split(" ").filter(Boolean));
  const linkOf = (word, other) => `${word.dataset.token}-${other.dataset.token}`;
  const meaningOf = (word) => english.filter((other) => links.has(linkOf(word, other)));
  let chosen = foreign[0];

  function show() {
    for (const word of foreign) {
      const meaning = meaningOf(word).map((other) => other.textContent);
      word.querySelector("small").textContent = meaning.join(" ") || "no link";
      word.classList.toggle("unlinked", !meaning.length);
      word.ariaPressed = word === chosen;
      word.tabIndex = word === chosen ? 0 : -1;
    }
    for (const other of english) {
      other.classList.toggle("unlinked", !foreign.some((word) => links.has(linkOf(word, other))));
      other.ariaPressed = links.has(linkOf(chosen, other));
    }
    draw();
  }

  function draw() {
    const canvas = linker.querySelector("svg");
    const origin = linker.getBoundingClientRect();
    const point = (button, edge) => {
      const box = button.getBoundingClientRect();
      return [box.left + box.width / 2 - origin.left, box[edge] - origin.top];
    };
    canvas.replaceChildren();
    for (const word of foreign) {
      for (const other of meaningOf(word)) {
        const [[x1, y1], [x2, y2]] = [point(word, "bottom"), point(other, "top")];
        const line = document.createElementNS(canvas.namespaceURI, "path");
        line.setAttribute("d", `M${x1},${y1} C${x1},${y1 + 20} ${x2},${y2 - 20} ${x2},${y2}`);
        line.classList.toggle("chosen", word === chosen);
        canvas.append(line);
      }
    }
    // Lines between several rows would pass behind other words, and seem to link those.
    const wraps = (side) => side.at(-1).offsetTop > side[0].offsetTop;
    linker.classList.toggle("wrapped", wraps(foreign) || wraps(english));
  }

  function toggle(other) {
    const link = linkOf(chosen, other);
    if (!links.delete(link)) links.add(link);
    field.value = [...links].join(" ");
    field.dispatchEvent(new Event("input", { bubbles: true }));
    show();
    linker.querySelector("[role=status]").textContent = chosen.textContent;
  }

  function move(event, side, place) {
    const below = meaningOf(chosen)[0] ?? english[0];
    const targets = {
      ArrowLeft: side[place - 1],
      ArrowRight: side[place + 1],
      Home: side[0],
      End: side.at(-1),
      ArrowUp: chosen,
      ArrowDown: below,
    };
    if (!(event.key in targets) || event.altKey) return;
    event.preventDefault();
    targets[event.key]?.focus();
  }

  function choose(word) {
    chosen = word;
    show();
  }

  if (foreign.length && english.length) {
    foreign.forEach((word, place) => {
      word.addEventListener("focus", () => choose(word));
      word.addEventListener("click", () => choose(word)); // Safari gives a clicked button no focus.
      word.addEventListener("keydown", (event) => move(event, foreign, place));
    });
    english.forEach((other, place) => {
      other.tabIndex = place ? -1 : 0;
      other.addEventListener("click", () => toggle(other));
      other.addEventListener("keydown", (event) => move(event, english, place));
    });
    show();
    new ResizeObserver(draw).observe(linker);
  }
}

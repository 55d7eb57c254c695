// A set of concepts, or NIL, chosen by search. The markup is guidelines/picker.html.

import { el } from "../common/dom.js";
import { conceptSearch } from "../vocabularies/search.js";

let count = 0;

/** Returns a function that gives the codes: [] for NIL, and null while nothing is chosen. */
export function conceptPicker(root, { url, codes, names }) {
  const chosen = new Map((codes ?? []).map((code) => [code, names[code]]));
  const [chips, input, list, nil] = [".chosen", "[type=search]", "ul", ".nil"].map((part) => root.querySelector(part));
  list.id = `hits-${count++}`;

  function chip([code, name]) {
    const label = chips.dataset.remove.replace("{name}", () => name);
    const button = el("button", { type: "button", class: "small", "aria-label": label }, name, " ", el("span", { class: "code muted" }, code), " ×");
    button.addEventListener("click", () => {
      chosen.delete(code);
      draw();
      input.focus();
    });
    return button;
  }

  function draw() {
    chips.replaceChildren(...[...chosen].map(chip));
  }

  const search = conceptSearch({
    input,
    list,
    url,
    onPick(card) {
      chosen.set(card.code, card.name);
      if (nil) nil.checked = false;
      search.clear();
      draw();
      input.focus();
    },
  });
  if (nil) {
    nil.checked = codes?.length === 0;
    nil.addEventListener("change", () => {
      chosen.clear();
      draw();
    });
  }
  draw();
  return () => (chosen.size || nil?.checked ? [...chosen.keys()] : null);
}

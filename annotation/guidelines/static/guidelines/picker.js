// A set of concepts, or NIL, chosen by search. The markup is guidelines/picker.html.

import { el } from "../common/dom.js";
import { conceptSearch } from "../vocabularies/search.js";

let count = 0;

/** Returns `codes()`, which is [] for NIL and null while nothing is chosen, and `set(codes)`. Picks add to `names`. */
export function conceptPicker(root, { url, codes, names }) {
  const chosen = new Set();
  const [chips, input, list, nil] = [".chosen", "[type=search]", "ul", ".nil"].map((part) => root.querySelector(part));
  list.id = `hits-${count++}`;

  function chip(code) {
    const name = names.get(code);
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
    root.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function set(codes) {
    chosen.clear();
    codes?.forEach((code) => chosen.add(code));
    if (nil) nil.checked = codes?.length === 0;
    draw();
  }

  const search = conceptSearch({
    input,
    list,
    url,
    onPick(card) {
      names.set(card.code, card.name);
      chosen.add(card.code);
      if (nil) nil.checked = false;
      search.clear();
      draw();
      input.focus();
    },
  });
  nil?.addEventListener("change", () => set(nil.checked ? [] : null));
  set(codes);
  return { set, codes: () => (chosen.size || nil?.checked ? [...chosen] : null) };
}

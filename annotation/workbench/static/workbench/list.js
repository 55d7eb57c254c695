// A list box with a cursor that the arrow keys move.

const FIRST_SCREENFUL = 11;
const REST_AFTER_MS = 60;

export class List {
  items = [];
  cursor = -1;
  #rows = [];
  #unattached = [];
  #timer = null;
  /** Told the item that has the attention: the one under the pointer or the cursor, if any. */
  onAttend = () => {};

  /** `input`, if given, is the text box that keeps the focus while the cursor moves. */
  constructor(element, onClick, input = null) {
    this.element = element;
    this.input = input;
    element.addEventListener("click", (event) => {
      const index = this.#rows.indexOf(event.target.closest("[role=option]"));
      // The second half of a double click would land on whatever the first brought up.
      if (index >= 0 && event.detail < 2) onClick(this.items[index], event);
    });
    // Not mouseover, which also fires when a new list comes up under a resting pointer.
    element.addEventListener("mousemove", ({ target }) => {
      this.onAttend(this.items[this.#rows.indexOf(target.closest("[role=option]"))] ?? this.current);
    });
    element.addEventListener("mouseleave", () => this.onAttend(this.current));
  }

  get current() {
    return this.items[this.cursor];
  }

  /** `children` holds one element with the role "option" per item, and any headings. */
  fill(items, children, cursor = -1) {
    this.items = items;
    this.#rows = children.filter((child) => child.getAttribute("role") === "option");
    this.#rows.forEach((row, index) => (row.id = `${this.element.id}-${index}`));
    // Laying out rows that nobody can see yet would delay those that they can.
    this.element.replaceChildren(...children.slice(0, FIRST_SCREENFUL));
    this.#unattached = children.slice(FIRST_SCREENFUL);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#attachRest(), REST_AFTER_MS);
    requestAnimationFrame(() => (this.element.scrollTop = 0));
    this.moveTo(cursor);
  }

  #attachRest() {
    this.element.append(...this.#unattached.splice(0));
  }

  moveTo(index) {
    this.#rows[this.cursor]?.removeAttribute("aria-selected");
    this.cursor = Math.min(index, this.items.length - 1);
    const row = this.#rows[this.cursor];
    if (row && !row.isConnected) this.#attachRest();
    row?.setAttribute("aria-selected", "true");
    if (row) requestAnimationFrame(() => row.scrollIntoView({ block: "nearest" }));
    for (const owner of [this.element, this.input]) owner?.setAttribute("aria-activedescendant", row?.id ?? "");
    this.onAttend(this.current);
  }

  move(step) {
    this.moveTo(Math.max(0, this.cursor + step));
  }
}

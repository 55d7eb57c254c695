// A list box with a cursor that the arrow keys move.

export class List {
  items = [];
  cursor = -1;
  #rows = [];

  /** `input`, if given, is the text box that keeps the focus while the cursor moves. */
  constructor(element, onClick, input = null) {
    this.element = element;
    this.input = input;
    element.addEventListener("click", (event) => {
      const index = this.#rows.indexOf(event.target.closest("[role=option]"));
      // The second half of a double click would land on whatever the first brought up.
      if (index >= 0 && event.detail < 2) onClick(this.items[index], event);
    });
  }

  get current() {
    return this.items[this.cursor];
  }

  /** `children` holds one element with the role "option" per item, and any headings. */
  fill(items, children, cursor = -1) {
    this.items = items;
    this.#rows = children.filter((child) => child.getAttribute("role") === "option");
    this.#rows.forEach((row, index) => (row.id = `${this.element.id}-${index}`));
    this.element.replaceChildren(...children);
    this.element.scrollTop = 0;
    this.moveTo(cursor);
  }

  moveTo(index) {
    this.#rows[this.cursor]?.removeAttribute("aria-selected");
    this.cursor = Math.min(index, this.items.length - 1);
    const row = this.#rows[this.cursor];
    row?.setAttribute("aria-selected", "true");
    row?.scrollIntoView({ block: "nearest" });
    for (const owner of [this.element, this.input]) owner?.setAttribute("aria-activedescendant", row?.id ?? "");
  }

  move(step) {
    this.moveTo(Math.max(0, this.cursor + step));
  }
}

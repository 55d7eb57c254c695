// The flag, submit and document dialogs. Each acts at once, so that the very next key finds it done.
import { el, isComposing } from "../common/dom.js";
import { byId, say } from "./context.js";
import { keyOf } from "./keys.js";
import { List } from "./list.js";
import { progress } from "./store.js";

const PAGE_SIZE = 100;
const KINDS = {
  all: () => true,
  open: (row) => !row.submitted,
  doubtful: (row) => row.skipped + row.flagged > 0,
  submitted: (row) => row.submitted,
};

/** `valueOfKey` names the button that a key stands for, if any. */
function ask(dialog, valueOfKey, onChoice) {
  const choose = (event, value) => {
    event.preventDefault();
    event.stopPropagation();
    dialog.close();
    if (value) onChoice(value);
  };
  dialog.onsubmit = (event) => choose(event, event.submitter.value);
  dialog.onkeydown = (event) => {
    const value = !isComposing(event) && !event.repeat && valueOfKey(event);
    if (value) choose(event, value);
  };
  dialog.showModal();
}

export function askFlag(verdict, onChange) {
  const comment = byId("comment");
  comment.value = verdict.comment;
  byId("flag-dialog").querySelector("[value=unflag]").hidden = !verdict.flagged;
  ask(
    byId("flag-dialog"),
    (event) => event.target === comment && event.key === "Enter" && !event.shiftKey && "flag",
    (value) => onChange({ flagged: value === "flag", comment: value === "flag" ? comment.value.trim() : "" }),
  );
}

export function askSubmit(untouched, onSubmit) {
  byId("untouched-left").textContent = say("untouchedLeft", { n: untouched });
  const isLockKey = (event) => keyOf(event) === "l" && !event.ctrlKey && !event.metaKey && !event.altKey;
  ask(byId("submit-dialog"), (event) => isLockKey(event) && "submit", onSubmit);
}

export function askRejected(answer, rules, onKeep) {
  byId("rejected-title").textContent = say("rejected", { answer });
  byId("rejecting-rules").replaceChildren(...rules);
  ask(byId("rejected-dialog"), ({ key, target }) => key === "Enter" && !target.matches("a, [value='']") && "keep", onKeep);
}

const fold = (text) => text.normalize("NFKC").toLowerCase();

export class Switcher {
  #matches = [];
  #first = 0;

  constructor(onOpen) {
    this.dialog = byId("documents-dialog");
    this.filter = byId("document-filter");
    const open = (row) => {
      this.dialog.close();
      onOpen(row.id);
    };
    this.list = new List(byId("document-list"), open, this.filter);
    for (const control of [this.filter, byId("document-kind")]) control.addEventListener("input", () => this.#match());
    byId("earlier-documents").addEventListener("click", () => this.#goTo(this.#first - PAGE_SIZE));
    byId("later-documents").addEventListener("click", () => this.#goTo(this.#first + PAGE_SIZE));
    this.dialog.addEventListener("keydown", (event) => {
      if (isComposing(event) || event.target.matches("select, button")) return;
      const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
      if (step) this.#goTo(this.#first + this.list.cursor + step);
      else if (event.key === "Enter" && this.list.current) open(this.list.current);
      else return;
      event.preventDefault();
      event.stopPropagation();
    });
  }

  open(currentId) {
    this.filter.value = "";
    this.dialog.showModal();
    this.#match(currentId);
  }

  #match(currentId) {
    const query = fold(this.filter.value.trim());
    const isOfKind = KINDS[byId("document-kind").value];
    this.#matches = [...progress.values()].filter((row) => isOfKind(row) && fold(row.name).includes(query));
    this.#goTo(this.#matches.findIndex((row) => row.id === currentId || fold(row.name) === query));
  }

  /** Only the page of rows around the cursor is built, however many documents there are. */
  #goTo(wanted) {
    const total = this.#matches.length;
    const index = Math.max(0, Math.min(wanted, total - 1));
    this.#first = index - (index % PAGE_SIZE);
    const shown = this.#matches.slice(this.#first, this.#first + PAGE_SIZE);
    const last = this.#first + shown.length;
    this.list.fill(shown, shown.map(documentRow), index - this.#first);
    byId("document-range").textContent = say(total ? "range" : "noDocuments", { first: this.#first + 1, last, total });
    byId("earlier-documents").hidden = this.#first === 0;
    byId("later-documents").hidden = last === total;
  }
}

function documentRow({ name, mentions, answered, skipped, flagged, submitted }) {
  return el(
    "div",
    { class: "document-row", role: "option" },
    el("span", {}, name),
    skipped > 0 && el("span", { class: "badge warning" }, `${say("skipped")} ${skipped}`),
    flagged > 0 && el("span", { class: "badge warning" }, `⚑ ${flagged}`),
    submitted && el("span", { class: "badge success" }, say("submitted")),
    el("span", { class: "number muted" }, `${answered + skipped} / ${mentions}`),
  );
}

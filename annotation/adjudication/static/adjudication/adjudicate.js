// The adjudicator's screen. It moves on from a ruling only once the server has stored it.

import { embedded, isComposing } from "../common/dom.js";
import { conceptSearch } from "../vocabularies/search.js";
import { Draft, codesOf } from "./draft.js";
import { Queue } from "./queue.js";
import {
  answerName,
  byId,
  control,
  say,
  showCase,
  showCounts,
  showDraft,
  showProblem,
  showRelated,
  showRules,
  usableSides,
} from "./view.js";

const KEYS = {
  a: "all",
  n: "nil",
  m: "compose",
  o: "alternative",
  enter: "save",
  escape: "discard",
  "/": "search",
  r: "rule",
  c: "reason",
  arrowleft: "back",
  b: "back",
  arrowright: "skip",
  s: "skip",
  u: "undo",
  w: "withdraw",
  g: "guideline",
  p: "pattern",
  h: "history",
  t: "comment",
  f: "nextForm",
  "?": "help",
};

const queue = new Queue(byId("case").dataset, embedded("first-page"));
// The rulings made here, newest last, each with its case's basis before and after it.
const made = [];
// What has been entered for a case but not saved: { rule, reason, comment, draft }.
const entries = new WeakMap();
let position = 0;
let sending = false;

const current = () => queue.cases[position];
const entry = () => entries.get(current());
const leaveField = () => document.activeElement.blur();

function show() {
  const item = current();
  byId("case").hidden = !item;
  byId("end").hidden = Boolean(item) || queue.next !== null;
  control("back").disabled = position === 0;
  control("undo").disabled = !made.length;
  showCounts(queue);
  // Both only bring figures up to date, so a failure need not stop the work.
  queue.recount().then(() => showCounts(queue), () => {});
  if (!item) return;
  if (!entry()) entries.set(item, { rule: "", reason: "", comment: "", draft: null });
  byId("rule").value = entry().rule;
  byId("reason").value = entry().reason;
  showCase(item, queue.documents.get(item.document));
  showDraft(entry().draft);
  showRules(item);
  byId("comment").value = entry().comment;
  queue.refreshRelated(item).then((changed) => changed && item === current() && showRelated(item), () => {});
}

async function saveComment() {
  const item = current();
  const typed = entry();
  if (!typed.comment.trim()) return;
  try {
    await queue.comment(item, typed.comment);
    typed.comment = "";
    byId("progress").textContent = say("commented");
    showProblem("");
    show();
  } catch (error) {
    showProblem(error.message);
  }
}

async function go(target) {
  position = Math.max(0, Math.min(target, queue.cases.length));
  search.clear();
  showProblem("");
  show();
  const waiting = !current();
  try {
    await queue.prefetch(position);
    if (waiting) show();
  } catch {
    if (!current()) showProblem(say("noPage"));
  }
}

/** True once the server has stored it. Until then nothing else can be done. */
async function send(item, action, body, done) {
  sending = true;
  showProblem("");
  byId("progress").textContent = say("saving");
  try {
    await queue.send(item, action, body);
    byId("progress").textContent = done;
    return true;
  } catch (error) {
    byId("progress").textContent = "";
    showProblem(error.message);
    return false;
  } finally {
    sending = false;
  }
}

/** Resolves to "" if the dialog is dismissed. */
function askNilReason() {
  const dialog = byId("nil");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

async function rule(answers) {
  const item = current();
  const nil = answers.find((answer) => !answer.concepts.length);
  const nil_reason = nil ? nil.nil_reason || (await askNilReason()) : "";
  if (nil && !nil_reason) return;
  const body = { answers: answers.map(codesOf), nil_reason, rule: Number(entry().rule) || null, reason: entry().reason };
  const done = say("saved", { mention: item.text, answer: answers.map(answerName).join(" / ") });
  const before = item.basis;
  if (!(await send(item, "ruling", body, done))) return show();
  entry().draft = null;
  made.push({ item, before, after: item.basis });
  go(position + 1);
}

/** `basis` is the state to undo, so that a ruling that someone else has made since is left alone. */
async function withdraw(item, basis) {
  const undone = await send(item, "undo", { basis }, say("undone", { mention: item.text }));
  const i = made.findIndex((ruling) => ruling.after === basis);
  if (i >= 0 && item.basis !== basis) {
    const [{ before }] = made.splice(i, 1);
    // The ruling that holds again may be an earlier one made here, which can be undone in its turn.
    const earlier = made.find((ruling) => ruling.after === before);
    if (undone && earlier) earlier.after = item.basis;
  }
  show();
}

function edit(change) {
  change((entry().draft ??= new Draft()));
  showDraft(entry().draft);
}

function choose(answer, event) {
  if (answer.retired?.length) showProblem(say("retiredChosen", { codes: answer.retired.join(", ") }));
  else if (entry().draft || event.shiftKey) edit((draft) => draft.toggle(answer));
  else rule([answer]);
}

const anywhere = {
  back: () => go(position - 1),
  skip: () => go(position + 1),
  help: () => byId("help").showModal(),
  undo() {
    if (!made.length) return;
    const { item, after } = made.at(-1);
    go(queue.cases.indexOf(item));
    withdraw(item, after);
  },
};

const onCase = {
  side: (event, i) => current().sides[i] && choose(current().sides[i], event),
  all: () => usableSides(current()).length > 1 && rule(usableSides(current()).toSorted((a, b) => b.votes - a.votes)),
  nil: (event) => choose({ concepts: [] }, event),
  compose: () => edit(() => {}),
  alternative: () => entry().draft && edit((draft) => (draft.open = null)),
  remove: (_, i) => edit((draft) => draft.toggle(draft.answers[i])),
  save: () => entry().draft?.answers.length && rule(entry().draft.answers),
  discard: () => showDraft((entry().draft = null)),
  withdraw: () => current().ruling && withdraw(current(), current().basis),
  search: () => byId("search").focus(),
  rule: () => byId("rule").focus(),
  reason: () => byId("reason").focus(),
  comment: () => byId("comment").focus(),
  history: () => byId("history").click(),
  pattern: () => current().pattern && byId("pattern").click(),
  nextForm: () => byId("next-form")?.click(),
  guideline() {
    const button = control("guideline");
    if (button) button.ariaPressed = String(button.ariaPressed !== "true");
    showRules(current());
  },
};

function act(name, event, index) {
  if (!sending) (anywhere[name] ?? (current() && onCase[name]))?.(event, index);
}

const search = conceptSearch({
  input: byId("search"),
  list: byId("hits"),
  url: byId("case").dataset.search,
  onEscape: leaveField,
  onResults: () => byId("hits").scrollIntoView({ block: "nearest" }),
  onPick(card, _, event) {
    if (sending) return;
    leaveField();
    if (!entry().draft && !event.shiftKey) return rule([{ concepts: [card] }]);
    edit((draft) => draft.join(card));
    search.clear();
  },
});

document.addEventListener("keydown", (event) => {
  if (isComposing(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  // By position, since Shift changes what a digit key types.
  const digit = Number(event.code.match(/^Digit([1-9])$/)?.[1] ?? event.key.match(/^[1-9]$/)?.[0]);
  if (document.querySelector("dialog[open]")) {
    const button = byId("nil").open && byId("nil").querySelectorAll("button")[digit - 1];
    if (button && !event.repeat) button.click();
  } else if (event.target.matches("#rule, #reason, #comment")) {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    if (event.key === "Enter" && event.target.id === "comment") saveComment();
    leaveField();
  } else if (!event.target.matches(event.key === "Enter" ? "input, button, a" : "input")) {
    const name = KEYS[event.key.toLowerCase()] ?? (digit && "side");
    if (!name) return;
    event.preventDefault();
    // A held key must not rule on mentions that nobody has read.
    if (!event.repeat || name === "back" || name === "skip") act(name, event, digit - 1);
  }
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-action]");
  if (!button) return;
  // Otherwise Enter would press this button again instead of saving.
  if (event.detail) button.blur();
  // The second click of a double click would land on the next mention's side.
  const rules = ["side", "all", "withdraw"].includes(button.dataset.action);
  if (!rules || event.detail < 2) act(button.dataset.action, event, Number(button.dataset.index));
});

for (const name of ["rule", "reason", "comment"]) {
  byId(name).addEventListener("input", () => {
    entry()[name] = byId(name).value;
    showRules(current());
  });
}
// After a rule is picked with the mouse, digits must choose a side again, not another rule.
byId("rule").addEventListener("pointerdown", () => byId("rule").addEventListener("change", leaveField, { once: true }));
addEventListener("beforeunload", (event) => sending && event.preventDefault());

go(0);

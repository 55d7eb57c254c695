// The editor of one document's mentions: what each key and button does.
import { api, el, embedded, isComposing } from "../common/dom.js";
import { Sheet } from "./sheet.js";

const TIMEOUT_MS = 30_000;
const config = embedded("config");
const certainties = new Map(Object.entries(config.certainties));
const byId = (id) => document.getElementById(id);
const sheet = new Sheet(byId("text"), byId("caret"), config.text);

let spans = null;
let current = null;
/** For each edit, a function that takes it back. */
const undoable = [];
/** Where each query was last found, so that asking again finds the next place. */
const searched = new Map();
let turn = Promise.resolve();

/** An error whose message is meant for the person. */
class Problem extends Error {}

const say = (word, values = {}) => config.words[word].replace(/\{(\w+)\}/g, (_, name) => values[name]);
const labelOf = (certainty) => certainties.get(certainty) ?? certainty;
const overlaps = (a, b) => a.start < b.end && b.start < a.end;
const withId = (id) => spans.mentions.find((mention) => mention.id === id);

function tell(word, ...told) {
  byId("message").textContent = say(word, { text: told.map((span) => sheet.textOf(span)).join(" / ") });
}

function warn(text) {
  Object.assign(byId("problem"), { textContent: text, hidden: !text });
}

function need(value, word) {
  if (!value) throw new Problem(say(word));
  return value;
}

function cells({ text, certainty, start, end }) {
  const badge = certainty ? el("span", { class: "badge" }, labelOf(certainty)) : null;
  return [el("span", {}, text), badge, el("span", { class: "number muted small" }, `${start}–${end}`)];
}

function showLists() {
  const row = (m) => el("button", { class: "span-row", tabindex: -1, "data-action": "choose", "data-value": m.id }, cells(m));
  const restore = ({ id }) => el("button", { class: "small", "data-action": "restore", "data-value": id }, say("restore"));
  byId("mentions").replaceChildren(...spans.mentions.map(row));
  byId("retired").replaceChildren(...spans.retired.map((m) => el("div", { class: "span-row" }, cells(m), restore(m))));
  byId("count").textContent = spans.mentions.length;
  byId("none").hidden = spans.mentions.length > 0;
  byId("retired-box").hidden = !spans.retired.length;
}

function show(fresh) {
  spans = fresh;
  sheet.show(spans.mentions);
  showLists();
}

function highlight(mention) {
  current = mention ?? null;
  sheet.mark(current);
  for (const [i, row] of [...byId("mentions").children].entries()) {
    row.setAttribute("aria-current", spans.mentions[i] === current);
    if (spans.mentions[i] === current) row.scrollIntoView({ block: "nearest" });
  }
  for (const button of document.querySelectorAll("[data-action=certainty]")) {
    button.setAttribute("aria-pressed", button.dataset.value === current?.certainty);
  }
}

function choose(mention) {
  highlight(mention);
  if (mention) sheet.select({ start: mention.start, end: mention.start });
}

async function send(url, body, method = "POST") {
  const response = await api(url, body, { method, signal: AbortSignal.timeout(TIMEOUT_MS) });
  const reply = await response.json();
  if (response.ok) return reply;
  if (response.status === 409) await reloadIfEdited();
  throw new Problem([400, 409].includes(response.status) && reply.detail ? reply.detail : say("unreachable"));
}

async function reloadIfEdited() {
  const fresh = await send(config.spansUrl, undefined, "GET");
  if (fresh.version === spans.version) return;
  // Undoing would now take back someone else's work.
  undoable.length = 0;
  show(fresh);
  choose(withId(current?.id));
}

/** Replace mentions by spans, and return the function that takes that back. */
async function replace(removed, added) {
  const add = added.map(({ start, end, certainty }) => ({ start, end, certainty, text: sheet.textOf({ start, end }) }));
  const reply = await send(config.spansUrl, { version: spans.version, remove: removed.map(({ id }) => id), add });
  const place = spans.mentions.findIndex(({ id }) => id === removed[0]?.id);
  show(reply);
  choose(withId(reply.added[0]) ?? spans.mentions[place] ?? spans.mentions.at(-1));
  if (reply.held_back.length) warn(say("heldBack", { rounds: reply.held_back.join(", ") }));
  return () => replace(reply.added.map(withId), removed);
}

async function edit(word, removed, added) {
  undoable.push(await replace(removed, added));
  tell(word, ...(added.length ? added : removed));
}

async function setCertainty(id, certainty) {
  await send(config.certaintyUrl.replace(/0(?=\/certainty\/$)/, id), { certainty }, "PUT");
  withId(id).certainty = certainty;
  showLists();
  highlight(withId(id));
}

const selected = () => sheet.selection && sheet.trimmed(sheet.selection);

/** The current mention if it fits, or else the only one that does. */
function target(fits) {
  const fitting = spans.mentions.filter(fits);
  return fitting.includes(current) ? current : fitting.length === 1 && fitting[0];
}

function step(by) {
  const mention = spans.mentions[current ? spans.mentions.indexOf(current) + by : 0];
  if (!mention) return;
  choose(mention);
  tell("selected", mention);
}

function nudge(side, by) {
  const span = sheet.selection;
  sheet.nudge(span && span.start < span.end ? span : need(current, "needsMention"), side, by);
  if (selected()) tell("selected", selected());
}

const ACTIONS = {
  add: () => edit("added", [], [need(selected(), "needsSelection")]),
  remove: () => edit("deleted", [need(current, "needsMention")], []),
  restore: (id) => edit("restored", [], spans.retired.filter((mention) => mention.id === Number(id))),
  resize() {
    const span = need(selected(), "needsSelection");
    return edit("resized", [need(target((mention) => overlaps(mention, span)), "needsOverlap")], [span]);
  },
  split() {
    const cut = need(sheet.selection, "needsCut");
    const mention = need(target(({ start, end }) => start < cut.start && cut.end < end), "needsCut");
    const parts = [{ start: mention.start, end: cut.start }, { start: cut.end, end: mention.end }];
    return edit("split", [mention], parts.map((part) => need(sheet.trimmed(part), "needsCut")));
  },
  async certainty(value) {
    const { id, certainty } = need(current, "needsMention");
    await setCertainty(id, value);
    undoable.push(() => setCertainty(id, certainty));
    tell("certain", current);
  },
  async undo() {
    await need(undoable.at(-1), "nothingToUndo")();
    undoable.pop();
    tell("undone");
  },
  find(query) {
    const found = need(sheet.find(query, searched.get(query) ?? 0), "notFound");
    searched.set(query, found.end);
    sheet.pane.focus({ preventScroll: true });
    sheet.select(found);
    tell("selected", found);
  },
  cursor(extend, direction, unit) {
    sheet.moveCursor(extend, direction, unit);
    if (selected()) tell("selected", selected());
  },
  choose: (id) => choose(withId(Number(id))),
  open: (rel) => document.querySelector(`a[rel=${rel}]`)?.click(),
  step,
  nudge,
};

/** Actions take turns, so that a key pressed while an edit is on its way acts on its result. */
function act(action, ...values) {
  turn = turn.then(async () => {
    warn("");
    try {
      await ACTIONS[action](...values);
    } catch (error) {
      warn(error instanceof Problem ? error.message : say("unreachable"));
    }
  });
}

const KEYS = new Map([
  ["a", ["add"]],
  ["r", ["resize"]],
  ["s", ["split"]],
  ["d", ["remove"]],
  ["delete", ["remove"]],
  ["u", ["undo"]],
  ["j", ["step", 1]],
  ["k", ["step", -1]],
  ["q", ["nudge", "start", -1]],
  ["w", ["nudge", "start", 1]],
  ["o", ["nudge", "end", -1]],
  ["p", ["nudge", "end", 1]],
  ["[", ["open", "prev"]],
  ["]", ["open", "next"]],
  ...["", ...certainties.keys()].map((value, digit) => [String(digit), ["certainty", value]]),
]);
const ARROWS = new Map([
  ["arrowleft", ["backward", "character"]],
  ["arrowright", ["forward", "character"]],
  ["arrowup", ["backward", "line"]],
  ["arrowdown", ["forward", "line"]],
]);

document.addEventListener("keydown", (event) => {
  if (isComposing(event) || event.altKey) return;
  const key = event.key.normalize("NFKC").toLowerCase();
  if (event.target === byId("find")) {
    if (key === "enter") act("find", event.target.value);
    if (key === "escape") sheet.pane.focus({ preventScroll: true });
    return;
  }
  const command = event.ctrlKey || event.metaKey ? key === "z" && !event.shiftKey && ["undo"] : KEYS.get(key);
  if (command) {
    // A held key must not delete one mention after another.
    if (!event.repeat || ["step", "nudge"].includes(command[0])) act(...command);
  } else if (ARROWS.has(key)) act("cursor", event.shiftKey, ...ARROWS.get(key));
  else if (key === "/") {
    byId("find").focus();
    byId("find").select();
  } else return;
  event.preventDefault();
});

// Pressing a button must leave the selection as it is.
document.addEventListener("mousedown", (event) => event.target.closest("[data-action]") && event.preventDefault());
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-action]");
  if (button) return act(button.dataset.action, button.dataset.value);
  // A click chooses the shortest mention there; further clicks go through the others.
  const here = sheet.mentionsAt(event.target);
  if (here.length && getSelection().isCollapsed) highlight(here[(here.indexOf(current) + 1) % here.length]);
});

show(config.spans);
sheet.pane.focus({ preventScroll: true });
choose(withId(Number(location.hash.slice(1))) ?? spans.mentions[0]);

// The annotator's screen: where the person is, and what each action does there.
import { embedded } from "../common/dom.js";
import { describe, showAnswers, verdictNodes } from "./answers.js";
import { Chooser } from "./chooser.js";
import { takeActiveMs, timeMention } from "./clock.js";
import { byId, certainties, say, setText } from "./context.js";
import { askFlag, askRejected, askSubmit, Switcher } from "./dialogs.js";
import { bindActions } from "./keys.js";
import { List } from "./list.js";
import { queue } from "./queue.js";
import { rulesRejecting, rulesVersion, showRules, toggleAllRules, toggleChanges } from "./rules.js";
import { startSending } from "./status.js";
import * as store from "./store.js";
import { markCurrent, markSupport, onMentionClick, paintAll, showText } from "./text.js";

const WRITING = ["noConcept", "notCondition", "several", "confirmSeveral", "parts", "skip", "flag"];

let doc = null;
/** The current mention's place. While reviewing, the place to return to. */
let index = 0;
/** The mention at that place when it was shown. An edit of spans may move or remove it. */
let shown = null;
let reviewing = false;
/** Counts moves, so that a document that arrives after the person has moved on is not opened. */
let moves = 0;
const undoable = [];

const chooser = new Chooser(answerWith);
const answers = new List(byId("answers"), goToMention);
const switcher = new Switcher((id) => switchDocument(() => id));

const current = () => doc.mentions[index];
const isUntouched = (mention) => mention.verdict.state === "untouched" && !mention.locked;
const isReadOnly = () => store.isReadOnly(doc, current());
const isBarred = (action) => (action === "submit" ? store.isLocked(doc) : WRITING.includes(action) && isReadOnly());
const tell = (word, values) => setText("message", word ? say(word, values) : "");

function showProgress() {
  const rows = [...store.progress.values()];
  const sum = (count) => rows.reduce((total, row) => total + count(row), 0);
  const [done, total] = [sum((row) => row.answered + row.skipped), sum((row) => row.mentions)];
  const submitted = sum((row) => row.submitted);
  if (rows.length) {
    Object.assign(byId("progress"), { max: total, value: done });
    setText("progress-text", say("progress", { done, total, submitted, documents: rows.length }));
  }
  byId("finished").hidden = !rows.length || submitted < rows.length || queue.pending.length > 0;
  const lock = doc.submitted ? (store.isSubmitting(doc) ? "submitting" : "submitted") : doc.closed && "closed";
  setText("document-lock", lock ? say(lock) : "");
}

/** Everything that can change while the person stays where they are. */
function showState() {
  for (const button of document.querySelectorAll("[data-action]")) {
    button.disabled = isBarred(button.dataset.action);
  }
  byId("verdict").replaceChildren(...verdictNodes(current()));
  showRules(reviewing ? null : (current().rules ?? []));
  showProgress();
}

function goTo(place, review = false) {
  moves += 1;
  [index, reviewing] = [place, review];
  const mention = (shown = current());
  byId("choosing").hidden = review;
  byId("reviewing").hidden = !review;
  markCurrent(review ? null : mention);
  timeMention(review ? null : mention);
  setText("mention", mention.text);
  setText("certainty", certainties.get(mention.certainty) ?? mention.certainty);
  setText("position", `${index + 1} / ${doc.mentions.length}`);
  showState();
  chooser.open(mention, isReadOnly());
  if (review) {
    markSupport(null);
    showAnswers(answers, doc, -1);
  }
  store.lookAhead(doc, index);
}

function goToMention(mention) {
  if (mention) goTo(doc.mentions.indexOf(mention));
}

/** Open at `mention`, or else at the first untouched one, or else at the review. */
function openDocument(opened, mention) {
  // A reload then stays in this document.
  if (doc) history.replaceState(null, "", `?document=${opened.id}`);
  doc = opened;
  setText("document-name", doc.name);
  setText("document-title", doc.title || doc.name);
  setText("document-source", doc.source);
  showText(doc);
  const start = mention ?? (store.isLocked(doc) ? undefined : doc.mentions.find(isUntouched));
  goTo(start ? doc.mentions.indexOf(start) : 0, !start);
}

/** Open the document whose id `choose` gives once the list of documents is known. */
async function switchDocument(choose) {
  const move = ++moves;
  let id;
  try {
    await store.loadProgress();
    id = choose();
    const opened = id && (await store.loadDocument(id));
    // An open dialog is about the present document.
    if (opened && move === moves && !document.querySelector("dialog[open]")) openDocument(opened);
    if (opened) store.refreshIfOld(opened);
  } catch {
    // A document whose mentions were all deleted has just left the list.
    if (id && !store.progress.has(id) && move === moves) switchDocument(choose);
    else tell("unreachable");
  }
}

function announceEdit(edited) {
  setText("spans-changed", say("spansChanged", { name: edited.map(({ name }) => name).join(", ") }));
  byId("spans-notice").hidden = !edited.length;
}

/** If the mention on screen is gone, the review opens, so that the next key cannot answer another. */
function showEditedSpans({ detail: edited }) {
  announceEdit([edited]);
  if (edited !== doc) return;
  showText(doc);
  const place = doc.mentions.indexOf(shown);
  if (place < 0 || reviewing) return goTo(Math.max(0, place < 0 ? doc.mentions.findIndex(isUntouched) : place), true);
  index = place;
  markCurrent(shown);
  setText("position", `${index + 1} / ${doc.mentions.length}`);
  store.lookAhead(doc, index);
}

function stepDocument(step) {
  switchDocument(() => {
    const ids = [...store.progress.keys()];
    return ids[ids.indexOf(doc.id) + step];
  });
}

function save(mention, verdict, { picked_by = "", rank = null } = {}) {
  store.saveLabel(doc, mention, verdict, {
    picked_by,
    rank,
    active_ms: takeActiveMs(mention),
    guideline_version: rulesVersion(),
    candidates: (mention.candidates ?? []).map(({ code }) => code),
  });
}

function change(fields, pick) {
  const mention = current();
  undoable.push({ doc, mention, verdict: mention.verdict });
  save(mention, { ...mention.verdict, ...fields }, pick);
  tell("recorded", { mention: mention.text, answer: describe(mention) + (mention.verdict.flagged ? " ⚑" : "") });
}

/** An answer that one of the mention's rules rejects takes one more key. */
function decide(state, concepts, nil_reason = "", pick = undefined) {
  if (isReadOnly()) return tell("readOnly");
  const verdict = { state, concepts, nil_reason };
  const rules = concepts ? rulesRejecting(concepts, current().rules) : [];
  if (rules.length) askRejected(describe({ verdict }), rules, () => record(verdict, pick));
  else record(verdict, pick);
}

/** Record a verdict, and move on to the next untouched mention or, if none is left, to the review. */
function record(verdict, pick) {
  change(verdict, pick);
  const later = doc.mentions.findIndex((mention, i) => i > index && isUntouched(mention));
  const next = later >= 0 ? later : doc.mentions.findIndex(isUntouched);
  goTo(next >= 0 ? next : index, next < 0);
}

function answerWith(picks) {
  const codes = picks.map(({ code }) => code);
  const firstPicked = picks.find(({ picked_by }) => picked_by);
  decide("answered", codes, "", firstPicked);
}

function undo() {
  while (undoable.length && !undoable.at(-1).doc.mentions.includes(undoable.at(-1).mention)) undoable.pop();
  const last = undoable.at(-1);
  if (!last) return tell("nothingToUndo");
  if (store.isReadOnly(last.doc, last.mention)) return tell("readOnly");
  undoable.pop();
  if (last.doc !== doc) openDocument(last.doc, last.mention);
  save(last.mention, last.verdict, { picked_by: "undo" });
  goToMention(last.mention);
  tell("undone", { mention: last.mention.text, answer: describe(last.mention) });
}

function submit() {
  store.submitDocument(doc);
  byId("spans-notice").hidden = true;
  tell("");
  goTo(index, true);
  switchDocument(() => store.openDocumentsAfter(doc)[0]);
}

const ANYWHERE = {
  undo,
  rules: toggleAllRules,
  changes: toggleChanges,
  help: () => byId("help-dialog").showModal(),
  review: () => goTo(index, !reviewing),
  previousDocument: () => stepDocument(-1),
  nextDocument: () => stepDocument(1),
  documents: () => store.loadProgress().then(() => switcher.open(doc.id), () => tell("unreachable")),
  submit() {
    const untouched = doc.mentions.filter(isUntouched).length;
    if (untouched) askSubmit(untouched, submit);
    else submit();
  },
};

const AT_MENTION = {
  back: () => index > 0 && goTo(index - 1),
  next: () => (index + 1 < doc.mentions.length ? goTo(index + 1) : goTo(index, true)),
  up: () => chooser.list.move(-1),
  down: () => chooser.list.move(1),
  pick: (number) => chooser.pick(chooser.list.items[number - 1]),
  enter: () => chooser.enter(),
  escape: () => chooser.escape(),
  search: () => chooser.input.focus(),
  browse: () => chooser.browse(),
  several: () => chooser.toggleSeveral(),
  confirmSeveral: () => chooser.confirmSeveral(),
  parts: () => chooser.pickParts(),
  noConcept: () => decide("answered", [], "no_concept"),
  notCondition: () => decide("answered", [], "not_condition"),
  skip: () => decide("skipped", null),
  flag: () =>
    askFlag(current().verdict, (fields) => {
      change(fields);
      markCurrent(current());
      showState();
    }),
};

function moveInReview(step) {
  answers.move(step);
  markCurrent(answers.current);
}

const IN_REVIEW = {
  back: () => goTo(index),
  next: () => goTo(0),
  escape: () => goTo(index),
  up: () => moveInReview(-1),
  down: () => moveInReview(1),
  enter: () => goToMention(answers.current),
};

bindActions((action, argument) => {
  if (isBarred(action)) return tell("readOnly");
  (ANYWHERE[action] ?? (reviewing ? IN_REVIEW : AT_MENTION)[action])?.(argument);
});
onMentionClick(goToMention);

const first = store.adopt(embedded("first-document"));
const asked = new URLSearchParams(location.search);
openDocument(first, first.byAssignment.get(Number(asked.get("assignment"))));
if (store.isSubmitting(first) && !asked.has("document")) switchDocument(() => store.openDocumentsAfter(first)[0]);

store.arrivals.addEventListener("change", () => {
  showState();
  chooser.refresh(isReadOnly());
});
store.arrivals.addEventListener("spans", showEditedSpans);
store.arrivals.addEventListener("reopened", ({ detail: returned }) => {
  announceEdit(returned);
  if (doc.submitted) switchDocument(() => store.openDocumentsAfter(doc)[0]);
});
byId("dismiss-spans").addEventListener("click", () => (byId("spans-notice").hidden = true));
store.arrivals.addEventListener("verdicts", () => {
  paintAll();
  if (reviewing) showAnswers(answers, doc, answers.cursor);
});
queue.addEventListener("change", showProgress);
startSending();

// The writer's and reviewer's screen. Unsaved text lives in this page's memory and nowhere else.

import { api, isComposing } from "../common/dom.js";
import { askComment, askCut } from "./dialogs.js";
import { $, drawCheck, drawDrafts, drawList, drawSentence, say, setup, words } from "./view.js";

const CHECK_DELAY_MS = 150;
const box = $("text");
// By span. Each keeps the version that its writer saw, so that a later reload cannot hide a conflict.
const edits = new Map();
let sentences = setup.sheet.sentences;
let current, kind, checkTimer;
let checks = 0;
let busy = false;

const keyOf = ({ start, end }) => `${start}-${end}`;
const spanOf = ({ start, end }) => ({ start, end });
const isUnsaved = (sentence) => edits.has(keyOf(sentence));
const isQueued = (sentence) => setup.queue.includes(sentence.state);
const sentenceAt = (offset) => sentences.find((sentence) => sentence.end > offset) ?? sentences.at(-1);

function drawSaveState() {
  const stored = current.state !== "unwritten" && kind === "";
  $("save-state").textContent = busy ? words.saving : isUnsaved(current) ? words.unsaved : stored ? words.saved : words.draft;
}

function show(sentence) {
  current = sentence;
  const edit = edits.get(keyOf(sentence));
  const opening = sentence.rewrite ? { text: sentence.rewrite, kind: "" } : sentence.drafts.at(-1);
  ({ text: box.value, kind } = edit ?? opening);
  history.replaceState(null, "", `#${sentence.start}`);
  say("problem", "");
  drawList(sentences, current, isUnsaved);
  drawSentence(current);
  drawDrafts(current, kind);
  drawCheck(current.constraints, null);
  drawSaveState();
  box.focus();
  check();
}

async function check() {
  clearTimeout(checkTimer);
  const turn = ++checks;
  const result = await api(`${setup.url}check/`, { ...spanOf(current), text: box.value })
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
  if (turn === checks) drawCheck((result ?? current).constraints, result);
  return result;
}

function edited(composing = false) {
  const earlier = edits.get(keyOf(current));
  edits.set(keyOf(current), { ...spanOf(current), version: current.version, ...earlier, text: box.value, kind });
  if (!earlier) drawList(sentences, current, isUnsaved);
  drawSaveState();
  clearTimeout(checkTimer);
  checks++;
  if (!composing) checkTimer = setTimeout(check, CHECK_DELAY_MS);
}

/** Unsaved text of a sentence that was merged or split passes to the one that now starts there. */
function adopt(sheet) {
  sentences = sheet.sentences;
  const unsaved = [...edits.values()].sort((a, b) => a.start - b.start);
  edits.clear();
  for (const edit of unsaved) {
    const heir = sentenceAt(edit.start);
    const before = edits.get(keyOf(heir))?.text ?? "";
    const version = keyOf(heir) === keyOf(edit) || heir.state !== "unwritten" ? edit.version : heir.version;
    edits.set(keyOf(heir), { ...edit, ...spanOf(heir), version, text: before + edit.text });
  }
}

/** After a conflict the screen shows what has changed, so that the next save is made knowingly. */
async function catchUp() {
  const response = await api(setup.url);
  if (!response.ok) return;
  adopt(await response.json());
  const sentence = sentenceAt(current.start);
  if (isUnsaved(sentence)) edits.get(keyOf(sentence)).version = sentence.version;
  show(sentence);
}

/** The document as it now stands, or null if nothing was stored. */
async function send(path, fields) {
  busy = box.readOnly = true;
  drawSaveState();
  try {
    const response = await api(`${setup.url}${path}/`, { ...spanOf(current), ...fields });
    const body = await response.json();
    if (response.ok) return body;
    if (response.status === 409) await catchUp();
    say("problem", body.detail ?? Object.values(body).flat().join(" "));
  } catch {
    say("problem", words.offline);
  } finally {
    busy = box.readOnly = false;
    drawSaveState();
  }
  return null;
}

async function revise(action, comment = "") {
  const edit = edits.get(keyOf(current));
  const hasText = edit || ["written", "approved"].includes(action);
  const version = (edit ?? current).version;
  const sheet = await send("revisions", { action, comment, version, text: hasText ? box.value : "", started_from: kind });
  if (!sheet) return;
  const { start } = current;
  edits.delete(keyOf(current));
  adopt(sheet);
  const isDue = (sentence) => isQueued(sentence) || isUnsaved(sentence);
  const next = sentences.find((sentence) => sentence.start > start && isDue(sentence)) ?? sentences.find(isUnsaved);
  show(next ?? sentenceAt(start));
  if (!next) {
    busy = box.readOnly = true;
    location.assign(setup.onward);
  }
}

async function layOut(path, fields) {
  const sheet = await send(path, fields);
  if (!sheet) return;
  adopt(sheet);
  show(sentenceAt(current.start));
}

function useDraft(draft) {
  const isOwnText = isUnsaved(current) && !current.drafts.some(({ text }) => text === box.value);
  if (isOwnText && !confirm(words.replace)) return;
  ({ text: box.value, kind } = draft);
  drawDrafts(current, kind);
  box.focus();
  edited();
}

const commands = {
  written: () => revise("written"),
  left_out: () => revise("left_out"),
  async approved() {
    busy = true;
    const result = await check();
    busy = false;
    if (!result?.met.includes(false) || confirm(words.despite)) await revise("approved");
  },
  async return() {
    const comment = await askComment();
    if (comment === null) return;
    await revise("returned", comment);
    if ($("problem").hidden) $("comment").value = "";
  },
  merge: () => layOut("merge"),
  async split() {
    const cut = await askCut(current.text);
    if (cut !== null) await layOut("split", { at: current.start + cut });
  },
  draft() {
    const place = current.drafts.findIndex((draft) => draft.kind === kind);
    useDraft(current.drafts[(place + 1) % current.drafts.length]);
  },
};

document.querySelector("main").addEventListener("click", ({ target }) => {
  const data = target.closest("button")?.dataset;
  if (!data || busy) return;
  if (data.do) commands[data.do]();
  else if (data.place) show(sentences[data.place]);
  else if (data.draft) useDraft(current.drafts.find((draft) => draft.kind === data.draft));
  else if (data.reuse) {
    // An untouched draft gives way; the writer's own text is kept.
    box.value = (isUnsaved(current) || current.rewrite ? box.value : "") + data.reuse;
    box.focus();
    edited();
  }
});

document.addEventListener("keydown", (event) => {
  if (isComposing(event) || document.querySelector("dialog[open]")) return;
  const withAlt = event.altKey && !event.ctrlKey && !event.metaKey;
  const step = withAlt && { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const button =
    event.key === "Enter" && (event.ctrlKey || event.metaKey)
      ? document.querySelector(".primary[data-do]")
      : withAlt && document.querySelector(`[data-key="${event.code}"]`);
  if (!step && !button) return;
  event.preventDefault();
  if (step && !busy) show(sentences[sentences.indexOf(current) + step] ?? current);
  else if (button && !event.repeat) button.click();
});

box.addEventListener("input", (event) => edited(event.isComposing));
box.addEventListener("compositionend", () => edited());
addEventListener("beforeunload", (event) => edits.size && event.preventDefault());
// The back button may restore this page as it was left: locked, and out of date.
addEventListener("pageshow", (event) => event.persisted && !edits.size && location.reload());

show(location.hash ? sentenceAt(Number(location.hash.slice(1))) : (sentences.find(isQueued) ?? sentences[0]));

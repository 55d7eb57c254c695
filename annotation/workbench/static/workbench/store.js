// The round's documents as this tab knows them: the server's state, overlaid with what is still queued.
import { read, urls } from "./context.js";
import { queue, randomKey } from "./queue.js";
import { rulesVersion, updateRules } from "./rules.js";

const DOCUMENTS_AHEAD = 3;
const AFTER_PAINT_MS = 50;
const RETRY_MS = 3000;
const FRESH_MS = 30_000;
const page = location.pathname;

export const concepts = new Map();
/** Fires "change" when something has arrived from the server, "verdicts" if it changed any,
 * "spans" with a document whose mentions were edited, and "reopened" with those back on the list. */
export const arrivals = new EventTarget();
/** Each document's progress, by id and in order. Empty until the list has arrived. */
export const progress = new Map();

const documents = new Map();
const loading = new Map();
let listing = null;
let place = null;
let fetchingAhead = false;
let newestRules = 0;

const arrived = () => arrivals.dispatchEvent(new Event("change"));
const queued = () => queue.pending.filter((entry) => entry.page === page);

function verdictsChanged() {
  arrived();
  arrivals.dispatchEvent(new Event("verdicts"));
}

export const isLocked = (doc) => doc.submitted || doc.closed;
/** A submitted document comes back when a mention is added, and its earlier answers stay locked. */
export const isReadOnly = (doc, mention) => doc.closed || mention.locked;
export const isSubmitting = (doc) => queued().some((entry) => !entry.assignment && entry.document === doc.id);

export function tally(doc) {
  const counts = { answered: 0, skipped: 0, untouched: 0, flagged: 0 };
  for (const { verdict, concealed } of doc.mentions) {
    if (!concealed) counts[verdict.state] += 1;
    if (verdict.flagged) counts.flagged += 1;
  }
  return counts;
}

function recount(doc) {
  const row = progress.get(doc.id);
  doc.submitted = doc.mentions.every((mention) => mention.locked);
  if (row) Object.assign(row, { mentions: doc.mentions.length, submitted: doc.submitted });
  if (row && !doc.mentions.some((m) => m.concealed)) Object.assign(row, tally(doc));
}

function absorbAdvice(doc, reply) {
  newestRules = Math.max(newestRules, reply.guideline_version);
  for (const [code, card] of Object.entries(reply.concepts)) concepts.set(code, card);
  for (const { assignment, candidates, nil, parts, unaided, rules } of reply.advice) {
    const mention = doc.byAssignment.get(assignment);
    if (!mention) continue;
    // Candidates that have been on screen never move.
    if (!mention.candidates) Object.assign(mention, { candidates, nil, parts, unaided });
    Object.assign(mention, { rules, rulesVersion: reply.guideline_version });
  }
}

function overlay(doc, entries) {
  for (const { document, assignment, key, body } of entries) {
    if (document !== doc.id) continue;
    const mention = doc.byAssignment.get(assignment);
    if (!assignment) {
      for (const id of body.assignments ?? []) Object.assign(doc.byAssignment.get(id) ?? {}, { locked: true });
    } else if (mention) {
      const { state, concepts, nil_reason, flagged, comment } = body;
      Object.assign(mention, { label_key: key, verdict: { state, concepts, nil_reason, flagged, comment } });
    }
  }
  recount(doc);
}

function setMentions(doc, mentions) {
  doc.mentions = mentions;
  doc.byAssignment = new Map(mentions.map((mention) => [mention.assignment, mention]));
  for (const mention of mentions) mention.text = doc.characters.slice(mention.start, mention.end).join("");
}

export function adopt(doc, entries = queued()) {
  Object.assign(doc, { characters: Array.from(doc.text), readAt: performance.now() });
  setMentions(doc, doc.mentions);
  absorbAdvice(doc, doc);
  overlay(doc, entries);
  documents.set(doc.id, doc);
  return doc;
}

export function loadDocument(id) {
  if (!loading.has(id)) {
    // An entry that is confirmed during the request may be missing from the reply.
    const before = queued();
    const fetched = documents.get(id) ?? read(`${urls.documents}${id}/`).then((d) => adopt(d, [...before, ...queued()]));
    loading.set(id, Promise.resolve(fetched));
    loading.get(id).catch(({ status }) => {
      loading.delete(id);
      if (status === 404) progress.delete(id);
    });
  }
  return loading.get(id);
}

export function loadProgress() {
  listing ??= (async () => {
    const before = queued();
    for (const row of (await read(urls.documents)).documents) progress.set(row.id, row);
    for (const entry of [...before, ...queued()]) {
      const row = progress.get(entry.document);
      if (row && !entry.assignment) row.submitted = true;
    }
    documents.forEach(recount);
    arrived();
  })();
  listing.catch(() => (listing = null));
  return listing;
}

/** Ids of the unsubmitted documents after this one, then of those before it. */
export function openDocumentsAfter(doc) {
  const ids = [...progress.values()].filter((row) => !row.submitted && row.id !== doc.id).map((row) => row.id);
  return [...ids.filter((id) => id > doc.id), ...ids.filter((id) => id < doc.id)];
}

/** The next request worth making ahead of the person, if any. */
function nextFetch() {
  const { doc, index } = place;
  const unadvised = (mention) => !(mention.rulesVersion >= rulesVersion());
  const advise = (offset) => async () => {
    const reply = await read(`${urls.documents}${doc.id}/advice/`, { offset });
    absorbAdvice(doc, reply);
    if (!unadvised(doc.mentions[offset] ?? {})) return;
    await resync(doc);
    throw new Error("The document has changed on the server.");
  };
  if (newestRules > rulesVersion()) return updateRules;
  if (doc.emptied) return null;
  const ahead = doc.mentions.findIndex((mention, i) => i >= index && unadvised(mention));
  if (ahead >= 0 && ahead < index + 10) return advise(ahead);
  if (!progress.size) return loadProgress;
  const next = openDocumentsAfter(doc).slice(0, DOCUMENTS_AHEAD).find((id) => !documents.has(id));
  if (next) return () => loadDocument(next);
  const rest = ahead >= 0 ? ahead : doc.mentions.findIndex(unadvised);
  return rest >= 0 ? advise(rest) : null;
}

async function fetchAhead() {
  try {
    for (let step; (step = nextFetch()); ) {
      await step();
      arrived();
    }
    fetchingAhead = false;
  } catch {
    setTimeout(fetchAhead, RETRY_MS);
  }
}

/** Fetch, in the background, what the person will need next from here. */
export function lookAhead(doc, index) {
  place = { doc, index };
  if (!fetchingAhead) setTimeout(fetchAhead, AFTER_PAINT_MS);
  fetchingAhead = true;
}

export function saveLabel(doc, mention, verdict, circumstances) {
  const { assignment } = mention;
  const key = randomKey();
  const body = { key, ...verdict, ...circumstances, previous: mention.label_key };
  const url = urls.label.replace(/0(?=\/labels\/$)/, assignment);
  Object.assign(mention, { verdict, label_key: key, changedAt: performance.now() });
  recount(doc);
  queue.add({ key, url, body, page, document: doc.id, assignment });
}

export function submitDocument(doc) {
  for (const mention of doc.mentions) Object.assign(mention, { locked: true, lockedAt: performance.now() });
  recount(doc);
  const body = { assignments: [...doc.byAssignment.keys()] };
  queue.add({ key: randomKey(), url: `${urls.documents}${doc.id}/submit/`, body, page, document: doc.id });
}

/** An open dialog is about the mentions as they were when it opened. */
async function dialogsClosed() {
  for (let dialog; (dialog = document.querySelector("dialog[open]")); ) {
    await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  }
}

const spansChanged = (doc) => arrivals.dispatchEvent(new CustomEvent("spans", { detail: doc }));
const hasMentions = (doc, mentions) =>
  mentions.length === doc.mentions.length && mentions.every(({ assignment }) => doc.byAssignment.has(assignment));

/** Catch up with an edit of the document's spans. If this fails, the next save tries again. */
async function catchUp(doc) {
  try {
    await resync(doc);
  } catch ({ status }) {
    if (status !== 404 || doc.emptied) return;
    await dialogsClosed();
    doc.emptied = true;
    for (const mention of doc.mentions) mention.locked = true;
    progress.delete(doc.id);
    recount(doc);
    spansChanged(doc);
  }
}

/** A document that was fetched ahead may have been edited since. */
export function refreshIfOld(doc) {
  if (performance.now() - doc.readAt > FRESH_MS) catchUp(doc);
}

/** Put documents with new mentions back on the list. */
async function reopen(ids) {
  const returned = ids.filter((id) => progress.get(id)?.submitted !== false);
  if (!returned.length) return;
  listing = null;
  await loadProgress();
  await Promise.all(returned.filter((id) => documents.has(id)).map((id) => catchUp(documents.get(id))));
  arrivals.dispatchEvent(new CustomEvent("reopened", { detail: returned.flatMap((id) => progress.get(id) ?? []) }));
}

/** Show the server's mentions and verdicts again, except where the person has acted since asking. */
async function resync(doc) {
  const [askedAt, before] = [performance.now(), queued()];
  const fresh = await read(`${urls.documents}${doc.id}/`);
  if (!hasMentions(doc, fresh.mentions)) await dialogsClosed();
  if (askedAt < doc.readAt) return;
  const edited = doc.emptied || !hasMentions(doc, fresh.mentions);
  setMentions(doc, fresh.mentions.map((mention) => doc.byAssignment.get(mention.assignment) ?? mention));
  absorbAdvice(doc, fresh);
  const untouchedSince = (assignment) => !(doc.byAssignment.get(assignment)?.changedAt >= askedAt);
  for (const { assignment, verdict, label_key, locked, certainty } of fresh.mentions) {
    const mention = doc.byAssignment.get(assignment);
    Object.assign(mention, { certainty, locked: locked || mention.lockedAt >= askedAt });
    if (untouchedSince(assignment)) Object.assign(mention, { verdict, label_key });
  }
  Object.assign(doc, { closed: fresh.closed, spans_version: fresh.spans_version, readAt: askedAt, emptied: false });
  const refused = new Set(queue.entries.filter((entry) => entry.problem?.refused).map((entry) => entry.key));
  overlay(doc, [...before.filter((e) => !refused.has(e.key) && untouchedSince(e.assignment)), ...queued()]);
  if (edited) spansChanged(doc);
  verdictsChanged();
}

queue.addEventListener("reply", ({ detail: { entry, reply } }) => {
  if (entry.page !== page) return;
  const doc = documents.get(entry.document);
  if (doc && reply.spans_version > doc.spans_version) catchUp(doc);
  // If this fails, the next submission names the same documents.
  if (reply.reopened) reopen(reply.reopened).catch(() => {});
});

queue.addEventListener("reply", ({ detail: { entry, reply } }) => {
  if (entry.page !== page || !(reply.guideline_version > newestRules)) return;
  newestRules = reply.guideline_version;
  lookAhead(place.doc, place.index);
});

const troubled = new Set();

queue.addEventListener("problem", ({ detail: entry }) => {
  if (entry.page !== page) return;
  if (!entry.assignment && progress.has(entry.document)) progress.get(entry.document).submitted = false;
  troubled.add(entry.key);
  // If this fails, the notice of the problem still stands.
  if (documents.has(entry.document)) resync(documents.get(entry.document)).catch(() => {});
});

// An entry that is sent again counts again.
queue.addEventListener("change", () => {
  for (const entry of troubled.size ? queued() : []) {
    if (!troubled.delete(entry.key) || !documents.has(entry.document)) continue;
    overlay(documents.get(entry.document), [entry]);
    verdictsChanged();
  }
});

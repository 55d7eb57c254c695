// Drawing the rewriting screen from plain data.

import { el, embedded } from "../common/dom.js";

export const setup = embedded("setup");
export const $ = (id) => document.getElementById(id);
export const words = $("words").dataset;

const TONES = { written: "info", relinked: "warning", returned: "warning", approved: "success" };
const badge = (tone, ...content) => el("span", { class: `badge ${tone ?? ""}` }, ...content);
const stateBadge = (state) => badge(TONES[state], setup.states[state]);
const isOpen = (mention) => ["unlinked", "disputed"].includes(mention.linkage);
const named = ({ positive, phrases }) => `${positive ? words.use : words.avoid}: ${phrases.join(" / ")}`;

export function say(id, text) {
  $(id).textContent = text ?? "";
  $(id).hidden = !text;
}

export function drawList(sentences, current, isUnsaved) {
  const items = sentences.map((sentence, place) => {
    const attributes = { "data-place": place, "aria-current": String(sentence === current), tabindex: -1 };
    const unsaved = isUnsaved(sentence) && badge("error", words.unsaved);
    return el("li", {}, el("button", attributes, sentence.text, " ", stateBadge(sentence.state), unsaved));
  });
  $("sentences").replaceChildren(...items);
  items[sentences.indexOf(current)].scrollIntoView({ block: "nearest" });
}

function markedSource({ text, start, mentions }) {
  const letters = Array.from(text);
  const edges = mentions.flatMap((mention) => [mention.start - start, mention.end - start]);
  const cuts = [...new Set([0, ...edges, letters.length])].sort((a, b) => a - b);
  return cuts.slice(1).map((to, i) => {
    const over = mentions.filter((m) => m.start - start < to && m.end - start > cuts[i]);
    const part = letters.slice(cuts[i], to).join("");
    return over.length ? el("mark", { class: over.some(isOpen) && "open" }, part) : part;
  });
}

function mentionItem(mention) {
  const terms = mention.terms.map((names) => names.join(" / ")).join(" + ");
  const link = terms || badge(isOpen(mention) ? "warning" : "", setup.linkages[mention.linkage]);
  return el("li", { class: "small" }, mention.text, " → ", link);
}

function historyItem(row, sentence) {
  const when = new Date(row.created_at).toLocaleString(document.documentElement.lang);
  const displaced = row.start !== sentence.start || row.end !== sentence.end;
  const reuse = el("button", { class: "small", "data-reuse": row.text }, words.reuse);
  return el(
    "li",
    {},
    el("p", { class: "muted small" }, `${setup.actions[row.action]} · ${row.author} · ${when} `, displaced && badge("warning", words.displaced)),
    el("p", {}, row.text, " ", displaced && row.text !== "" && reuse),
    row.comment !== "" && el("p", { class: "muted" }, row.comment),
  );
}

export function drawSentence(sentence) {
  $("state").replaceChildren(stateBadge(sentence.state));
  $("source").replaceChildren(...markedSource(sentence));
  $("mentions").replaceChildren(...sentence.mentions.map(mentionItem));
  const own = sentence.history.filter((row) => row.start === sentence.start && row.end === sentence.end);
  say("returned", sentence.state === "returned" && `${own.at(-1).author}: ${own.at(-1).comment}`);
  $("relinked").hidden = sentence.state !== "relinked";
  $("past").hidden = !sentence.history.length;
  $("history").replaceChildren(...sentence.history.map((row) => historyItem(row, sentence)).reverse());
  let shown = 0;
  for (const rule of document.querySelectorAll("[data-rule]")) {
    rule.hidden = !sentence.rules.includes(Number(rule.dataset.rule));
    shown += !rule.hidden;
  }
  $("no-rules").hidden = shown > 0;
}

export function drawDrafts(sentence, kind) {
  const button = (draft) => {
    const attributes = { "data-draft": draft.kind, "aria-pressed": String(draft.kind === kind), title: draft.model || null };
    return el("button", { class: "small", ...attributes }, setup.kinds[draft.kind]);
  };
  $("drafts").replaceChildren(...sentence.drafts.map(button));
  document.querySelector("[data-do=draft]").hidden = sentence.drafts.length < 2;
  const chosen = sentence.drafts.find((draft) => draft.kind === kind);
  const unmet = sentence.constraints.filter((_, i) => chosen && !chosen.met[i]);
  say("draft-unmet", unmet.length > 0 && `${setup.kinds[kind]} · ${words.unmet} — ${unmet.map(named).join("; ")}`);
}

/** `result` is null until the server has judged the text. */
export function drawCheck(constraints, result) {
  const item = (constraint, i) => {
    const [tone, sign, word] = !result ? ["", "…", words.unchecked] : result.met[i] ? ["success", "✓", words.met] : ["error", "✗", words.unmet];
    const spoken = el("span", { class: "visually-hidden" }, ` (${word})`);
    return el("li", {}, badge(tone, el("span", { "aria-hidden": "true" }, `${sign} `), named(constraint), spoken));
  };
  $("constraints").replaceChildren(...constraints.map(item));
  const tags = { same: "span", removed: "del", added: "ins" };
  $("diff").replaceChildren(...(result?.diff ?? []).map(([kind, text]) => el(tags[kind], {}, text)));
}

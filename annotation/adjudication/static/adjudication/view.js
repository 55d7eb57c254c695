// Drawing the screen.

import { el } from "../common/dom.js";
import { conceptSummary } from "../vocabularies/search.js";

export const byId = (id) => document.getElementById(id);
export const control = (action) => document.querySelector(`[data-action="${action}"]`);

const language = document.documentElement.lang;
const texts = new Map([...byId("texts").content.children].map((p) => [p.dataset.name, p.textContent]));

export function say(name, values = {}) {
  return texts.get(name).replace(/\{(\w+)\}/g, (_, key) => values[key]);
}

export function answerName({ concepts, nil_reason }) {
  if (concepts.length) return concepts.map((card) => card.name).join(" + ");
  return nil_reason ? `${say("nil")} (${say(nil_reason)})` : say("nil");
}

const badge = (text, kind = "") => el("span", { class: `badge ${kind}` }, text);

function sideButton(side, i, item) {
  const gold = side.gold_rank === 1 ? "gold" : "goldAlternative";
  const nil = el("span", { class: "concept" }, el("span", { class: "concept-name" }, answerName(side)));
  return el(
    "button",
    { class: "side", "data-action": "side", "data-index": i },
    i < 9 && el("kbd", {}, String(i + 1)),
    el("span", { class: "side-answer" }, side.concepts.length ? side.concepts.map(conceptSummary) : nil),
    el(
      "span",
      { class: "side-notes" },
      side.gold_rank && (item.reopened ? badge(say("formerGold"), "warning") : badge(`✓ ${say(gold)}`, "success")),
      item.sides.some((other) => other.votes !== 1) && badge(say("votes", { count: side.votes })),
    ),
  );
}

function remarks(item) {
  const names = new Map(item.sides.flatMap((side) => side.concepts).map((card) => [card.code, card.name]));
  const lines = [
    ...item.relations.map((r) => say(r.relation, { first: names.get(r.first), second: names.get(r.second) })),
    ...["unanswered", "flags"].filter((name) => item[name]).map((name) => say(name, { count: item[name] })),
  ];
  return [
    ...lines.map((line) => el("li", {}, line)),
    ...item.comments.map((comment) => el("li", { class: "notice warning" }, comment)),
  ];
}

function rulingNote({ imported, created_at, rule, reason }) {
  const date = new Date(created_at).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  const title = byId("rule").querySelector(`[value="${rule}"]`)?.textContent;
  return [say(imported ? "importedAt" : "ruledAt", { date }), title, reason].filter(Boolean).join(" · ");
}

export function showCase(item, { name, source, title, text }) {
  const characters = Array.from(text);
  const part = (start, end) => characters.slice(start, end).join("");
  const mark = el("mark", {}, part(item.start, item.end));
  byId("document-name").textContent = [name, source, title].filter(Boolean).join(" · ");
  byId("document-text").replaceChildren(part(0, item.start), mark, part(item.end));
  mark.scrollIntoView({ block: "center" });

  const kind = { disputed: "warning", agreed: "success", ruled: "success" }[item.status];
  byId("mention").textContent = item.text;
  byId("badges").replaceChildren(item.certainty && badge(item.certainty), badge(say(item.status), kind));
  byId("reopened").hidden = !item.reopened;
  byId("ruling").hidden = !item.ruling;
  byId("ruling-note").textContent = item.ruling ? rulingNote(item.ruling) : "";
  byId("sides").replaceChildren(...item.sides.map((side, i) => sideButton(side, i, item)));
  byId("remarks").replaceChildren(...remarks(item));
  control("all").disabled = item.sides.length < 2;
}

export function showDraft(draft) {
  byId("draft").hidden = !draft;
  control("save").disabled = !draft?.answers.length;
  control("alternative").disabled = !draft?.open;
  const rows = (draft?.answers ?? []).map((answer, i) =>
    el(
      "li",
      {},
      answerName(answer),
      answer === draft.open && " + …",
      el("button", { class: "plain", "data-action": "remove", "data-index": i, "aria-label": say("remove") }, "✕"),
    ),
  );
  byId("draft-answers").replaceChildren(...rows);
}

/** The triggered rules and the chosen one, or all of them while that button is pressed. */
export function showRules(item) {
  const all = control("guideline")?.ariaPressed === "true";
  const wanted = [...item.rules, Number(byId("rule").value)];
  const rules = [...document.querySelectorAll("[data-rule]")];
  for (const rule of rules) rule.hidden = !all && !wanted.includes(Number(rule.dataset.rule));
  byId("no-rules").hidden = rules.some((rule) => !rule.hidden);
}

export function showCounts({ counts, name }) {
  for (const element of document.querySelectorAll("[data-count]")) {
    element.textContent = counts[element.dataset.count].toLocaleString(language);
  }
  byId("left").textContent = say("left", { count: counts[name].toLocaleString(language) });
}

export function showProblem(message) {
  Object.assign(byId("problem"), { textContent: message, hidden: !message });
}

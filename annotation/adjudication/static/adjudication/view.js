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
      side.proposed && badge(say("proposed"), "info"),
      side.retired.length > 0 && badge(say("retired"), "error"),
      side.votes > 0 && item.sides.some((other) => other.votes !== 1) && badge(say("votes", { count: side.votes })),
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

const dateOf = (time) => new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });

/** The sides that the vocabulary still has. */
export const usableSides = (item) => item.sides.filter((side) => !side.retired.length);

function precedentRow(precedent, item) {
  const gold = precedent.answers.map((answer) => answer.key).join("\n");
  const count = (queue) => {
    const href = `?${new URLSearchParams({ queue, like: item.mention, gold })}`;
    const link = el("a", { href, target: "_blank" }, precedent[queue].toLocaleString(language));
    return el("td", { class: "number" }, precedent[queue] ? link : "–");
  };
  return el("tr", {}, el("td", {}, precedent.answers.map(answerName).join(" / ")), count("ruled"), count("agreed"));
}

/** What other mentions and other people say of the case. */
export function showRelated(item) {
  byId("no-precedents").hidden = item.precedents.length > 0;
  byId("precedents").hidden = !item.precedents.length;
  byId("precedents").tBodies[0].replaceChildren(...item.precedents.map((entry) => precedentRow(entry, item)));
  byId("discussion").replaceChildren(
    ...item.discussion.map(({ by, at, text }) =>
      el("li", {}, el("p", { class: "small" }, `${by} · ${dateOf(at)}`), el("p", { class: "said" }, text)),
    ),
  );
  const { page, filters } = byId("case").dataset;
  byId("edit-span").href = `${page}../spans/mentions/${item.mention}/`;
  byId("history").href = `${page}mentions/${item.mention}/`;
  byId("next-form")?.setAttribute("href", `${page}mentions/${item.mention}/next-form/?${filters}`);
  const link = byId("pattern");
  link.hidden = !item.pattern;
  if (!item.pattern) return;
  const { first, second, count } = item.pattern;
  link.href = `${link.dataset.url}?${new URLSearchParams({ first, second })}`;
  link.lastElementChild.textContent = say("pattern", { count: count.toLocaleString(language) });
}

function rulingNote({ imported, created_at, rule, reason }) {
  const date = dateOf(created_at);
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
  byId("reviews").replaceChildren(...item.reviews.map((reason) => el("p", { class: "notice" }, say("sentBack", { reason }))));
  control("all").disabled = usableSides(item).length < 2;
  showRelated(item);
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

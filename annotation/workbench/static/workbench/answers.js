// The person's own answers, in words and as the review list.
import { el } from "../common/dom.js";
import { byId, say } from "./context.js";
import { concepts, tally } from "./store.js";

export function describe({ verdict, concealed }) {
  if (concealed) return say("concealed");
  if (verdict.state !== "answered") return say(verdict.state);
  const names = verdict.concepts.map((code) => concepts.get(code)?.name ?? code);
  return names.join(" + ") || say(verdict.nil_reason || "no_concept");
}

export function verdictNodes(mention) {
  const { state, flagged, comment } = mention.verdict;
  const answer = el("span", { class: `verdict ${state}` }, describe(mention));
  return flagged ? [answer, el("span", { class: "flag", title: comment }, ` ⚑ ${comment}`)] : [answer];
}

export function showAnswers(list, doc, cursor) {
  const rows = doc.mentions.map((mention, index) =>
    el(
      "div",
      { class: "answer", role: "option" },
      el("span", { class: "muted number" }, String(index + 1)),
      el("span", {}, mention.text),
      el("span", {}, verdictNodes(mention)),
    ),
  );
  list.fill(doc.mentions, rows, cursor);
  byId("tally").textContent = say("tally", tally(doc));
}

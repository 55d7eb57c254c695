// What the model says beyond its ranking: why a candidate is there, a composite's parts, and NIL.
import { el } from "../common/dom.js";
import { byId, say, setText } from "./context.js";
import { concepts } from "./store.js";
import { textAt } from "./text.js";

const LIKELY = 0.5;

/** Never 0% or 100%: the model is not certain of anything. */
function percent(chance) {
  if (chance < 0.01) return "<1%";
  return chance > 0.99 ? ">99%" : `${Math.round(chance * 100)}%`;
}

/** Null for a search hit. A score is shown only from a model whose scores are chances. */
export function groundsOf({ reason, support, score }, { nil }) {
  if (!reason) return null;
  const words = [...new Set(support.map(textAt))].join(" ");
  return el(
    "span",
    { class: "grounds" },
    nil !== null && el("b", { title: say("confidence") }, percent(score)),
    say(`because_${reason}`),
    words ? [" ", el("mark", {}, words)] : null,
  );
}

export function showHints({ nil, parts = [] }) {
  byId("parts").hidden = !parts.length;
  setText("parts-names", parts.map((code) => concepts.get(code).name).join(" + "));
  setText("nil-hint", nil >= LIKELY ? say("nilLikely", { chance: percent(nil) }) : "");
}

// The rules pane: those that the mention triggers, or all of them.
import { byId, request, urls } from "./context.js";

let triggered = [];
let showingAll = false;

export const rulesVersion = () => Number(byId("rules").dataset.version);

/** `numbers` is null when there is no current mention, which shows every rule. */
export function showRules(numbers = triggered) {
  if (String(numbers) !== String(triggered) && !showingAll) requestAnimationFrame(() => (byId("rules-pane").scrollTop = 0));
  triggered = numbers;
  let shown = 0;
  for (const rule of byId("rules").querySelectorAll(".shown-rule")) {
    const applies = Boolean(numbers?.includes(Number(rule.dataset.number)));
    rule.hidden = !applies && !showingAll && numbers !== null;
    rule.classList.toggle("applies", applies && showingAll);
    if (!rule.hidden) shown += 1;
  }
  byId("no-rules").hidden = shown > 0;
}

export function toggleAllRules() {
  showingAll = !showingAll;
  byId("all-rules").setAttribute("aria-pressed", showingAll);
  showRules();
  // With the focus there, Page Down and Space scroll the rules.
  if (showingAll) byId("rules-pane").focus();
  else byId("rules-pane").blur();
}

/** Those of these rules that reject the answer, as copies to show. */
export function rulesRejecting(codes, numbers = []) {
  const sorted = (list) => [...list].sort().join("|");
  const answer = sorted(codes) || "NIL";
  const rejects = (rule) => JSON.parse(rule.querySelector("script").textContent).some((key) => sorted(key.split("|")) === answer);
  return [...byId("rules").querySelectorAll(".shown-rule")]
    .filter((rule) => numbers.includes(Number(rule.dataset.number)) && rejects(rule))
    .map((rule) => rule.querySelector(".rule").cloneNode(true));
}

export function toggleChanges() {
  byId("changes")?.toggleAttribute("hidden");
}

export async function updateRules() {
  const version = rulesVersion();
  // Changes that have not been dismissed stay in the list.
  const since = document.querySelector("#changes:not([hidden])")?.dataset.since ?? version;
  const response = await request(urls.rules, { since });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  byId("rules-pane").innerHTML = await response.text();
  showRules();
  if (rulesVersion() === version) throw new Error("The guideline has not changed.");
}

// Turns keys and button clicks into named actions.
import { isComposing } from "../common/dom.js";

const SHORTCUTS = {
  arrowleft: "back",
  arrowright: "next",
  arrowup: "up",
  arrowdown: "down",
  enter: "enter",
  escape: "escape",
  0: "noConcept",
  n: "noConcept",
  x: "notCondition",
  m: "several",
  p: "parts",
  s: "skip",
  f: "flag",
  u: "undo",
  "/": "search",
  b: "browse",
  r: "rules",
  g: "changes",
  a: "review",
  d: "documents",
  "[": "previousDocument",
  "]": "nextDocument",
  l: "submit",
  "?": "help",
};
const WHILE_TYPING = ["up", "down", "enter", "escape"];
const REPEATING = ["back", "next", "up", "down"];

/** The key, whatever Caps Lock and Num Lock say, and by its position on a kana layout. */
export function keyOf({ key, code, shiftKey }) {
  const digit = !shiftKey && /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1];
  const plain = key.normalize("NFKC").toLowerCase();
  return digit || (/^[\x20-\x7e]+$/.test(plain) ? plain : code.replace("Key", "").toLowerCase());
}

function actionOf(event) {
  const key = keyOf(event);
  const typing = event.target.matches("input, textarea, select") && !event.target.closest("dialog");
  if (event.ctrlKey || event.metaKey || event.altKey) {
    return !typing && !event.altKey && !event.shiftKey && key === "z" ? ["undo"] : [];
  }
  if (typing) return WHILE_TYPING.includes(SHORTCUTS[key]) ? [SHORTCUTS[key]] : [];
  if (key === "enter" && event.target.matches("a, button, summary") && !event.target.closest("dialog")) return [];
  return /^[1-9]$/.test(key) ? ["pick", Number(key)] : [SHORTCUTS[key]];
}

export function bindActions(perform) {
  document.addEventListener("keydown", (event) => {
    // A held key would otherwise press a focused button again and again.
    if (event.repeat && event.key === "Enter") return event.preventDefault();
    if (isComposing(event) || !event.key || document.querySelector("dialog[open]")) return;
    const [action, argument] = actionOf(event);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.includes(action)) perform(action, argument);
  });
  document.addEventListener("click", (event) => {
    const action = event.target.closest("[data-action]")?.dataset.action;
    if (action && (event.detail < 2 || REPEATING.includes(action))) perform(action);
  });
  // A clicked button must not keep the focus, or the next Enter would press it again.
  document.addEventListener("mousedown", (event) => {
    if (event.target.closest("[data-action], .option button")) event.preventDefault();
  });
}

// Keys and concept search for the form that rules on a whole pattern.

import { isComposing } from "../common/dom.js";
import { conceptSearch } from "../vocabularies/search.js";

const byId = (id) => document.getElementById(id);
const form = byId("pattern");
const ticks = [...form.querySelectorAll("[name=mention]")];

function update() {
  const count = ticks.filter((tick) => tick.checked).length;
  const label = byId("save").lastElementChild;
  label.textContent = label.dataset.text.replace("{count}", count);
  byId("save").disabled = !count;
  Object.assign(byId("all"), { checked: count === ticks.length, indeterminate: count > 0 && count < ticks.length });
  const isNil = byId("nil").dataset.needed.split(" ").includes(form.elements.choice.value);
  byId("nil").hidden = !isNil;
  byId("nil_reason").required = isNil;
}

const choose = (value) => form.querySelector(`[name=choice][value=${value}]`).click();

function move(step) {
  const at = ticks.indexOf(document.activeElement);
  ticks[at < 0 ? 0 : at + step]?.focus();
}

const KEYS = {
  1: () => choose("first"),
  2: () => choose("second"),
  3: () => choose("both"),
  4: () => choose("both_reversed"),
  n: () => choose("nil"),
  a: () => byId("all").click(),
  r: () => byId("rule").focus(),
  c: () => byId("reason").focus(),
  "/": () => byId("search").focus(),
  arrowdown: () => move(1),
  arrowup: () => move(-1),
  enter: () => byId("save").click(),
};

const search = conceptSearch({
  input: byId("search"),
  list: byId("hits"),
  url: form.dataset.search,
  onEscape: () => byId("search").blur(),
  onPick(card) {
    form.elements.other.value = card.code;
    byId("other-name").textContent = card.name;
    choose("other");
    search.clear();
    byId("search").blur();
  },
});

document.addEventListener("keydown", (event) => {
  if (isComposing(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  const { key, target } = event;
  if (target.matches("select, #reason, #search")) {
    if (key !== "Enter" && key !== "Escape") return;
    event.preventDefault();
    return target.blur();
  }
  const isArrow = key.startsWith("Arrow");
  if (target.matches(key === "Enter" ? "a, button" : isArrow ? "[type=radio]" : ":not(*)")) return;
  const action = KEYS[key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  // The Enter that left a field must not also save.
  if (isArrow || !event.repeat) action();
});

byId("all").addEventListener("change", ({ target }) => ticks.forEach((tick) => (tick.checked = target.checked)));
form.addEventListener("change", update);
update();

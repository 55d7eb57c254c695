import { isComposing } from "../common/dom.js";
import { conceptSearch } from "../vocabularies/search.js";

const form = document.getElementById("filters");
const input = document.getElementById("concept");
const list = document.getElementById("hits");

// Enter on an empty box, or with no hit as for a retired code, filters by what stands there.
input.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || isComposing(event)) return;
  const isUnchanged = input.value === input.defaultValue && list.hidden;
  if (!input.value.trim() || isUnchanged || list.querySelector("[aria-disabled]")) form.requestSubmit();
});

conceptSearch({
  input,
  list,
  url: form.dataset.search,
  onPick(card) {
    input.value = card.code;
    form.requestSubmit();
  },
});

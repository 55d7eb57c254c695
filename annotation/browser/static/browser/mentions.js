import { isComposing } from "../common/dom.js";
import { conceptSearch } from "../vocabularies/search.js";

const form = document.getElementById("filters");
const input = document.getElementById("concept");
const list = document.getElementById("hits");
let isPicked = false;

// Enter on an empty box, or with no hit as for a retired code, filters by what stands there.
input.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || isComposing(event)) return;
  const isUnchanged = input.value === input.defaultValue && list.hidden;
  if (!input.value.trim() || isUnchanged || list.querySelector("[aria-disabled]")) form.requestSubmit();
});

const search = conceptSearch({
  input,
  list,
  url: form.dataset.search,
  onPick(card) {
    input.value = card.code;
    isPicked = true;
    form.requestSubmit();
  },
});

// A name that was typed but not picked stands for the highlighted hit.
form.addEventListener("submit", () => {
  if (!isPicked) input.value = search.current()?.code ?? input.value;
});

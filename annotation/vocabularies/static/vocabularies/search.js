// Search as you type, for every screen that picks a concept. Link vocabularies/search.css with it.

import { el, isComposing } from "../common/dom.js";

/** A concept's name over its code and its place in the hierarchy. */
export function conceptSummary(card) {
  const path = card.path.map((step) => step.filter(Boolean).join(" ")).join(" › ");
  return el(
    "span",
    { class: "concept" },
    el("span", { class: "concept-name" }, card.name, card.matched && el("span", { class: "muted small" }, ` ← ${card.matched}`)),
    el("span", { class: "concept-place" }, el("span", { class: "code" }, card.code), " ", path),
  );
}

/**
 * Make `input` search `url` (the project's api_search) and show the hits in `list`, an element with an id.
 * The list's data-empty and data-failed give the texts for no hits and for no answer from the server.
 * ↑ and ↓ move, Enter or a click calls onPick(card, rank, event), and Escape clears and calls onEscape().
 * Returns { clear, current }.
 */
export function conceptSearch({ input, list, url, onPick, onEscape = () => {}, onResults = () => {} }) {
  let hits = [];
  let position = 0;
  let request = null;
  let arrival = Promise.resolve();

  list.setAttribute("role", "listbox");
  list.classList.add("hits");
  Object.assign(input, { role: "combobox", autocomplete: "off", spellcheck: false });
  input.setAttribute("aria-controls", list.id);

  function highlight(next) {
    list.children[position]?.setAttribute("aria-selected", "false");
    position = next;
    const option = hits.length ? list.children[position] : null;
    input.setAttribute("aria-expanded", String(Boolean(option)));
    if (!option) return input.removeAttribute("aria-activedescendant");
    option.setAttribute("aria-selected", "true");
    input.setAttribute("aria-activedescendant", option.id);
  }

  function show(found, message) {
    hits = found;
    const options = hits.map((card, i) => el("li", { id: `${list.id}-${i}`, role: "option" }, conceptSummary(card)));
    if (message) options.push(el("li", { class: "muted", role: "option", "aria-disabled": "true" }, message));
    list.replaceChildren(...options);
    list.hidden = !options.length;
    list.scrollTop = 0;
    highlight(0);
    onResults(hits);
  }

  async function search() {
    request?.abort();
    const query = input.value.trim();
    if (!query) return show([]);
    const { signal } = (request = new AbortController());
    try {
      const response = await fetch(`${url}?${new URLSearchParams({ q: query })}`, { signal });
      const { results } = await response.json();
      show(results, !results.length && list.dataset.empty);
    } catch {
      if (!signal.aborted) show([], list.dataset.failed);
    }
  }

  function clear() {
    input.value = "";
    search();
  }

  input.addEventListener("input", () => (arrival = search()));
  input.addEventListener("keydown", async (event) => {
    if (isComposing(event)) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step && event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Escape") {
      clear();
      onEscape();
    } else if (step) {
      if (!hits.length) return;
      highlight((position + step + hits.length) % hits.length);
      list.children[position].scrollIntoView({ block: "nearest" });
    } else if (!event.repeat) {
      // A fast typist's Enter must pick from the hits for what they typed, not for its prefix.
      const awaited = arrival;
      await awaited;
      if (awaited === arrival && hits[position]) onPick(hits[position], position + 1, event);
    }
  });
  list.addEventListener("click", (event) => {
    const i = [...list.children].indexOf(event.target.closest("li"));
    if (hits[i]) onPick(hits[i], i + 1, event);
  });

  show([]);
  return { clear, current: () => hits[position] };
}

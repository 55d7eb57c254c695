// The mentions that the rule being edited would appear on.

import { api, el } from "../common/dom.js";

const PAUSE_MS = 200;
const panel = document.getElementById("reach");
const [count, unchecked, sample] = ["count", "unchecked", "sample"].map((part) => document.getElementById(`reach-${part}`));
const fill = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString());

function show(reach) {
  count.textContent = reach ? fill(panel.dataset.count, reach) : panel.dataset.failed;
  unchecked.textContent = reach?.unchecked ? fill(panel.dataset.unchecked, reach) : "";
  const row = ({ document, before, text, after }) => el("li", {}, before, el("mark", {}, text), after, " ", el("span", { class: "muted small" }, document));
  sample.replaceChildren(...(reach?.sample ?? []).map(row));
}

/** Returns a function to call whenever `triggers()` may have changed. One request runs at a time. */
export function watchReach(triggers) {
  let shown, timer, asking;

  async function refresh() {
    const wanted = JSON.stringify(triggers());
    if (asking || wanted === shown) return;
    asking = true;
    panel.setAttribute("aria-busy", true);
    const reach = await api(panel.dataset.url, triggers()).then((response) => (response.ok ? response.json() : null)).catch(() => null);
    asking = false;
    if (wanted !== JSON.stringify(triggers())) timer = setTimeout(refresh);
    shown = reach && wanted;
    panel.setAttribute("aria-busy", false);
    show(reach);
  }

  refresh();
  return () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE_MS);
  };
}

// The two questions that the rewriting screen asks. Each resolves to null when cancelled.

import { el } from "../common/dom.js";
import { $ } from "./view.js";

function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

export async function askComment() {
  return (await ask($("returner"))) ? $("comment").value : null;
}

/** The number of code points before the cut. An emoji or a letter with its marks is never cut. */
export async function askCut(text) {
  const letters = Array.from(new Intl.Segmenter().segment(text), (part) => part.segment);
  const spans = letters.map((letter) => el("span", {}, letter));
  const box = $("letters");
  let cut;
  const move = (to) => {
    cut = Math.max(1, Math.min(letters.length - 1, to));
    spans.forEach((span, i) => span.classList.toggle("cut", i === cut));
    box.ariaValueMax = letters.length - 1;
    box.ariaValueNow = cut;
    box.ariaValueText = letters.slice(cut, cut + 10).join("");
  };
  box.replaceChildren(...spans);
  box.onclick = ({ target }) => spans.includes(target) && move(spans.indexOf(target));
  box.onkeydown = (event) => {
    const to = { ArrowLeft: cut - 1, ArrowRight: cut + 1, ArrowUp: cut - 10, ArrowDown: cut + 10, Home: 0, End: Infinity }[event.key];
    if (event.key === "Enter") $("splitter").close("yes");
    else if (to === undefined) return;
    else move(to);
    event.preventDefault();
  };
  move(letters.length >> 1);
  return (await ask($("splitter"))) ? Array.from(letters.slice(0, cut).join("")).length : null;
}

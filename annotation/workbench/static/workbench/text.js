// The document's text. It is cut at every mention's ends, so nested and overlapping mentions need no
// nested elements: a mention is the run of pieces that it covers.
import { el } from "../common/dom.js";
import { byId } from "./context.js";

const MARGIN_PX = 70;
const pane = byId("text");

/** For each marked piece, the mentions that cover it, shortest first. */
let covering = new Map();
let piecesOf = new Map();
let current = null;
/** The document's characters, and its text nodes with the offset at which each starts. */
let shown = { characters: [], nodes: [] };
let supporting = null;

export function showText({ characters, mentions }) {
  const ends = mentions.flatMap(({ start, end }) => [start, end]);
  const cuts = [...new Set([0, characters.length, ...ends])].sort((a, b) => a - b);
  const content = document.createDocumentFragment();
  covering = new Map();
  piecesOf = new Map(mentions.map((mention) => [mention, []]));
  current = null;
  shown = { characters, nodes: [] };
  let open = [];
  let next = 0;
  for (let i = 0; i + 1 < cuts.length; i++) {
    open = open.filter((mention) => mention.end > cuts[i]);
    while (mentions[next]?.start === cuts[i]) open.push(mentions[next++]);
    const text = new Text(characters.slice(cuts[i], cuts[i + 1]).join(""));
    shown.nodes.push([cuts[i], text]);
    const piece = open.length ? el("mark", {}, text) : text;
    content.append(piece);
    if (open.length) covering.set(piece, [...open].sort((a, b) => a.end - a.start - (b.end - b.start)));
    for (const mention of open) piecesOf.get(mention).push(piece);
  }
  paintAll();
  pane.replaceChildren(content);
  requestAnimationFrame(() => (pane.scrollTop = 0));
}

function paint(piece) {
  const mentions = covering.get(piece);
  const names = ["mention", mentions[0].verdict.state];
  if (mentions.length > 1) names.push("overlap");
  if (mentions.includes(current)) names.push("current");
  if (mentions.some((m) => m.verdict.flagged && piecesOf.get(m).at(-1) === piece)) names.push("flagged");
  const className = names.join(" ");
  if (piece.className !== className) piece.className = className;
}

export function paintAll() {
  for (const piece of covering.keys()) paint(piece);
}

/** Highlight this mention (or none) and bring it into view, with some lines around it. */
export function markCurrent(mention) {
  const previous = current;
  current = mention;
  for (const changed of [previous, mention]) piecesOf.get(changed)?.forEach(paint);
  // Measuring waits for the frame, so that one key costs one layout.
  if (mention !== previous) requestAnimationFrame(reveal);
}

export const textAt = ([start, end]) => shown.characters.slice(start, end).join("");

/** Highlight the words that speak for a candidate. A CSS highlight changes no element, so it costs no layout. */
export function markSupport(spans) {
  if (spans === supporting || !CSS.highlights) return;
  supporting = spans;
  if (spans?.length) CSS.highlights.set("support", new Highlight(...spans.map(rangeOf)));
  else CSS.highlights.delete("support");
}

function rangeOf(span) {
  const [[startContainer, startOffset], [endContainer, endOffset]] = span.map((offset) => {
    const [start, node] = shown.nodes.findLast(([start]) => start <= offset);
    return [node, textAt([start, offset]).length];
  });
  return new StaticRange({ startContainer, startOffset, endContainer, endOffset });
}

function reveal() {
  if (!current) return;
  const box = piecesOf.get(current)[0].getBoundingClientRect();
  const view = pane.getBoundingClientRect();
  if (box.top < view.top + MARGIN_PX || box.bottom > view.bottom - MARGIN_PX) {
    pane.scrollTop += box.top - view.top - view.height / 3;
  }
}

/** A click selects the shortest mention there; further clicks go through the others. */
export function onMentionClick(select) {
  pane.addEventListener("click", ({ target }) => {
    const mentions = covering.get(target);
    if (mentions) select(mentions[(mentions.indexOf(current) + 1) % mentions.length]);
  });
}

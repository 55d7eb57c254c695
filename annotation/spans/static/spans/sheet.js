// The text with its mentions, and the browser's selection in it as code points.
import { el } from "../common/dom.js";

const graphemes = new Intl.Segmenter(undefined, { granularity: "grapheme" });
const length = (text) => Array.from(text).length;

export class Sheet {
  /** Text nodes, each with the offset at which it starts. */
  #nodes = [];
  /** For each marked piece, the mentions that cover it, shortest first. */
  #covering = new Map();
  /** Offsets at which no character is cut from its variation selector or voicing mark, nor CR from LF. */
  #stops = [0];

  constructor(pane, caret, text) {
    Object.assign(this, { pane, caret, text, characters: Array.from(text) });
    for (const { segment } of graphemes.segment(text)) this.#stops.push(this.#stops.at(-1) + length(segment));
    document.addEventListener("selectionchange", () => this.#showCaret());
  }

  textOf({ start, end }) {
    return this.characters.slice(start, end).join("");
  }

  /** `mentions` are in order of start. The text is cut at all their ends, so they may overlap. */
  show(mentions) {
    const ends = mentions.flatMap(({ start, end }) => [start, end]);
    const cuts = [...new Set([0, this.characters.length, ...ends])].sort((a, b) => a - b);
    const content = document.createDocumentFragment();
    [this.#nodes, this.#covering] = [[], new Map()];
    let [open, next] = [[], 0];
    for (const [i, start] of cuts.slice(0, -1).entries()) {
      open = open.filter((mention) => mention.end > start);
      const continuing = open.length;
      while (mentions[next]?.start === start) open.push(mentions[next++]);
      const node = new Text(this.textOf({ start, end: cuts[i + 1] }));
      this.#nodes.push([start, node]);
      const names = [open.length > continuing && "starts", open.length > 1 && "overlap"].filter(Boolean);
      const piece = open.length ? el("mark", { class: names.join(" ") }, node) : node;
      if (open.length) this.#covering.set(piece, open.toSorted((a, b) => a.end - a.start - (b.end - b.start)));
      content.append(piece);
    }
    this.pane.replaceChildren(content);
  }

  mentionsAt(piece) {
    return this.#covering.get(piece) ?? [];
  }

  mark(mention) {
    for (const [piece, mentions] of this.#covering) piece.classList.toggle("current", mentions.includes(mention));
  }

  /** The selection, widened to whole characters and cut to the text; null if it lies elsewhere. */
  get selection() {
    const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
    if (!range?.intersectsNode(this.pane)) return null;
    const start = this.#offsetOf(range.startContainer, range.startOffset);
    const end = this.#offsetOf(range.endContainer, range.endOffset);
    const first = this.#stops.findLast((stop) => stop <= start);
    return { start: first, end: start === end ? first : this.#stops.find((stop) => stop >= end) };
  }

  #offsetOf(node, offset) {
    const before = new Range();
    before.selectNodeContents(this.pane);
    const side = before.comparePoint(node, offset);
    if (side) return side < 0 ? 0 : this.characters.length;
    before.setEnd(node, offset);
    // Unlike a selection's, a range's string is the stored text, line ends included.
    return length(before.toString());
  }

  select({ start, end }) {
    if (!this.#nodes.length) return;
    const point = (offset) => {
      const [first, node] = this.#nodes.findLast(([first]) => first <= offset);
      return [node, this.textOf({ start: first, end: offset }).length];
    };
    getSelection().setBaseAndExtent(...point(start), ...point(end));
    this.#showCaret();
    this.caret.scrollIntoView({ block: "nearest" });
  }

  /** Without white space at its ends; null if nothing else is in it. */
  trimmed({ start, end }) {
    while (start < end && !this.characters[start].trim()) start += 1;
    while (start < end && !this.characters[end - 1].trim()) end -= 1;
    return start < end ? { start, end } : null;
  }

  /** Move the span's "start" or "end" by one character, and select the result. */
  nudge(span, side, step) {
    const stop = step > 0 ? this.#stops.find((s) => s > span[side]) : this.#stops.findLast((s) => s < span[side]);
    const moved = { start: span.start, end: span.end, [side]: stop };
    if (moved.start < moved.end) this.select(moved);
  }

  moveCursor(extend, direction, unit) {
    if (!this.selection) this.select({ start: 0, end: 0 });
    const before = this.selection;
    getSelection().modify(extend ? "extend" : "move", direction, unit);
    if (!this.pane.contains(getSelection().focusNode)) return before && this.select(before);
    this.#showCaret();
    this.caret.scrollIntoView({ block: "nearest" });
  }

  /** The next place of `query` from an offset, going round the end. */
  find(query, from) {
    const later = this.text.indexOf(query, this.textOf({ start: 0, end: from }).length);
    const at = later < 0 ? this.text.indexOf(query) : later;
    const start = length(this.text.slice(0, at));
    return query && at >= 0 ? { start, end: start + length(query) } : null;
  }

  /** Browsers draw no cursor in text that cannot be edited. */
  #showCaret() {
    const { focusNode, focusOffset } = getSelection();
    const point = new Range();
    if (this.pane.contains(focusNode)) point.setStart(focusNode, focusOffset);
    const box = point.getClientRects()[0];
    this.caret.hidden = !box;
    if (!box) return;
    const { left, top } = this.pane.getBoundingClientRect();
    Object.assign(this.caret.style, { left: `${box.left - left}px`, top: `${box.top - top}px`, height: `${box.height}px` });
  }
}

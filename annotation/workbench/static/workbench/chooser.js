// The middle pane's list: a mention's candidates, search hits, or the concepts around one.
import { el } from "../common/dom.js";
import { byId, read, say, urls } from "./context.js";
import { groundsOf, showHints } from "./hints.js";
import { List } from "./list.js";
import { concepts } from "./store.js";
import { markSupport } from "./text.js";

const SEARCH_LIMIT = 30;
const RELATIONS = ["broader", "concept", "narrower", "siblings"];

export class Chooser {
  #mention = null;
  #readOnly = false;
  /** The view on screen, last, after those that Esc goes back to. Empty for the candidates. */
  #trail = [];
  /** Picks by code while several concepts are being chosen; otherwise null. */
  #several = null;
  /** Counts requests, so that a reply that comes too late is dropped. */
  #asked = 0;
  #waiting = false;
  /** The request whose reply a fast typist's Enter was meant for. */
  #enteredFor = null;
  #candidatesShown = false;

  /** `onAnswer` gets the picks, each with its code, picked_by and rank. */
  constructor(onAnswer) {
    this.onAnswer = onAnswer;
    this.input = byId("search");
    const click = (item, { target }) => (target.closest("button") ? this.browse(item) : this.pick(item));
    this.list = new List(byId("options"), click, this.input);
    this.list.onAttend = (item = this.list.items[0]) => markSupport(item?.support);
    this.input.addEventListener("input", () => this.#search());
  }

  open(mention, readOnly) {
    this.#mention = mention;
    this.#readOnly = readOnly;
    this.#setSeveral(null);
    this.#reset();
  }

  /** Show candidates that have only now arrived, and the present answer's ticks. */
  refresh(readOnly) {
    this.#readOnly = readOnly;
    if (!this.#trail.length && !this.#candidatesShown) this.#show();
    else this.#tick();
  }

  pick(item) {
    if (!item || this.#waiting) return;
    if (!this.#several) return this.onAnswer([item]);
    if (!this.#several.delete(item.code)) this.#several.set(item.code, item);
    this.#setSeveral(this.#several);
    if (this.#trail.length) this.#reset();
    else this.list.moveTo(-1);
  }

  /** Answer with the concept of each part of a composite mention. */
  pickParts() {
    const { parts, candidates } = this.#mention;
    if (!parts?.length) return;
    const rankOf = (code) => candidates.findIndex((candidate) => candidate.code === code) + 1 || null;
    const picks = parts.map((code) => ({ code, picked_by: "suggestion", rank: rankOf(code) }));
    this.onAnswer(picks.sort((a, b) => (a.rank ?? Infinity) - (b.rank ?? Infinity)));
  }

  enter() {
    if (this.#waiting) this.#enteredFor = this.#asked;
    else if (this.list.current) this.pick(this.list.current);
    else if (!this.#trail.length) this.confirmSeveral();
  }

  toggleSeveral() {
    if (this.#readOnly) return;
    const answer = (this.#mention.verdict.concepts ?? []).map((code) => [code, { code }]);
    this.#setSeveral(this.#several ? null : new Map(answer));
  }

  confirmSeveral() {
    if (this.#several?.size) this.onAnswer([...this.#several.values()]);
  }

  escape() {
    if (this.#trail.length > 1) {
      this.#cancelRequest();
      this.#trail.pop();
      this.#show();
    } else if (this.#trail.length || this.#waiting || document.activeElement === this.input) this.#reset();
    else if (this.list.current) this.list.moveTo(-1);
    else this.#setSeveral(null);
  }

  async browse(item = this.list.current ?? this.list.items[0]) {
    if (!item) return;
    this.input.blur();
    const reply = await this.#ask(urls.related, { code: item.code });
    if (reply === undefined) return;
    const items = RELATIONS.flatMap((group) => [reply?.[group] ?? []].flat().map((card) => ({ card, group })));
    const title = say("browse", { name: concepts.get(item.code).name });
    const cursor = items.findIndex(({ group }) => group === "concept");
    this.#trail.push(view("browse", title, items, "unreachable", cursor));
    this.#show();
  }

  async #search() {
    const q = this.input.value.trim();
    if (!q) {
      this.#cancelRequest();
      this.#trail = [];
      return this.#show();
    }
    const reply = await this.#ask(urls.search, { q, limit: SEARCH_LIMIT });
    if (reply === undefined) return;
    const items = (reply?.results ?? []).map((card) => ({ card, note: card.matched }));
    this.#trail = [view("search", say("search"), items, reply ? "noHits" : "unreachable", 0)];
    this.#show();
    if (this.#enteredFor === this.#asked) this.enter();
  }

  /** The reply; null if the request failed; undefined if the person has moved on. */
  async #ask(url, query) {
    const turn = ++this.#asked;
    this.#setWaiting(true);
    const reply = await read(url, query).catch(() => null);
    if (turn !== this.#asked) return undefined;
    this.#setWaiting(false);
    return reply;
  }

  /** While a list is about to be replaced, nothing can be picked from it. */
  #setWaiting(waiting) {
    this.#waiting = waiting;
    this.list.element.setAttribute("aria-busy", waiting);
  }

  #cancelRequest() {
    this.#asked += 1;
    this.#setWaiting(false);
  }

  #reset() {
    this.#cancelRequest();
    this.#trail = [];
    this.input.blur();
    this.input.value = "";
    this.#show();
  }

  #show() {
    const { candidates, unaided } = this.#mention;
    this.#candidatesShown = Boolean(candidates);
    const suggested = (candidates ?? []).map((candidate) => ({
      card: concepts.get(candidate.code),
      support: candidate.support,
      grounds: groundsOf(candidate, this.#mention),
    }));
    showHints(this.#mention);
    const whyNone = unaided ? "unaided" : "noCandidates";
    const { title, items, empty, cursor } =
      this.#trail.at(-1) ?? view("suggestion", say("suggestion"), suggested, candidates ? whyNone : "loading");
    const children = [el("div", { id: "options-title", class: "list-title", role: "presentation" }, title)];
    items.forEach((item, index) => {
      if (item.group !== items[index - 1]?.group) {
        children.push(el("div", { class: "list-title group", role: "presentation" }, say(item.group)));
      }
      children.push((item.row = row(item)));
    });
    if (!items.length) children.push(el("p", { class: "list-empty muted" }, say(empty)));
    this.list.fill(items, children, cursor);
    this.#tick();
  }

  #tick() {
    const codes = this.#several ? [...this.#several.keys()] : (this.#mention.verdict.concepts ?? []);
    for (const { code, row } of this.list.items) row.setAttribute("aria-checked", codes.includes(code));
  }

  #setSeveral(picks) {
    this.#several = picks;
    byId("several").hidden = !picks;
    const chips = [...(picks?.keys() ?? [])].map((code) => {
      const name = concepts.get(code)?.name ?? code;
      const chip = el("button", { class: "small", "aria-label": say("remove", { name }) }, `${name} ×`);
      chip.addEventListener("click", () => this.pick({ code }));
      return chip;
    });
    byId("chosen").replaceChildren(...chips);
    this.#tick();
  }
}

function view(picked_by, title, items, empty, cursor = -1) {
  items.forEach((item, index) => {
    Object.assign(item, { code: item.card.code, picked_by, rank: index + 1 });
    concepts.set(item.code, item.card);
  });
  return { title, items, empty, cursor };
}

function row({ card, rank, note, grounds }) {
  const path = card.path.map(([code, title]) => `${code} ${title}`.trim());
  return el(
    "div",
    { class: "option", role: "option", "data-code": card.code },
    rank <= 9 && el("kbd", {}, String(rank)),
    el("button", { class: "plain", tabindex: "-1", title: `${say("browseFrom", card)} (B)` }, "↑↓"),
    el("span", { class: "code" }, el("b", {}, card.icd10.join(" ")), ` ${card.code}`),
    el("div", { class: "name" }, card.name, note ? el("span", { class: "muted small" }, ` ${note}`) : null),
    grounds,
    el("div", { class: "path", title: path.join("\n") }, el("bdi", {}, path.join(" › "))),
  );
}

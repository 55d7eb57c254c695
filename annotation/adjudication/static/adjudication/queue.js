// The cases that the screen has loaded, and its requests to the server.

import { api } from "../common/dom.js";
import { say } from "./view.js";

const PREFETCH_WITHIN = 10;
const TIMEOUT_MS = 20_000;

/** The response's body, or an Error whose message can be shown. */
async function call(url, body) {
  let response, data;
  try {
    response = await api(url, body, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    data = await response.json();
  } catch {
    throw new Error(say("unreachable"));
  }
  if (response.ok) return data;
  const message = response.status === 401 ? say("signedOut") : (data.detail ?? Object.values(data).flat().join(" "));
  throw Object.assign(new Error(message), { status: response.status });
}

export class Queue {
  // A case stays here once ruled, so that going back and undoing can reach it.
  cases = [];
  documents = new Map();
  #loading = null;
  #miscounted = false;
  // Cases whose precedents or pattern a ruling made here has changed.
  #outdated = new WeakSet();

  constructor({ url, queue, filters }, firstPage) {
    Object.assign(this, { url, name: queue, filters });
    this.#add(firstPage);
  }

  #add(page) {
    const known = new Set(this.cases.map((item) => item.mention));
    this.cases.push(...page.results.filter((item) => !known.has(item.mention)));
    for (const entry of page.documents) this.documents.set(entry.id, entry);
    this.counts = page.counts;
    this.next = page.next;
  }

  /** Load the next page if `position` is near the end of what is here. */
  async prefetch(position) {
    if (this.next === null || this.cases.length - position > PREFETCH_WITHIN) return;
    this.#loading ??= call(`${this.url}?queue=${this.name}&after=${this.next}&${this.filters}`)
      .then((page) => this.#add(page))
      .finally(() => (this.#loading = null));
    await this.#loading;
  }

  /** Post a "ruling" or an "undo". A case that turns out to have changed is loaded again. */
  async send(item, action, body = {}) {
    // A page counted before this change must not arrive after it.
    await this.#loading?.catch(() => {});
    const url = `${this.url}${item.mention}/`;
    try {
      this.#update(item, await call(`${url}${action}/`, { basis: item.basis, ...body }));
    } catch (error) {
      if (error.status === 409) this.#update(item, await call(url));
      throw error;
    }
  }

  async comment(item, text) {
    item.discussion = (await call(`${this.url}${item.mention}/comments/`, { text })).discussion;
  }

  /** True if the case had to be asked for again. Its sides and basis stay as they were shown. */
  async refreshRelated(item) {
    if (!this.#outdated.delete(item)) return false;
    const { precedents, pattern, discussion } = await call(`${this.url}${item.mention}/`);
    Object.assign(item, { precedents, pattern, discussion });
    return true;
  }

  /** One ruling can move a whole surface form into or out of the inconsistent gold. */
  async recount() {
    if (!this.#miscounted) return;
    this.#miscounted = false;
    this.counts.inconsistent = (await call(`${this.url}?limit=1&${this.filters}`)).counts.inconsistent;
  }

  #update(item, fresh) {
    for (const name of item.queues) this.counts[name] = Math.max(0, this.counts[name] - 1);
    for (const name of fresh.queues) this.counts[name] += 1;
    this.#miscounted ||= [...item.queues, ...fresh.queues].includes("inconsistent");
    const pair = (other) => other.pattern && `${other.pattern.first} ${other.pattern.second}`;
    const pairs = [pair(item), pair(fresh)].filter(Boolean);
    for (const other of this.cases) {
      if (other !== item && (other.form === item.form || pairs.includes(pair(other)))) this.#outdated.add(other);
    }
    Object.assign(item, fresh);
  }
}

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

  constructor({ url, queue, q }, firstPage) {
    Object.assign(this, { url, name: queue, q });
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
    const query = new URLSearchParams({ queue: this.name, q: this.q, after: this.next });
    this.#loading ??= call(`${this.url}?${query}`)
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

  #update(item, fresh) {
    if (item.queue) this.counts[item.queue] = Math.max(0, this.counts[item.queue] - 1);
    if (fresh.queue) this.counts[fresh.queue] += 1;
    Object.assign(item, fresh);
  }
}

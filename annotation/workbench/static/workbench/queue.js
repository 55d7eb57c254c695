// Labels and submissions on their way to the server, in order.
//
// Each entry has a storage key of its own, so two tabs never overwrite each other. Both may send the
// same entry, which the server stores once. An entry leaves only when the server has confirmed it; one
// with a `problem` stays, unsent, until the person deals with it.
import { owner, request, say, urls } from "./context.js";

const PREFIX = `goi.queue.${owner}.`;
const SEND_AFTER_MS = 30;
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 8000;
const REFUSALS = [400, 404, 409];

/** crypto.randomUUID is missing on plain-HTTP hosts. */
export function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Fires "change" on any change, "reply" with each confirmation, and "problem" with a refused or stale entry. */
class Queue extends EventTarget {
  /** Why sending has stalled: "offline", "diskFull", "signedOut" or "". */
  trouble = "";
  #entries = new Map();
  #unstored = new Set();
  #sending = false;
  #retryMs = FIRST_RETRY_MS;
  #timer = null;

  constructor() {
    super();
    try {
      for (const name of Object.keys(localStorage)) this.#absorb(name, localStorage.getItem(name));
    } catch {
      // Storage is switched off; `isFragile` says so once it matters.
    }
    addEventListener("storage", ({ key, newValue }) => {
      // The tab that added an entry sends it. This one steps in if that tab has closed.
      if (this.#absorb(key, newValue)) this.#timer ??= setTimeout(() => this.drain(), LAST_RETRY_MS);
    });
    for (const event of ["online", "focus"]) addEventListener(event, () => this.drain());
    addEventListener("beforeunload", (event) => this.isFragile && event.preventDefault());
  }

  get entries() {
    return [...this.#entries.values()].sort((a, b) => a.order - b.order || a.key.localeCompare(b.key));
  }

  get pending() {
    return this.entries.filter((entry) => !entry.problem);
  }

  /** True while closing the tab would lose an entry. */
  get isFragile() {
    return this.#unstored.size > 0;
  }

  /** `entry` has key, url, body, page and document; a label also has its assignment. */
  add(entry) {
    const entries = this.entries;
    for (const old of entries) {
      if (old.problem && old.url === entry.url) this.remove(old);
    }
    this.#put({ ...entry, order: Math.max(Date.now(), (entries.at(-1)?.order ?? 0) + 1) });
    // The entry is safe in storage, so painting the next mention comes first.
    if (!this.trouble) setTimeout(() => this.drain(), SEND_AFTER_MS);
  }

  retry(entry) {
    this.#put({ ...entry, problem: undefined });
    this.drain();
  }

  remove({ key }) {
    this.#entries.delete(key);
    this.#unstored.delete(key);
    try {
      localStorage.removeItem(PREFIX + key);
    } catch {
      // Then it was never stored.
    }
    this.#changed();
  }

  async drain() {
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#timer);
    this.#timer = null;
    let trouble = "";
    for (let entry; !trouble && (entry = this.pending[0]); ) {
      trouble = await this.#send(entry).catch(() => "offline");
      if (!trouble) [this.trouble, this.#retryMs] = ["", FIRST_RETRY_MS];
    }
    this.#sending = false;
    this.trouble = trouble;
    if (trouble) {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.drain(), this.#retryMs);
      this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
    }
    this.#changed();
  }

  /** Resolves to the trouble that calls for another try, if any. */
  async #send(entry) {
    if (!entry.assignment && this.#hasRefusedLabel(entry)) {
      return this.#settle(entry, { refused: say("heldBack") });
    }
    let response = await request(entry.url, {}, entry.body);
    if (response.status === 403) {
      // Renews an expired CSRF cookie.
      await request(urls.rules).catch(() => {});
      response = await request(entry.url, {}, entry.body);
    }
    if ([401, 403].includes(response.status)) return "signedOut";
    if (response.status === 507) return "diskFull";
    if (!response.ok && !REFUSALS.includes(response.status)) return "offline";
    // A proxy's page is not JSON, and so counts as no answer.
    const reply = await response.json();
    if (response.ok) this.dispatchEvent(new CustomEvent("reply", { detail: { entry, reply } }));
    if (response.ok) return this.#settle(entry, reply.stale && { stale: true });
    const reason = response.status === 404 ? say("gone") : (reply.detail ?? JSON.stringify(reply));
    return this.#settle(entry, { refused: reason });
  }

  #hasRefusedLabel({ page, document }) {
    return this.entries.some((e) => e.assignment && e.problem?.refused && e.page === page && e.document === document);
  }

  #settle(entry, problem) {
    if (!problem) this.remove(entry);
    else if (this.#entries.has(entry.key)) this.#put({ ...entry, problem });
    return "";
  }

  #put(entry) {
    this.#entries.set(entry.key, entry);
    try {
      localStorage.setItem(PREFIX + entry.key, JSON.stringify(entry));
    } catch {
      this.#unstored.add(entry.key);
    }
    this.#changed(entry);
  }

  #absorb(name, stored) {
    if (!name?.startsWith(PREFIX)) return false;
    const key = name.slice(PREFIX.length);
    if (stored) this.#entries.set(key, JSON.parse(stored));
    else this.#entries.delete(key);
    this.#changed(this.#entries.get(key));
    return true;
  }

  #changed(entry) {
    if (entry?.problem) this.dispatchEvent(new CustomEvent("problem", { detail: entry }));
    this.dispatchEvent(new Event("change"));
  }
}

export const queue = new Queue();

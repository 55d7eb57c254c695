// What the page tells the scripts: whose screen this is, where the API is, and the words to show.
import { api, embedded } from "../common/dom.js";

const TIMEOUT_MS = 30_000;
const config = embedded("config");

export const { owner, urls } = config;
export const certainties = new Map(Object.entries(config.certainties));
export const byId = (id) => document.getElementById(id);

/** Writing the same text again would cost a layout. */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export function say(word, values = {}) {
  return config.words[word].replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString());
}

/** Call the API in the name of the screen's owner: the server refuses if someone else has signed in. */
export function request(url, query = {}, body = undefined) {
  const options = { redirect: "error", signal: AbortSignal.timeout(TIMEOUT_MS) };
  return api(`${url}?${new URLSearchParams({ ...query, owner })}`, body, options);
}

export async function read(url, query) {
  const response = await request(url, query);
  if (!response.ok) throw Object.assign(new Error(`HTTP ${response.status}`), { status: response.status });
  return response.json();
}

// The save indicator, and notices of whatever keeps an answer from being saved.
import { el } from "../common/dom.js";
import { byId, say, setText, urls } from "./context.js";
import { queue } from "./queue.js";

let shownProblems = "";

function button(word, action) {
  const element = el("button", { class: "small" }, say(word));
  element.addEventListener("click", action);
  return element;
}

function notice(kind, text, ...controls) {
  return el("p", { class: `notice row ${kind}` }, text, ...controls);
}

function entryNotice(entry) {
  const { refused } = entry.problem;
  const query = new URLSearchParams({ document: entry.document, assignment: entry.assignment ?? "" });
  const word = entry.assignment ? "labelRefused" : "submitRefused";
  return notice(
    refused ? "error" : "warning",
    refused ? say(word, { reason: refused }) : say("stale"),
    el("a", { href: `${entry.page}?${query}` }, say("show")),
    refused && button("retry", () => queue.retry(entry)),
    button("dismiss", () => queue.remove(entry)),
  );
}

function troubleNotice(trouble) {
  const next = new URLSearchParams({ next: location.pathname + location.search });
  const signIn = trouble === "signedOut" && el("a", { href: `${urls.signIn}?${next}` }, say("signIn"));
  return notice("warning", say(trouble), signIn);
}

function show() {
  const problems = queue.entries.filter((entry) => entry.problem);
  const refused = problems.filter((entry) => entry.problem.refused).length;
  const pending = queue.pending.length;
  const trouble = pending ? queue.trouble : "";

  const parts = [refused && say("refused", { n: refused }), pending && say("pending", { n: pending })];
  const badge = byId("save-state");
  setText("save-state", parts.filter(Boolean).join(" · ") || say("saved"));
  badge.dataset.state = refused ? "refused" : pending ? "pending" : "saved";
  badge.className = `badge ${refused ? "error" : trouble ? "warning" : pending ? "" : "success"}`;
  // Screen readers would otherwise announce every ordinary save.
  badge.setAttribute("aria-live", refused || trouble ? "polite" : "off");

  const troubles = [trouble, queue.isFragile && trouble && "unstored"].filter(Boolean);
  const summary = JSON.stringify([troubles, problems]);
  if (summary === shownProblems) return;
  shownProblems = summary;
  byId("problems").replaceChildren(...troubles.map(troubleNotice), ...problems.map(entryNotice));
}

export function startSending() {
  queue.addEventListener("change", show);
  show();
  return queue.drain();
}

// The rule editor. It saves through the API, so a refusal leaves everything typed in place.

import { api, embedded } from "../common/dom.js";
import { conceptPicker } from "./picker.js";
import { watchReach } from "./reach.js";

const byId = (id) => document.getElementById(id);
const form = byId("editor");
// A stored rule, a draft (which has no number) or null.
const rule = embedded("rule");
const names = new Map(Object.entries(rule?.names ?? {}));
const picker = (root, codes) => conceptPicker(root, { url: form.dataset.search, codes, names });
const triggerConcepts = picker(byId("concepts"), rule?.triggers.concepts);
// One function for each example on screen, which reads it.
const examples = new Set();
const removed = [];
let newerVersion = null;

function addExample(example = {}) {
  const row = byId("example").content.firstElementChild.cloneNode(true);
  const [mention, sentence] = row.querySelectorAll("[name]");
  mention.value = example.mention_text ?? "";
  sentence.value = example.sentence ?? "";
  const accepted = picker(row.querySelector(".accepted"), example.accepted);
  const rejected = picker(row.querySelector(".rejected"), example.rejected);
  const read = () => ({ ...example, mention_text: mention.value, sentence: sentence.value, accepted: accepted.codes(), rejected: rejected.codes() });
  examples.add(read);
  row.querySelector(".swap").addEventListener("click", () => {
    const before = read();
    accepted.set(before.rejected);
    rejected.set(before.accepted);
  });
  row.querySelector(".remove").addEventListener("click", () => {
    examples.delete(read);
    if (example.id) removed.push(example.id);
    row.remove();
    byId("add-example").focus();
  });
  byId("examples").append(row);
  return mention;
}

function words(id) {
  const field = byId(id);
  // A word sent through the API may hold a comma, so an untouched list is not split again.
  if (rule && field.value === field.defaultValue) return rule.triggers[id];
  return field.value.split(/[\n,，、､]/).map((word) => word.trim()).filter(Boolean);
}

function draft() {
  return {
    title: byId("title").value,
    body: byId("body").value,
    triggers: {
      words: words("words"),
      nearby: words("nearby"),
      sources: new FormData(form).getAll("source"),
      concepts: triggerConcepts.codes() ?? [],
    },
    examples: [...examples].map((read) => read()),
    removed_examples: removed,
  };
}

const sentences = (errors) => (typeof errors === "string" ? [errors] : Object.values(errors).flatMap(sentences));

/** Send a change, then return to the guideline or say why not. Gives the status of a refusal. */
async function send(url, body, method) {
  byId("save").disabled = byId("conflict").hidden = true;
  let status;
  try {
    const response = await api(url, body, { method });
    if (response.ok) {
      const anchor = response.status === 204 ? "" : `#rule-${(await response.json()).number}`;
      removeEventListener("beforeunload", warnIfUnsaved);
      return location.assign(form.dataset.guideline + anchor);
    }
    status = response.status;
    byId("problem").textContent = sentences(await response.json()).join(" ");
  } catch {
    byId("problem").textContent = form.dataset.failed;
  }
  byId("save").disabled = byId("problem").hidden = false;
  byId("problem").focus();
  return status;
}

async function save(changedIn) {
  if ((await send(form.dataset.save, { ...draft(), changed_in: changedIn }, rule?.number ? "PUT" : "POST")) !== 409) return;
  const { rules } = await (await api(form.dataset.read)).json();
  newerVersion = rules.find(({ number }) => number === rule.number)?.changed_in;
  byId("conflict").hidden = !newerVersion;
}

function warnIfUnsaved(event) {
  if (JSON.stringify(draft()) !== opened) event.preventDefault();
}

rule?.examples.forEach((example) => addExample(example));
const opened = JSON.stringify(draft());

addEventListener("beforeunload", warnIfUnsaved);
form.addEventListener("input", watchReach(() => draft().triggers));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  save(rule?.changed_in);
});
byId("overwrite").addEventListener("click", () => save(newerVersion));
byId("add-example").addEventListener("click", () => addExample().focus());
byId("retire")?.addEventListener("click", ({ target: { dataset } }) => {
  if (confirm(dataset.question)) send(dataset.url, { changed_in: rule.changed_in }, "POST");
});

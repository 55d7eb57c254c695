// Active time per mention. A hidden tab counts nothing, and a pause only its first half minute.
const IDLE_MS = 30_000;

let subject = null;
let since = performance.now();
let counting = !document.hidden;

function tick() {
  const now = performance.now();
  if (subject && counting) subject.activeMs = (subject.activeMs ?? 0) + Math.min(now - since, IDLE_MS);
  since = now;
  counting = !document.hidden;
}

for (const event of ["keydown", "input", "pointerdown", "pointermove", "wheel", "visibilitychange"]) {
  document.addEventListener(event, tick, { capture: true, passive: true });
}

export function timeMention(mention) {
  tick();
  subject = mention;
}

/** The time spent on the mention since its last label. */
export function takeActiveMs(mention) {
  tick();
  const spent = Math.round(mention.activeMs ?? 0);
  mention.activeMs = 0;
  return spent;
}

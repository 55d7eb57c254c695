// The list of rounds sends whatever an earlier visit left in the queue.
import { queue } from "./queue.js";
import { startSending } from "./status.js";

if (queue.pending.some((entry) => !entry.assignment)) {
  // The page counted submitted documents before these arrived.
  queue.addEventListener("change", () => queue.pending.length || location.reload());
}
startSending();

// The small marks on a result: how it ended, whether it was replaced, and how its deliveries stand.
import { element } from "./dom.js";
import { t } from "./words/index.js";

/** @import { Delivery, Result } from "./api.js" */

/** @type {(result: Result) => (HTMLElement | false)[]} A completed result that stands alone has none. */
export const badges = ({ outcome, replaces, replacedBy }) => [
  outcome !== "completed" && element("span", { class: `badge ${outcome}` }, t(`outcome.${outcome}`)),
  Boolean(replacedBy) && element("span", { class: "badge" }, t("replaced")),
  Boolean(replaces && !replacedBy) && element("span", { class: "badge correction" }, t("correction")),
];

/** @type {(delivery: Delivery | undefined) => Delivery["state"] | "retrying" | "awaitsDigest" | "unsent"} */
export function stateOf(delivery) {
  if (delivery?.state !== "pending") return delivery?.state ?? "unsent";
  return delivery.error ? "retrying" : delivery.inDigest ? "awaitsDigest" : "pending";
}

/** @type {(delivery: Delivery) => HTMLElement} The usual state is told by a tick alone, to keep the table narrow. */
export function deliveryBadge(delivery) {
  const state = stateOf(delivery);
  const words = element("span", { class: state === "delivered" && "unseen" }, ` · ${t(state)}`);
  return element("span", { class: `badge ${state}` }, t(delivery.medium), words);
}

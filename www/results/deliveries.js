// How a result's deliveries stand.
import { element } from "./dom.js";
import { count, moment, t } from "./words/index.js";

/** @import { Delivery, Flow, Medium, Result } from "./api.js" */

/** @type {(delivery: Delivery | undefined) => Delivery["state"] | "retrying" | "unsent"} */
const stateOf = (delivery) =>
  delivery?.state === "pending" && delivery.error ? "retrying" : (delivery?.state ?? "unsent");

/** @type {(delivery: Delivery) => HTMLElement} The usual state is told by a tick alone, to keep the table narrow. */
export function deliveryBadge(delivery) {
  const state = stateOf(delivery);
  const words = element("span", { class: state === "delivered" && "unseen" }, ` · ${t(state)}`);
  return element("span", { class: `badge ${state}` }, t(delivery.medium), words);
}

/**
 * Each delivery in full, and each medium that the flow has gained since the result was kept.
 * @param {Flow} flow
 * @param {Result} result
 * @param {(medium: Medium) => void} send
 * @returns {HTMLElement[]}
 */
export function deliveryList(flow, { deliveries }, send) {
  return [...new Set([...flow.media, ...deliveries.map(({ medium }) => medium)])].map((medium) => {
    const delivery = deliveries.find((delivery) => delivery.medium === medium);
    const state = stateOf(delivery);
    const facts = [
      delivery?.attempts && t("attempts", count(delivery.attempts)),
      state === "retrying" && delivery?.dueAt && t("nextAttempt", moment(delivery.dueAt, flow.timeZone)),
    ];
    return element(
      "li",
      {},
      element(
        "div",
        {},
        element("strong", { id: `${medium}-name` }, t(medium)),
        element("span", { class: `badge ${state}` }, t(state)),
        element("p", { class: "hint" }, facts.filter(Boolean).join(" · ")),
        delivery?.error && element("p", { class: "hint", lang: "en" }, delivery.error),
      ),
      flow.media.includes(medium) &&
        element(
          "button",
          { id: `send-${medium}`, "aria-describedby": `${medium}-name`, click: () => send(medium) },
          t(delivery ? "sendAgain" : "send"),
        ),
    );
  });
}

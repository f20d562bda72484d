// How a result's deliveries stand.
import { stateOf } from "./badges.js";
import { element } from "./dom.js";
import { count, moment, t } from "./words/index.js";

/** @import { Flow, Medium, Result } from "./api.js" */

/**
 * Each delivery in full, and each medium that the flow has gained since the result was kept.
 * @param {Flow} flow
 * @param {Result} result
 * @param {((medium: Medium) => void) | false} send
 * @returns {HTMLElement[]}
 */
export function deliveryList(flow, { deliveries }, send) {
  // A confirmation is worded as its result is kept, so it cannot be added later.
  const addable = flow.media.filter((medium) => medium !== "confirmation");
  return [...new Set([...addable, ...deliveries.map(({ medium }) => medium)])].map((medium) => {
    const delivery = deliveries.find((delivery) => delivery.medium === medium);
    const state = stateOf(delivery);
    const facts = [
      delivery?.attempts && t("attempts", count(delivery.attempts)),
      (state === "retrying" || state === "awaitsDigest") &&
        delivery?.dueAt &&
        t("nextAttempt", moment(delivery.dueAt, flow.timeZone)),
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
      send &&
        flow.media.includes(medium) &&
        element(
          "button",
          { id: `send-${medium}`, "aria-describedby": `${medium}-name`, click: () => send(medium) },
          t(delivery ? "sendAgain" : "send"),
        ),
    );
  });
}

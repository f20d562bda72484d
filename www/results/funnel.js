// The totals, and the chart of where visitors stop.
import { element } from "./dom.js";
import { count, share, t } from "./words/index.js";

/** @import { Counts, Flow, Funnel } from "./api.js" */

/** @type {(funnel: Funnel) => HTMLElement[]} */
export function totals({ started, completed, handoffs, incomplete, replies, modelReplies }) {
  /** @type {(name: string, figure: string, note: string) => HTMLElement} */
  const total = (name, figure, note) =>
    element(
      "div",
      { class: "card" },
      element("dt", {}, name),
      element("dd", {}, element("strong", {}, figure), element("span", { class: "hint" }, note)),
    );
  /** @type {(part: number) => string} */
  const ofStarted = (part) => (started ? t("ofStarted", share(part, started)) : "");
  return [
    total(t("started"), count(started), ""),
    total(t("completed"), count(completed), ofStarted(completed)),
    ...(handoffs ? [total(t("outcome.handoff"), count(handoffs), ofStarted(handoffs))] : []),
    ...(incomplete ? [total(t("outcome.incomplete"), count(incomplete), ofStarted(incomplete))] : []),
    total(t("neededModel"), share(modelReplies, replies), replies ? t("ofReplies", count(replies)) : ""),
  ];
}

/** @type {(flow: Flow, funnel: Funnel) => HTMLElement[]} */
export function funnelChart(flow, funnel) {
  const all = [...funnel.fields, ...funnel.steps];
  const most = Math.max(funnel.started, ...all.map(({ reached }) => reached));
  if (!most) return [element("p", { class: "empty" }, t("noVisitors"))];
  const bars = flow.places.flatMap(({ step, field, label }) => {
    const counts = all.find((counts) => counts.step === step && counts.field === field);
    return counts ? [bar(label ?? t("summary"), counts, most)] : [];
  });
  return [
    element(
      "p",
      { class: "legend", "aria-hidden": "true" },
      element("span", { class: "went-on" }, t("wentOn")),
      element("span", { class: "left" }, t("leftHere")),
    ),
    element("ol", {}, bars),
    element("p", { class: "hint" }, t("funnelHint")),
  ];
}

/** @type {(label: string, counts: Counts, most: number) => HTMLElement} */
function bar(label, { reached, left, retried, replies, modelReplies }, most) {
  /** @type {(kind: string, amount: number) => HTMLElement} */
  function part(kind, amount) {
    const made = element("span", { class: kind });
    made.style.width = `${(100 * amount) / most}%`;
    return made;
  }
  return element(
    "li",
    {},
    element(
      "p",
      { class: "name" },
      element("strong", {}, label),
      element("span", {}, t("arrived", count(reached))),
    ),
    element(
      "div",
      { class: "track" },
      part("went-on", Math.max(reached - left, 0)),
      part("left", Math.min(left, reached)),
    ),
    element(
      "p",
      { class: "hint figures" },
      element("span", { class: left > 0 && "warm" }, t("left", count(left))),
      element("span", {}, t("retried", count(retried))),
      replies > 0 && element("span", {}, t("model", share(modelReplies, replies))),
    ),
  );
}

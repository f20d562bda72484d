// The controls that choose which results are shown: days, an outcome and a search.
import { element, select } from "./dom.js";
import { t } from "./words/index.js";

/** @import { View } from "./address.js" */
/** @import { Days, Filter, Flow, Outcome } from "./api.js" */
/** @typedef {(changes: Partial<View>) => void} Change */

const LENGTHS = ["1", "7", "30", "90"];
const TYPING_PAUSE_MS = 300;

/** @type {(length: number, timeZone: string) => Days} The last days, with no end, so that midnight hides nothing. */
function lastDays(length, timeZone) {
  // Sweden writes a date as ISO 8601 does.
  const today = Date.parse(new Date().toLocaleDateString("sv-SE", { timeZone }));
  return { from: new Date(today - (length - 1) * 86_400_000).toISOString().slice(0, 10), to: "" };
}

/** @type {(view: View, flow: Flow) => string} A retired flow's results may all be old. */
const periodOf = ({ period }, flow) =>
  [...LENGTHS, "all", "custom"].includes(period) ? period : flow.isRetired ? "all" : "30";

/** @type {(view: View, flow: Flow) => Filter} */
export function filterOf(view, flow) {
  const period = periodOf(view, flow);
  const { from, to } =
    period === "custom"
      ? view
      : period === "all"
        ? { from: "", to: "" }
        : lastDays(Number(period), flow.timeZone);
  return { from, to, outcome: view.outcome, search: view.search };
}

/** @type {(view: View, flow: Flow, change: Change) => HTMLElement} */
export function periodControls(view, flow, change) {
  const days = filterOf(view, flow);
  const chooseTyped = () => change({ period: "custom", from: from.value, to: to.value });
  /** @type {(value: string) => HTMLInputElement} */
  const dayBox = (value) => element("input", { type: "date", max: "9999-12-31", value, change: chooseTyped });
  const [from, to] = [dayBox(days.from), dayBox(days.to || lastDays(1, flow.timeZone).from)];
  const typed = element(
    "span",
    { class: "period", hidden: view.period !== "custom" },
    element("label", {}, t("from"), from),
    element("label", {}, t("to"), to),
  );
  /** @type {[string, string][]} */
  const usual = LENGTHS.map((length) => [length, length === "1" ? t("today") : t("lastDays", length)]);
  const list = select(
    t("period"),
    [...usual, ["all", t("allTime")], ["custom", t("custom")]],
    periodOf(view, flow),
    (period) => {
      typed.hidden = period !== "custom";
      if (period === "custom") return chooseTyped();
      from.value = filterOf({ ...view, period }, flow).from;
      change({ period, from: "", to: "" });
    },
  );
  return element(
    "div",
    { class: "period" },
    list,
    typed,
    element("span", { class: "hint" }, t("timesIn", flow.timeZone)),
  );
}

/** @type {(view: View, flow: Flow, change: Change) => HTMLElement[]} */
export function listControls(view, flow, change) {
  /** @type {Outcome[]} */
  const outcomes = ["completed", "handoff", "incomplete"];
  if (flow.keepsUnfinished || view.outcome === "unfinished") outcomes.push("unfinished");
  /** @type {[string, string][]} */
  const named = outcomes.map((outcome) => [outcome, t(`outcome.${outcome}`)]);
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let pause;
  /** @type {HTMLInputElement} */
  const box = element("input", {
    type: "search",
    value: view.search,
    maxlength: "200",
    placeholder: t("search"),
    "aria-label": t("search"),
    input() {
      clearTimeout(pause);
      pause = setTimeout(() => box.isConnected && change({ search: box.value.trim() }), TYPING_PAUSE_MS);
    },
  });
  return [
    box,
    select(t("outcome"), [["", t("allResults")], ...named], view.outcome, (outcome) => change({ outcome })),
  ];
}

// The controls for a range of days.
import { element, select } from "./dom.js";
import { t } from "./words/index.js";

/** @import { Days } from "./api.js" */

const LENGTHS = [1, 7, 30, 90];

/** @type {(length: number, timeZone: string) => Days} The last days, with no end, so that midnight hides nothing. */
export function lastDays(length, timeZone) {
  // Sweden writes a date as ISO 8601 does.
  const today = Date.parse(new Date().toLocaleDateString("sv-SE", { timeZone }));
  return { from: new Date(today - (length - 1) * 86_400_000).toISOString().slice(0, 10), to: "" };
}

/**
 * @param {Days} days
 * @param {string} timeZone
 * @param {(days: Days) => void} choose
 * @returns {HTMLElement}
 */
export function periodControls(days, timeZone, choose) {
  const usual = new Map(
    LENGTHS.map((length) => [
      length === 1 ? t("today") : t("lastDays", `${length}`),
      lastDays(length, timeZone),
    ]),
  );
  usual.set(t("allTime"), { from: "", to: "" });
  const [name] = [...usual].find(([, { from, to }]) => days.from === from && days.to === to) ?? [];

  const chooseTyped = () => choose({ from: from.value, to: to.value });
  /** @type {(value: string) => HTMLInputElement} */
  const dayBox = (value) => element("input", { type: "date", max: "9999-12-31", value, change: chooseTyped });
  const [from, to] = [dayBox(days.from), dayBox(days.to || lastDays(1, timeZone).from)];
  const typed = element(
    "span",
    { class: "period", hidden: name !== undefined },
    element("label", {}, t("from"), from),
    element("label", {}, t("to"), to),
  );
  const list = select(
    t("period"),
    [...usual.keys(), t("custom")].map((name) => [name, name]),
    name ?? t("custom"),
    (chosen) => {
      const days = usual.get(chosen);
      typed.hidden = days !== undefined;
      if (!days) return chooseTyped();
      from.value = days.from;
      choose(days);
    },
  );
  return element(
    "div",
    { class: "period" },
    list,
    typed,
    element("span", { class: "hint" }, t("daysIn", timeZone)),
  );
}

// The table of results, with a column for each field.
import { deliveryBadge } from "./deliveries.js";
import { element } from "./dom.js";
import { moment, t } from "./words/index.js";

/** @import { Flow, Place, Result } from "./api.js" */

/**
 * @param {Flow} flow
 * @param {Result[]} results
 * @param {(id: string) => void} open
 * @returns {HTMLElement}
 */
export function resultsTable(flow, results, open) {
  if (!results.length) {
    return element(
      "div",
      { class: "empty" },
      element("strong", {}, t("noResults")),
      element("p", {}, t("noResultsHint")),
    );
  }
  const columns = flow.places.filter(({ field }) => field);
  const isDelivered = results.some(({ deliveries }) => deliveries.length);
  const headings = [
    t("received"),
    ...columns.map(({ label }) => label),
    ...(isDelivered ? [t("delivery")] : []),
  ];
  /** @type {(result: Result) => HTMLElement} */
  const line = (result) =>
    element(
      "tr",
      // The button's clicks arrive here too. Selecting a cell's text opens nothing.
      {
        click: ({ target }) =>
          (target instanceof HTMLButtonElement || getSelection()?.isCollapsed) && open(result.id),
      },
      element(
        "th",
        { scope: "row" },
        element(
          "button",
          { id: `open-${result.id}`, class: "link", "aria-haspopup": "dialog" },
          moment(result.at, flow.timeZone),
        ),
        result.outcome === "handoff" && element("span", { class: "badge handoff" }, t("handoffs")),
        // The last column may be out of sight, and these need the owner's attention.
        result.deliveries.filter(({ error }) => error).map(deliveryBadge),
      ),
      columns.map((column) => cell(column, result)),
      isDelivered && element("td", { class: "states" }, result.deliveries.map(deliveryBadge)),
    );
  return element(
    "table",
    {},
    element(
      "thead",
      {},
      element(
        "tr",
        {},
        headings.map((heading) => element("th", { scope: "col" }, heading)),
      ),
    ),
    element("tbody", {}, results.map(line)),
  );
}

/** @type {(column: Place, result: Result) => HTMLElement} */
function cell(column, { rows, locale }) {
  const own = rows.filter(({ step, field }) => step === column.step && field === column.field);
  if (own.some(({ sensitive }) => sensitive)) return element("td", { class: "hint" }, t("hidden"));
  return element("td", { lang: locale }, own.map(({ display }) => display).join(" · "));
}

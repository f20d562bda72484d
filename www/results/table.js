// The table of results, with a column for each field and each input.
import { badges, deliveryBadge } from "./badges.js";
import { element } from "./dom.js";
import { moment, t, valueText } from "./words/index.js";

/** @import { Flow, Result, Row } from "./api.js" */
/** @typedef {{ heading: string, cell: (result: Result) => HTMLElement }} Column */

/**
 * @param {Flow} flow
 * @param {Result[]} results
 * @param {Set<string>} ticked
 * @param {{ open: (id: string) => void, tick: (ids: string[], isTicked: boolean) => void }} actions
 * @returns {HTMLElement}
 */
export function resultsTable(flow, results, ticked, { open, tick }) {
  const columns = columnsOf(flow, results);
  /** @type {(id: string, label: string, ids: string[]) => HTMLElement} */
  function tickBox(id, label, ids) {
    const checked = ids.every((id) => ticked.has(id));
    const box = element("input", {
      id,
      type: "checkbox",
      checked,
      "aria-label": label,
      change: () => tick(ids, !checked),
    });
    return element(
      "td",
      { class: "tick", click: (event) => event.stopPropagation() },
      element("label", {}, box),
    );
  }
  /** @type {(result: Result) => HTMLElement} */
  function line(result) {
    const time = moment(result.at, flow.timeZone);
    return element(
      "tr",
      // The button's clicks arrive here too. Selecting a cell's text opens nothing.
      {
        class: result.replacedBy && "replaced",
        click: ({ target }) =>
          (target instanceof HTMLButtonElement || getSelection()?.isCollapsed) && open(result.id),
      },
      tickBox(`tick-${result.id}`, t("tick", time), [result.id]),
      element(
        "th",
        { scope: "row" },
        element("button", { id: `open-${result.id}`, class: "link", "aria-haspopup": "dialog" }, time),
        badges(result),
        // The last column may be out of sight, and these need the owner's attention.
        result.deliveries.filter(({ error }) => error).map(deliveryBadge),
      ),
      columns.map(({ cell }) => cell(result)),
    );
  }
  const headings = [t("receivedIn", flow.timeZone), ...columns.map(({ heading }) => heading)];
  return element(
    "table",
    {},
    element(
      "thead",
      {},
      element(
        "tr",
        {},
        tickBox(
          "tick-page",
          t("tickPage"),
          results.map(({ id }) => id),
        ),
        headings.map((heading) => element("th", { scope: "col" }, heading)),
      ),
    ),
    element("tbody", {}, results.map(line)),
  );
}

/** @type {(flow: Flow, results: Result[]) => Column[]} */
function columnsOf(flow, results) {
  const fields = flow.places.filter(({ field }) => field);
  /** @type {(place: { step: string, field?: string }, row: Row) => boolean} */
  const holds = (place, row) => place.step === row.step && place.field === row.field;
  /** @type {(result: Result) => Row[]} The answers to fields that the flow no longer has. */
  const others = ({ rows }) => rows.filter((row) => !fields.some((field) => holds(field, row)));
  /** @type {Column[]} */
  const columns = fields.map((field) => ({
    heading: field.label ?? "",
    cell: (result) =>
      answerCell(
        result,
        result.rows.filter((row) => holds(field, row)),
        ({ pass }) => pass,
      ),
  }));
  if (results.some((result) => others(result).length)) {
    columns.push({
      heading: t("otherAnswers"),
      cell: (result) => answerCell(result, others(result), ({ label }) => label),
    });
  }
  if (results.some(({ remarks }) => remarks.length)) {
    columns.push({
      heading: t("remarks"),
      cell: ({ remarks, locale }) =>
        element("td", { lang: locale, dir: "auto" }, remarks.map(({ text }) => text).join(" · ")),
    });
  }
  for (const name of flow.computed)
    columns.push({ heading: name, cell: (result) => outputCell(result, name) });
  for (const name of flow.inputs) {
    columns.push({
      heading: name,
      cell: ({ inputs }) => element("td", {}, valueText(inputs[name]).slice(0, 200)),
    });
  }
  if (results.some(({ deliveries }) => deliveries.length)) {
    columns.push({
      heading: t("delivery"),
      cell: ({ deliveries }) => element("td", { class: "states" }, deliveries.map(deliveryBadge)),
    });
  }
  return columns;
}

/** @type {(result: Result, rows: Row[], nameOf: (row: Row) => string | number | undefined) => HTMLElement} */
function answerCell({ locale }, rows, nameOf) {
  /** @type {(row: Row) => HTMLElement} */
  const answer = (row) =>
    element(
      "span",
      { class: "answer" },
      nameOf(row) !== undefined && element("span", { class: "hint" }, `${nameOf(row)}: `),
      row.sensitive
        ? element("span", { class: "hint" }, t("hidden"))
        : element("span", { lang: locale, dir: "auto" }, row.display),
    );
  return element("td", {}, rows.map(answer));
}

/** @type {(result: Result, name: string) => HTMLElement} */
function outputCell({ output, rows }, name) {
  const text = valueText(output[name]);
  const isSensitive = rows.some(({ sensitive, value }) => sensitive && text.includes(valueText(value)));
  return isSensitive ? element("td", { class: "hint" }, t("hidden")) : element("td", {}, text.slice(0, 200));
}

// The card with one page of results, the ticks on them, and the way to other pages.
import { offerBulkDeletion } from "./deletion.js";
import { element, fill } from "./dom.js";
import { resultsTable } from "./table.js";
import { t } from "./words/index.js";

/** @import { Filter, Flow, Page, Query } from "./api.js" */

/**
 * @typedef {object} Actions
 * @property {(id: string) => void} open
 * @property {(flow: Flow, query: Query) => unknown} erase
 * @property {() => void} reload
 */

export class ResultList {
  controls = element("div", { class: "filters", role: "search" });
  table = element("div", { class: "scroller", tabindex: "0", role: "group", "aria-label": t("results") });
  #bulk = element("div", { class: "actions bulk" });
  #pages = element("div", { class: "pages" });
  card = element(
    "section",
    { class: "card results" },
    element("div", { class: "heading" }, element("h2", {}, t("results")), this.controls),
    this.table,
    this.#pages,
    this.#bulk,
  );
  #actions;
  /** @type {string[]} The cursors that led to the page that is shown. */
  #cursors = [];
  /** @type {Set<string>} */
  #ticked = new Set();
  /** @type {{ flow: Flow, filter: Filter, page: Page } | undefined} */
  #shown;
  /** When the newest result that the reader has seen was kept. Deleting all spares those that came after it. */
  #newestSeen = "";

  /** @param {Actions} actions */
  constructor(actions) {
    this.#actions = actions;
  }

  get cursor() {
    return this.#cursors.at(-1) ?? "";
  }

  /** New results would push the ticked ones off the page. */
  get isInUse() {
    return this.#ticked.size > 0;
  }

  /** Shows nothing, until the first page of another flow or filter has come. */
  clear() {
    this.#cursors = [];
    this.#shown = undefined;
    this.untick();
    fill(this.table);
    fill(this.#pages);
  }

  untick() {
    this.#ticked.clear();
    fill(this.#bulk);
  }

  /** @type {(flow: Flow, filter: Filter, page: Page) => void} */
  show(flow, filter, page) {
    const cursors = this.#cursors;
    // The last result of a later page has been deleted.
    if (!page.results.length && cursors.length) return this.#turnTo(cursors.slice(0, -1));
    if (!cursors.length) this.#newestSeen = page.results[0]?.at ?? "";
    this.#shown = { flow, filter, page };
    this.#paintTable();
    /** @type {(name: "newer" | "older", to: string[] | false) => HTMLElement} */
    const button = (name, to) =>
      element(
        "button",
        // With the cursor in it, a button that leads elsewhere is another button, and `fill` replaces it.
        { id: name, value: `${to}`, "aria-disabled": !to && "true", click: () => to && this.#turnTo(to) },
        t(name),
      );
    const buttons = [
      button("newer", cursors.length > 0 && cursors.slice(0, -1)),
      button("older", page.next !== undefined && [...cursors, page.next]),
    ];
    fill(
      this.#pages,
      (page.next || cursors.length > 0) && element("nav", { "aria-label": t("pages") }, buttons),
    );
  }

  #paintTable() {
    if (!this.#shown) return;
    const { flow, filter, page } = this.#shown;
    const empty = element(
      "div",
      { class: "empty" },
      element("strong", {}, t(filter.search || filter.outcome ? "noMatches" : "noResults")),
      !filter.search && !filter.outcome && element("p", {}, t("noResultsHint")),
    );
    const actions = { open: this.#actions.open, tick: this.#tick };
    fill(this.table, page.results.length ? resultsTable(flow, page.results, this.#ticked, actions) : empty);
  }

  /** @type {(ids: string[], isTicked: boolean) => void} */
  #tick = (ids, isTicked) => {
    if (!this.#shown) return;
    const { flow, filter, page } = this.#shown;
    for (const id of ids) isTicked ? this.#ticked.add(id) : this.#ticked.delete(id);
    this.#paintTable();
    const hasMore = page.results.every(({ id }) => this.#ticked.has(id)) && Boolean(page.next || this.cursor);
    const all = { ...filter, until: this.#newestSeen };
    offerBulkDeletion(
      this.#bulk,
      [...this.#ticked],
      (ticked) => this.#actions.erase(flow, { ids: ticked.join() }),
      hasMore && (() => this.#actions.erase(flow, all)),
    );
  };

  /** @type {(cursors: string[]) => void} */
  #turnTo(cursors) {
    this.#cursors = cursors;
    this.untick();
    this.#actions.reload();
  }
}

// One flow's totals, results and funnel, kept up to date.
import { explain, RequestError } from "./api.js";
import { Detail } from "./detail.js";
import { element, fill, select } from "./dom.js";
import { funnelChart, totals } from "./funnel.js";
import { lastDays, periodControls } from "./period.js";
import { recall, remember } from "./storage.js";
import { resultsTable } from "./table.js";
import { language, t } from "./words/index.js";

/** @import { Api, Days, Flow, Page } from "./api.js" */

const REFRESH_MS = 4000;

export class Overview {
  flowChoice = element("div", { class: "flow" });
  /** @type {Days | undefined} */
  days;
  #api;
  #onRefusedKey;
  /** @type {Flow | undefined} */
  #flow;
  #flowId = recall("flow");
  /** @type {string[]} The cursors that led to the page that is shown. */
  #cursors = [];
  /** Counts the loads, so that a slow one cannot paint over a later one. */
  #loads = 0;
  /** @type {Detail | undefined} */
  #detail;
  #timer = setInterval(() => document.hidden || this.#loading || this.#load(), REFRESH_MS);
  #loading = false;

  #tools = element("div", { class: "tools" });
  #alert = element("p", { class: "alert", role: "alert" });
  #status = element("p", { class: "unseen", role: "status" });
  #totals = element("dl", { class: "totals" });
  #table = element("div", { class: "scroller", tabindex: "0", role: "group", "aria-label": t("results") });
  #pages = element("div", { class: "pages" });
  #chart = element("div", {});
  main = element(
    "main",
    { class: "overview" },
    this.#tools,
    this.#alert,
    this.#status,
    this.#totals,
    element("section", { class: "card results" }, element("h2", {}, t("results")), this.#table, this.#pages),
    element("section", { class: "card funnel" }, element("h2", {}, t("funnel")), this.#chart),
  );

  /**
   * @param {Api} api
   * @param {() => void} onRefusedKey
   * @param {Days} [days]
   */
  constructor(api, onRefusedKey, days) {
    this.#api = api;
    this.#onRefusedKey = onRefusedKey;
    this.days = days;
    this.#load();
  }

  stop() {
    clearInterval(this.#timer);
    this.#loads++;
  }

  async #load() {
    const load = ++this.#loads;
    this.#loading = true;
    try {
      const flows = await this.#api.flows(language);
      if (load !== this.#loads) return;
      const flow = this.#choose(flows);
      const { days } = this;
      if (!flow || !days) return;
      if (days.to && days.from > days.to) return fill(this.#alert, t("daysReversed"));
      const [page, funnel] = await Promise.all([
        this.#api.page(flow, days, this.#cursors.at(-1)),
        this.#api.funnel(flow, days),
      ]);
      if (load !== this.#loads) return;
      fill(this.#alert);
      fill(this.#totals, totals(funnel));
      fill(this.#chart, funnelChart(flow, funnel));
      this.#paintPage(flow, page);
      await this.#detail?.refresh();
    } catch (error) {
      if (load === this.#loads) this.#report(error);
    } finally {
      if (load === this.#loads) this.#loading = false;
    }
  }

  /**
   * The flow to show. Until the reader picks one, it is the first to be seen with the latest result.
   * @param {Flow[]} flows
   * @returns {Flow | undefined}
   */
  #choose(flows) {
    const [latest] = flows.toSorted((a, b) => (b.latestAt ?? "").localeCompare(a.latestAt ?? ""));
    const flow = flows.find(({ id }) => id === this.#flowId) ?? latest;
    if (flow?.latestAt) this.#flowId = flow.id;
    if (flow && flow.id !== this.#flow?.id) this.#paintControls(flow, flows);
    this.#flow = flow;
    return flow;
  }

  /** @type {(flow: Flow, flows: Flow[]) => void} */
  #paintControls(flow, flows) {
    const timeZone = flow.timeZone ?? "UTC";
    this.days ??= lastDays(30, timeZone);
    const list = select(
      t("flow"),
      flows.map(({ id, name }) => [id, name ?? id]),
      flow.id,
      (id) => {
        this.#flowId = id;
        remember("flow", id);
        this.#turnTo([]);
      },
    );
    list.id = "flow";
    fill(this.flowChoice, list);
    this.#tools.replaceChildren(
      periodControls(this.days, timeZone, (days) => {
        this.days = days;
        this.#turnTo([]);
      }),
      element("button", { class: "primary", click: () => this.#export(flow) }, t("export")),
    );
  }

  /** @type {(flow: Flow, page: Page) => void} */
  #paintPage(flow, { results, next }) {
    const cursors = this.#cursors;
    // The last result of a later page has been deleted.
    if (!results.length && cursors.length) return this.#turnTo(cursors.slice(0, -1));
    fill(
      this.#table,
      resultsTable(flow, results, (id) => this.#open(flow, id)),
    );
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
      button("older", next !== undefined && [...cursors, next]),
    ];
    fill(this.#pages, (next || cursors.length > 0) && element("nav", { "aria-label": t("pages") }, buttons));
  }

  /** @type {(cursors: string[]) => void} */
  #turnTo(cursors) {
    this.#cursors = cursors;
    this.#load();
  }

  /** @type {(flow: Flow, id: string) => Promise<void>} */
  async #open(flow, id) {
    try {
      const result = await this.#api.result(flow, id);
      if (this.#detail) return;
      fill(this.#status);
      this.#detail = new Detail(this.#api, flow, result, (wasDeleted) => {
        this.#detail = undefined;
        if (wasDeleted) fill(this.#status, t("deleted"));
        ((!wasDeleted && document.getElementById(`open-${id}`)) || this.#table).focus();
        this.#load();
      });
    } catch (error) {
      this.#report(error);
    }
  }

  /** @type {(flow: Flow) => Promise<void>} */
  async #export(flow) {
    try {
      const file = await this.#api.csv(flow, this.days ?? { from: "", to: "" }, language);
      const href = URL.createObjectURL(file);
      element("a", { href, download: `${flow.id}-results.csv` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      this.#report(error);
    }
  }

  /** @type {(error: unknown) => void} */
  #report(error) {
    if (error instanceof RequestError && error.status === 401) this.#onRefusedKey();
    else fill(this.#alert, explain(error));
  }
}

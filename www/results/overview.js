// One flow's totals, results and funnel, as the address asks for them, kept up to date.
import { changeView, currentView, enterResult, leaveResult } from "./address.js";
import { explain, isUnauthorized } from "./api.js";
import { Detail } from "./detail.js";
import { element, fill, select } from "./dom.js";
import { filterOf, listControls, periodControls } from "./filters.js";
import { funnelChart, totals } from "./funnel.js";
import { ResultList } from "./list.js";
import { ratingCards } from "./ratings.js";
import { exportControls, webhookSecret } from "./tools.js";
import { count, language, t } from "./words/index.js";

/** @import { View } from "./address.js" */
/** @import { Api, Flow, Query } from "./api.js" */

const REFRESH_MS = 4000;

export class Overview {
  flowChoice = element("div", { class: "flow" });
  #api;
  #onSignedOut;
  /** @type {Flow[]} */
  #flows = [];
  #isOwner = false;
  /** @type {Flow | undefined} The flow that the controls and the figures are for. */
  #flow;
  /** The flow and the filter that are shown. */
  #shownKey = "";
  /** Counts the loads, so that a slow one cannot paint over a later one. */
  #loads = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {Detail | undefined} */
  #detail;

  #list = new ResultList({
    open: (id) => this.#open(id),
    erase: (flow, query) => this.#erase(flow, query),
    reload: () => this.#load(),
  });
  #tools = element("div", { class: "tools" });
  #alert = element("p", { class: "alert", role: "alert" });
  #status = element("p", { class: "unseen", role: "status" });
  #totals = element("dl", { class: "totals" });
  #chart = element("div", {});
  #ratings = element("div", { class: "ratings" });
  #secret = element("div", {});
  main = element(
    "main",
    { class: "overview" },
    this.#tools,
    this.#alert,
    this.#status,
    this.#totals,
    this.#list.card,
    element(
      "section",
      { class: "side" },
      this.#ratings,
      element("div", { class: "card funnel" }, element("h2", {}, t("funnel")), this.#chart),
      this.#secret,
    ),
  );

  /**
   * @param {Api} api
   * @param {() => void} onSignedOut
   */
  constructor(api, onSignedOut) {
    this.#api = api;
    this.#onSignedOut = onSignedOut;
    this.#load().then(() => this.#followResult());
  }

  stop() {
    clearTimeout(this.#timer);
    this.#loads++;
  }

  /** Shows what the address asks for, after Back, Forward or a link. */
  async followAddress() {
    if (keyOf(currentView()) !== this.#shownKey) {
      this.#flow = undefined;
      await this.#load();
    }
    this.#followResult();
  }

  /** @type {(changes: Partial<View>) => void} */
  #change = (changes) => {
    changeView(changes);
    this.#load();
  };

  async #load() {
    this.stop();
    const [load, began] = [this.#loads, performance.now()];
    try {
      // First with the flows that are known, so that a server out of reach leaves no rows under another's name.
      this.#adopt();
      const { flows, isOwner } = await this.#api.flows(language);
      if (load !== this.#loads) return;
      [this.#flows, this.#isOwner] = [flows, isOwner];
      const flow = this.#adopt();
      if (!flow) return fill(this.#list.table, element("p", { class: "empty" }, t("noFlows")));
      const filter = filterOf(currentView(), flow);
      if (filter.to && filter.from > filter.to) return fill(this.#alert, t("daysReversed"));
      const [page, funnel, ratings] = await Promise.all([
        this.#api.page(flow, { ...filter, cursor: this.#list.cursor, locale: language }),
        this.#api.funnel(flow, filter),
        this.#api.ratings(flow, filter),
      ]);
      if (load !== this.#loads) return;
      fill(this.#alert);
      fill(this.#totals, totals(funnel));
      fill(this.#chart, funnelChart(flow, funnel));
      fill(this.#ratings, ratingCards(flow, ratings));
      if (!this.#list.isInUse) this.#list.show(flow, filter, page);
      await this.#detail?.refresh();
    } catch (error) {
      if (load === this.#loads) this.#report(error);
    } finally {
      // A search through many results takes a while, and is repeated less often.
      if (load === this.#loads) this.#refreshIn(Math.max(REFRESH_MS, 5 * (performance.now() - began)));
    }
  }

  /** @type {(milliseconds: number) => void} */
  #refreshIn(milliseconds) {
    this.#timer = setTimeout(
      () => (document.hidden ? this.#refreshIn(REFRESH_MS) : this.#load()),
      milliseconds,
    );
  }

  /**
   * Takes the flow that the address names, or else the one with the latest result, and clears what was for another.
   * @returns {Flow | undefined}
   */
  #adopt() {
    const [latest] = this.#flows.toSorted((a, b) => (b.latestAt ?? "").localeCompare(a.latestAt ?? ""));
    const flow = this.#flows.find(({ id }) => id === currentView().flow) ?? latest;
    if (!flow) return undefined;
    if (flow.latestAt && flow.id !== currentView().flow) changeView({ flow: flow.id });
    const key = keyOf(currentView());
    const isOtherFlow = flow.id !== this.#flow?.id;
    if (isOtherFlow || key !== this.#shownKey) this.#list.clear();
    if (isOtherFlow || daysIn(key) !== daysIn(this.#shownKey))
      for (const part of [this.#totals, this.#chart, this.#ratings]) fill(part);
    if (settingsOf(flow) !== settingsOf(this.#flow)) this.#paintControls(flow);
    [this.#flow, this.#shownKey] = [flow, key];
    /** @type {[string, string][]} */
    const names = this.#flows.map(({ id, name = id, isRetired }) => [
      id,
      isRetired ? t("retired", name) : name,
    ]);
    const list = select(t("flow"), names, flow.id, (id) => this.#change({ flow: id }));
    list.id = "flow";
    fill(this.flowChoice, list);
    return flow;
  }

  /** @type {(flow: Flow) => void} */
  #paintControls(flow) {
    const view = currentView();
    this.#tools.replaceChildren(
      periodControls(view, flow, this.#change),
      exportControls(this.#api, flow, () => filterOf(currentView(), flow), this.#report),
    );
    this.#list.controls.replaceChildren(...listControls(view, flow, this.#change));
    const showsSecret = this.#isOwner && flow.hasServerMadeSecret;
    this.#secret.replaceChildren(showsSecret ? webhookSecret(this.#api, flow, this.#report) : "");
  }

  /** @type {(id: string) => void} */
  #open = (id) => {
    enterResult(id);
    this.#followResult();
  };

  /** Opens the result that the address names, in place of the one that is open. */
  async #followResult() {
    const [flow, id] = [this.#flow, currentView().result];
    if (!id) return this.#detail?.close();
    if (!flow || id === this.#detail?.id) return;
    try {
      const result = await this.#api.result(flow, id, language);
      if (currentView().result !== id || id === this.#detail?.id || !this.main.isConnected) return;
      fill(this.#status);
      this.#detail?.remove();
      this.#detail = new Detail(this.#api, flow, result, {
        maySend: this.#isOwner,
        open: this.#open,
        onClose: (wasDeleted) => {
          this.#detail = undefined;
          leaveResult();
          if (wasDeleted) fill(this.#status, t("deleted", count(1)));
          if (wasDeleted) this.#list.untick();
          ((!wasDeleted && document.getElementById(`open-${id}`)) || this.#list.table).focus();
          this.#load();
        },
      });
    } catch (error) {
      if (this.#detail) changeView({ result: this.#detail.id });
      else leaveResult();
      this.#report(error);
    }
  }

  /** @type {(flow: Flow, query: Query) => Promise<void>} */
  async #erase(flow, query) {
    try {
      fill(this.#status, t("deleted", count(await this.#api.erase(flow, query))));
      this.#list.untick();
      this.#list.table.focus();
      await this.#load();
    } catch (error) {
      this.#report(error);
    }
  }

  /** @type {(error: unknown) => void} */
  #report = (error) => (isUnauthorized(error) ? this.#onSignedOut() : fill(this.#alert, explain(error)));
}

/** @type {(view: View) => string} The first line has what the totals depend on. */
const keyOf = ({ flow, period, from, to, outcome, search }) =>
  `${[period, from, to]}\n${[flow, outcome, search]}`;

/** @type {(key: string) => string | undefined} */
const daysIn = (key) => key.split("\n")[0];

/** @type {(flow: Flow | undefined) => string} All that the controls depend on. */
const settingsOf = (flow) => JSON.stringify({ ...flow, latestAt: undefined });

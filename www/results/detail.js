// One result in full, in a dialog.

import { explain } from "./api.js";
import { badges } from "./badges.js";
import { offerDeletion } from "./deletion.js";
import { deliveryList } from "./deliveries.js";
import { element, fill } from "./dom.js";
import { fileList, filesIn } from "./files.js";
import { language, moment, nameOfLanguage, t, valueText } from "./words/index.js";

/** @import { Api, Flow, Medium, Result, Row } from "./api.js" */

/**
 * @typedef {object} Host
 * @property {boolean} maySend Whether the reader may have a result delivered again.
 * @property {(id: string) => void} open Shows another result.
 * @property {(wasDeleted: boolean) => void} onClose
 */

export class Detail {
  id;
  #api;
  #flow;
  #host;
  #wasDeleted = false;
  #deliveries = element("ul", { class: "deliveries", "aria-live": "polite" });
  #alert = element("p", { class: "alert", role: "alert" });
  #dialog = element("dialog", { "aria-labelledby": "detail-title" });

  /**
   * Opens the dialog.
   * @param {Api} api
   * @param {Flow} flow
   * @param {Result} result
   * @param {Host} host
   */
  constructor(api, flow, result, host) {
    this.#api = api;
    this.#flow = flow;
    this.#host = host;
    this.id = result.id;
    const dialog = this.#dialog;
    const actions = element("div", { class: "actions" });
    const inputs = Object.entries(result.inputs).filter(([, value]) => value !== null);
    const isDelivered = result.outcome !== "unfinished" && flow.media.length + result.deliveries.length > 0;
    fill(
      dialog,
      element(
        "div",
        { class: "title" },
        element(
          "h2",
          { id: "detail-title" },
          moment(result.at, flow.timeZone),
          element("span", { class: "hint" }, ` ${flow.timeZone}`),
        ),
        element("button", { click: () => dialog.close() }, t("close")),
      ),
      element(
        "div",
        { class: "content", tabindex: "0", role: "group", "aria-labelledby": "detail-title" },
        standing(result, host.open),
        result.rows.length > 0 &&
          section(
            t("answers"),
            answers(result, (id) => api.file(flow, id)),
          ),
        result.remarks.length > 0 && section(t("remarks"), remarks(result)),
        inputs.length > 0 && section(t("inputs"), pairs(inputs)),
        result.transcript && section(t("conversation"), transcript(result)),
        isDelivered && section(t("delivery"), this.#deliveries),
        result.source && section(t("source"), source(result.source)),
        facts(result),
      ),
      this.#alert,
      actions,
    );
    this.#paintDeliveries(result);
    offerDeletion(actions, "deletion", [
      { label: t("delete"), question: t("deleteQuestion"), erase: () => this.#erase() },
    ]);
    dialog.addEventListener("close", () => {
      dialog.remove();
      host.onClose(this.#wasDeleted);
    });
    document.body.append(dialog);
    dialog.showModal();
  }

  close() {
    this.#dialog.close();
  }

  /** Makes way for another result, with no call of `onClose`. */
  remove() {
    this.#dialog.remove();
  }

  /** Brings the deliveries up to date. */
  refresh() {
    return this.#attempt(async () =>
      this.#paintDeliveries(await this.#api.result(this.#flow, this.id, language)),
    );
  }

  /** @type {(result: Result) => void} */
  #paintDeliveries(result) {
    fill(
      this.#deliveries,
      deliveryList(this.#flow, result, this.#host.maySend && ((medium) => this.#send(medium))),
    );
  }

  /** @type {(medium: Medium) => Promise<void>} */
  #send(medium) {
    return this.#attempt(async () => {
      await this.#api.sendAgain(this.#flow, this.id, medium);
      await this.refresh();
    });
  }

  #erase() {
    return this.#attempt(async () => {
      await this.#api.erase(this.#flow, { ids: this.id });
      this.#wasDeleted = true;
      this.close();
    });
  }

  /** @type {(request: () => Promise<void>) => Promise<void>} */
  async #attempt(request) {
    try {
      await request();
      fill(this.#alert);
    } catch (error) {
      fill(this.#alert, explain(error));
    }
  }
}

/** @type {(heading: string, content: HTMLElement) => HTMLElement} */
const section = (heading, content) => element("section", {}, element("h3", {}, heading), content);

/** @type {(result: Result, open: (id: string) => void) => HTMLElement | false} Its marks, and its other versions. */
function standing(result, open) {
  /** @type {(id: string | undefined, label: string) => HTMLElement | false} */
  const link = (id, label) =>
    id !== undefined && element("button", { class: "link", click: () => open(id) }, label);
  const parts = [
    ...badges(result),
    link(result.replacedBy, t("showNewer")),
    link(result.replaces, t("showEarlier")),
  ];
  return parts.some(Boolean) && element("p", { class: "standing" }, parts);
}

/** @type {(entries: [string, unknown][]) => HTMLElement} */
const pairs = (entries) =>
  element(
    "dl",
    { class: "pairs" },
    entries.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, valueText(value))]),
  );

/** @type {(parts: Record<string, string>) => HTMLElement} Anyone can post an address, so none is a link. */
const source = (parts) =>
  pairs(
    Object.entries(parts).map(([key, text]) => [key === "page" || key === "referrer" ? t(key) : key, text]),
  );

/** @type {(result: Result) => HTMLElement} */
const remarks = ({ remarks, locale }) =>
  element(
    "ul",
    { class: "remarks", lang: locale },
    remarks.map(({ text }) => element("li", { dir: "auto" }, text)),
  );

/** @type {(result: Result, loadFile: (id: string) => Promise<Blob>) => HTMLElement} */
const answers = ({ rows, locale }, loadFile) =>
  element(
    "dl",
    { class: "pairs" },
    rows.flatMap((row) => [
      element("dt", {}, row.label),
      row.sensitive
        ? hiddenAnswer(row)
        : element(
            "dd",
            { lang: locale, dir: "auto" },
            filesIn(row.value).length ? fileList(filesIn(row.value), loadFile) : row.display,
          ),
    ]),
  );

/** @type {(row: Row) => HTMLElement} A sensitive value is shown only on request, for whoever shares a screen. */
function hiddenAnswer({ display }) {
  const text = element("span", {}, t("hidden"));
  let isShown = false;
  function toggle() {
    isShown = !isShown;
    fill(text, isShown ? display : t("hidden"));
    fill(button, t(isShown ? "hide" : "show"));
  }
  const button = element("button", { class: "link", click: toggle }, t("show"));
  return element("dd", { class: "sensitive" }, text, button);
}

/** @type {(result: Result) => HTMLElement} */
const transcript = ({ transcript = [], locale }) =>
  element(
    "ol",
    { class: "transcript" },
    transcript.map(({ role, text }) =>
      element(
        "li",
        { class: role },
        element("span", { class: "unseen" }, t(role)),
        element("p", { lang: locale, dir: "auto" }, text),
      ),
    ),
  );

/** @type {(result: Result) => HTMLElement} */
const facts = ({ id, locale, timeZone, output }) =>
  element(
    "dl",
    { class: "pairs facts" },
    element("dt", {}, t("language")),
    element("dd", {}, nameOfLanguage(locale)),
    timeZone !== undefined && [element("dt", {}, t("timeZone")), element("dd", {}, timeZone)],
    element("dt", {}, t("id")),
    element("dd", {}, element("code", {}, id)),
    element("dt", {}, t("output")),
    element(
      "dd",
      {},
      element(
        "details",
        {},
        element("summary", {}, "JSON"),
        element("pre", {}, JSON.stringify(output, null, 2)),
      ),
    ),
  );

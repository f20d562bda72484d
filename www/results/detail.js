// One result in full, in a dialog.

import { explain } from "./api.js";
import { deliveryList } from "./deliveries.js";
import { element, fill } from "./dom.js";
import { moment, nameOfLanguage, t } from "./words/index.js";

/** @import { Api, Flow, Medium, Result, Row } from "./api.js" */

export class Detail {
  #api;
  #flow;
  #id;
  #wasDeleted = false;
  #deliveries = element("ul", { class: "deliveries", "aria-live": "polite" });
  #alert = element("p", { class: "alert", role: "alert" });
  #actions = element("div", { class: "actions" });
  #dialog = element("dialog", { "aria-labelledby": "detail-title" });

  /**
   * Opens the dialog.
   * @param {Api} api
   * @param {Flow} flow
   * @param {Result} result
   * @param {(wasDeleted: boolean) => void} onClose
   */
  constructor(api, flow, result, onClose) {
    this.#api = api;
    this.#flow = flow;
    this.#id = result.id;
    const dialog = this.#dialog;
    fill(
      dialog,
      element(
        "div",
        { class: "title" },
        element("h2", { id: "detail-title" }, moment(result.at, flow.timeZone)),
        result.outcome === "handoff" && element("span", { class: "badge handoff" }, t("handoffs")),
        element("button", { click: () => dialog.close() }, t("close")),
      ),
      element(
        "div",
        { class: "content", tabindex: "0", role: "group", "aria-labelledby": "detail-title" },
        result.rows.length > 0 && section(t("answers"), answers(result)),
        result.transcript && section(t("conversation"), transcript(result)),
        flow.media.length + result.deliveries.length > 0 && section(t("delivery"), this.#deliveries),
        facts(result),
      ),
      this.#alert,
      this.#actions,
    );
    this.#paintDeliveries(result);
    this.#offerDeletion();
    dialog.addEventListener("close", () => {
      dialog.remove();
      onClose(this.#wasDeleted);
    });
    document.body.append(dialog);
    dialog.showModal();
  }

  /** Brings the deliveries up to date. */
  refresh() {
    return this.#attempt(async () => this.#paintDeliveries(await this.#api.result(this.#flow, this.#id)));
  }

  /** @type {(result: Result) => void} */
  #paintDeliveries(result) {
    fill(
      this.#deliveries,
      deliveryList(this.#flow, result, (medium) => this.#send(medium)),
    );
  }

  /** @type {(medium: Medium) => Promise<void>} */
  #send(medium) {
    return this.#attempt(async () => {
      await this.#api.sendAgain(this.#flow, this.#id, medium);
      await this.refresh();
    });
  }

  /** The buttons that delete and cancel share an id, so that the focus goes from one to the other. */
  #offerDeletion() {
    const erase = () =>
      this.#attempt(async () => {
        await this.#api.erase(this.#flow, this.#id);
        this.#wasDeleted = true;
        this.#dialog.close();
      });
    const confirm = () =>
      fill(
        this.#actions,
        element("p", { id: "delete-question" }, t("deleteQuestion")),
        element(
          "button",
          { class: "danger", "aria-describedby": "delete-question", click: erase },
          t("delete"),
        ),
        element(
          "button",
          { id: "deletion", "aria-describedby": "delete-question", click: () => this.#offerDeletion() },
          t("cancel"),
        ),
      );
    fill(this.#actions, element("button", { id: "deletion", class: "bad", click: confirm }, t("delete")));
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

/** @type {(result: Result) => HTMLElement} */
const answers = ({ rows, locale }) =>
  element(
    "dl",
    { class: "pairs" },
    rows.flatMap((row) => [
      element("dt", { lang: locale }, row.label),
      row.sensitive ? hiddenAnswer(row) : element("dd", { lang: locale }, row.display),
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
        element("p", { lang: locale }, text),
      ),
    ),
  );

/** @type {(result: Result) => HTMLElement} */
const facts = ({ id, locale, output }) =>
  element(
    "dl",
    { class: "pairs facts" },
    element("dt", {}, t("language")),
    element("dd", {}, nameOfLanguage(locale)),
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

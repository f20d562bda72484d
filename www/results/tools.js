// The buttons beside the period: the export, and the secret of a webhook.
import { element, fill } from "./dom.js";
import { language, t } from "./words/index.js";

/** @import { Api, Filter, Flow } from "./api.js" */

/**
 * @param {Api} api
 * @param {Flow} flow
 * @param {() => Filter} filter
 * @param {(error: unknown) => void} report
 * @returns {HTMLElement}
 */
export function exportControls(api, flow, filter, report) {
  const inClear = element("input", { type: "checkbox" });
  async function download() {
    const file = await api.csv(flow, {
      ...filter(),
      locale: language,
      includeSensitive: `${inClear.checked}`,
    });
    const href = URL.createObjectURL(file);
    element("a", { href, download: `${flow.id}-results.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  return element(
    "div",
    { class: "export" },
    flow.places.some(({ sensitive }) => sensitive) && element("label", {}, inClear, t("withSensitive")),
    element("button", { class: "primary", click: () => download().catch(report) }, t("export")),
  );
}

/** @type {(api: Api, flow: Flow, report: (error: unknown) => void) => HTMLElement} It is fetched only on request. */
export function webhookSecret(api, flow, report) {
  const secret = element("code", {});
  const toggle = () => api.webhookSecret(flow).then((text) => fill(secret, text), report);
  return element(
    "details",
    { class: "card secret", toggle },
    element("summary", {}, t("webhookSecret")),
    element("p", { class: "hint" }, t("webhookSecretHint")),
    secret,
  );
}

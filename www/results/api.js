// The server's routes, called with the API key. The server embeds this folder as it is, so it has no build step.
import { t } from "./words/index.js";

/**
 * @typedef {"webhook" | "email"} Medium
 * @typedef {{ step: string, field?: string, label?: string }} Place A field; or a summary, a review or an agent.
 * @typedef {{ id: string, name?: string, timeZone?: string, places: Place[], media: Medium[], latestAt?: string }} Flow
 * @typedef {{ step: string, field: string, label: string, display: string, sensitive?: boolean }} Row
 * @typedef {{ medium: Medium, state: "pending" | "delivered" | "failed", attempts: number, dueAt?: string, error?: string }} Delivery
 * @typedef {object} Result
 * @property {string} id
 * @property {string} at
 * @property {string} locale
 * @property {"completed" | "handoff"} outcome
 * @property {Row[]} rows
 * @property {Record<string, unknown>} output
 * @property {{ role: "user" | "assistant", text: string }[]} [transcript]
 * @property {Delivery[]} deliveries
 * @typedef {{ results: Result[], next?: string }} Page
 * @typedef {{ step: string, field?: string, reached: number, left: number, retried: number, replies: number, modelReplies: number }} Counts
 * @typedef {{ started: number, completed: number, handoffs: number, replies: number, modelReplies: number, fields: Counts[], steps: Counts[] }} Funnel
 * @typedef {{ from: string, to: string }} Days An empty end is open.
 */

/** A request that was not served. */
export class RequestError extends Error {
  /**
   * @param {number} status Zero if the server was not reached.
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export class Api {
  #key;

  /** @param {string} key */
  constructor(key) {
    this.#key = key;
  }

  /** @type {(locale: string) => Promise<Flow[]>} */
  flows = async (locale) => (await (await this.#request("GET", ["results"], { locale })).json()).flows;

  /** @type {(flow: Flow, days: Days, cursor: string | undefined) => Promise<Page>} */
  page = async (flow, days, cursor = "") =>
    (await this.#request("GET", ["flows", flow.id, "results"], { ...days, cursor, limit: "25" })).json();

  /** @type {(flow: Flow, days: Days) => Promise<Funnel>} */
  funnel = async (flow, days) => (await this.#request("GET", ["flows", flow.id, "funnel"], days)).json();

  /** @type {(flow: Flow, days: Days, locale: string) => Promise<Blob>} */
  csv = async (flow, days, locale) =>
    (await this.#request("GET", ["flows", flow.id, "results"], { ...days, locale, format: "csv" })).blob();

  /** @type {(flow: Flow, id: string) => Promise<Result>} */
  result = async (flow, id) => (await this.#request("GET", ["flows", flow.id, "results", id])).json();

  /** @type {(flow: Flow, id: string) => Promise<unknown>} */
  erase = (flow, id) => this.#request("DELETE", ["flows", flow.id, "results", id]);

  /** @type {(flow: Flow, id: string, medium: Medium) => Promise<unknown>} */
  sendAgain = (flow, id, medium) =>
    this.#request("POST", ["flows", flow.id, "results", id, "deliveries", medium]);

  /**
   * @param {string} method
   * @param {string[]} path
   * @param {Record<string, string>} [query]
   * @returns {Promise<Response>}
   */
  async #request(method, path, query = {}) {
    // No header can hold such a key, and `fetch` would report it as it does a lost connection.
    if (/[^ -~]/.test(this.#key)) throw new RequestError(401, "");
    const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
    // Relative, for a server behind a proxy that gives it a path.
    const url = `../v1/${path.map(encodeURIComponent).join("/")}?${given}`;
    const response = await fetch(url, { method, headers: { authorization: `Bearer ${this.#key}` } }).catch(
      () => {
        throw new RequestError(0, "");
      },
    );
    if (response.ok) return response;
    const body = await response.json().catch(() => undefined);
    throw new RequestError(response.status, body?.error?.message ?? `HTTP ${response.status}`);
  }
}

/** @type {(error: unknown) => string} Why a request failed, for the reader. */
export const explain = (error) =>
  error instanceof RequestError && error.status ? t("refused", error.message) : t("unreachable");

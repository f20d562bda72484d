// The server's routes. The server embeds this folder as it is, so it has no build step.
import { t } from "./words/index.js";

/**
 * @typedef {"webhook" | "email" | "confirmation"} Medium
 * @typedef {"completed" | "handoff" | "incomplete" | "unfinished"} Outcome
 * @typedef {{ step: string, field?: string, label?: string, sensitive?: boolean }} Place A field; or a summary, a review or an agent.
 * @typedef {object} Flow
 * @property {string} id
 * @property {string} [name]
 * @property {string} timeZone The zone of its days, and of every time that the page shows.
 * @property {Place[]} places
 * @property {string[]} inputs
 * @property {string[]} computed The names of the outputs that are no copy of an answer or an input.
 * @property {Medium[]} media
 * @property {boolean} isRetired
 * @property {boolean} keepsUnfinished
 * @property {boolean} hasServerMadeSecret
 * @property {string} [latestAt]
 * @typedef {{ step: string, field: string, label: string, value: unknown, display: string, pass?: number, sensitive?: boolean }} Row
 * @typedef {{ medium: Medium, state: "pending" | "delivered" | "failed", attempts: number, dueAt?: string, error?: string, inDigest?: boolean }} Delivery
 * @typedef {object} Result
 * @property {string} id
 * @property {string} [replaces]
 * @property {string} [replacedBy]
 * @property {string} at
 * @property {string} locale
 * @property {string} [timeZone]
 * @property {Outcome} outcome
 * @property {Row[]} rows
 * @property {{ step: string, text: string }[]} remarks
 * @property {Record<string, unknown>} inputs
 * @property {Record<string, unknown>} output
 * @property {Record<string, string>} [source]
 * @property {{ role: "user" | "assistant", text: string }[]} [transcript]
 * @property {Delivery[]} deliveries
 * @typedef {{ results: Result[], next?: string }} Page
 * @typedef {{ step: string, field?: string, reached: number, left: number, retried: number, replies: number, modelReplies: number }} Counts
 * @typedef {{ started: number, completed: number, handoffs: number, incomplete: number, replies: number, modelReplies: number, fields: Counts[], steps: Counts[] }} Funnel
 * @typedef {{ step: string, field: string, min: number, counts: number[], mean?: number, netPromoterScore?: number }} Rating
 * @typedef {{ from: string, to: string }} Days An empty end is open.
 * @typedef {Days & { outcome: string, search: string }} Filter
 * @typedef {Record<string, string>} Query Its empty values are not sent.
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

/**
 * Trades a key, or the code of a sign-in link, for a token.
 * @param {{ key: string } | { code: string }} proof
 * @returns {Promise<string>}
 */
export async function signIn(proof) {
  const headers = { "content-type": "application/json" };
  const response = await request(["sign-ins"], {}, { method: "POST", headers, body: JSON.stringify(proof) });
  return (await response.json()).token;
}

/** The routes that need a sign-in. */
export class Api {
  #token;

  /** @param {string} token */
  constructor(token) {
    this.#token = token;
  }

  /** @type {(locale: string) => Promise<{ flows: Flow[], isOwner: boolean }>} */
  flows = async (locale) => (await this.#request("GET", ["results"], { locale })).json();

  /** @type {(flow: Flow, query: Query) => Promise<Page>} */
  page = async (flow, query) =>
    (await this.#request("GET", ["flows", flow.id, "results"], { ...query, limit: "25" })).json();

  /** @type {(flow: Flow, days: Days) => Promise<Funnel>} */
  funnel = async (flow, { from, to }) =>
    (await this.#request("GET", ["flows", flow.id, "funnel"], { from, to })).json();

  /** @type {(flow: Flow, days: Days) => Promise<Rating[]>} */
  ratings = async (flow, { from, to }) =>
    (await (await this.#request("GET", ["flows", flow.id, "ratings"], { from, to })).json()).ratings;

  /** @type {(flow: Flow, query: Query) => Promise<Blob>} */
  csv = async (flow, query) =>
    (await this.#request("GET", ["flows", flow.id, "results"], { ...query, format: "csv" })).blob();

  /** @type {(flow: Flow, id: string, locale: string) => Promise<Result>} */
  result = async (flow, id, locale) =>
    (await this.#request("GET", ["flows", flow.id, "results", id], { locale })).json();

  /** @type {(flow: Flow, query: Query) => Promise<number>} Gives how many were erased. */
  erase = async (flow, query) =>
    (await (await this.#request("DELETE", ["flows", flow.id, "results"], query)).json()).erased;

  /** @type {(flow: Flow, id: string, medium: Medium) => Promise<unknown>} */
  sendAgain = (flow, id, medium) =>
    this.#request("POST", ["flows", flow.id, "results", id, "deliveries", medium]);

  /** @type {(flow: Flow, id: string) => Promise<Blob>} */
  file = async (flow, id) => (await this.#request("GET", ["flows", flow.id, "files", id])).blob();

  /** @type {(flow: Flow) => Promise<string>} */
  webhookSecret = async (flow) =>
    (await (await this.#request("GET", ["flows", flow.id, "webhook-secret"])).json()).secret;

  /** @type {() => Promise<unknown>} */
  signOut = () => this.#request("DELETE", ["sign-ins", "current"]);

  /** @type {(method: string, path: string[], query?: Query) => Promise<Response>} */
  #request(method, path, query = {}) {
    return request(path, query, { method, headers: { authorization: `Bearer ${this.#token}` } });
  }
}

/** @type {(path: string[], query: Query, options: RequestInit) => Promise<Response>} */
async function request(path, query, options) {
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  // Relative, for a server behind a proxy that gives it a path.
  const response = await fetch(`../v1/${path.map(encodeURIComponent).join("/")}?${given}`, options).catch(
    () => {
      throw new RequestError(0, "");
    },
  );
  if (response.ok) return response;
  const body = await response.json().catch(() => undefined);
  throw new RequestError(response.status, body?.error?.message ?? `HTTP ${response.status}`);
}

/** @type {(error: unknown) => boolean} */
export const isUnauthorized = (error) => error instanceof RequestError && error.status === 401;

/** @type {(error: unknown) => string} Why a request failed, for the reader. */
export const explain = (error) =>
  error instanceof RequestError && error.status ? t("refused", error.message) : t("unreachable");

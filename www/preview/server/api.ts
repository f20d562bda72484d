/** The routes of the server that serves this page, called with the sign-in that the results page shares. */

import { signal } from "@preact/signals";
import { asObject, asText } from "../document/json.js";
import { t } from "../words/index.js";

const SIGN_IN = "askback:sign-in";

/** The server serves this page one folder below its root. */
export const ownServer = new URL("..", location.href).href.replace(/\/$/, "");

export interface ServerFacts {
  /** The one flow that a client's key opens. The owner has none. */
  flow?: string;
  hasModel: boolean;
  hasMail: boolean;
  publicUrl?: string;
  allowedOrigins: string[];
  /** The address of a proxy that forwards requests, and that the server was not told to trust. */
  untrustedProxy?: string;
}

export interface ServedFlow {
  id: string;
  name?: string;
  version: string;
  /** A flow from a file cannot be changed here. */
  from: "store" | "file";
  publishedAt?: string;
  hasResults: boolean;
  hasPage: boolean;
  /** Why the server cannot run it, although it is published. */
  problem?: string;
}

export interface Source {
  text: string;
  version: string;
}

export interface Version {
  version: string;
  publishedAt?: string;
  by?: "owner" | "key" | "file";
  live: boolean;
}

export interface FlowKey {
  id: string;
  name?: string;
  createdAt: string;
}

/** A request that was not served. Its message is in the interface's language. */
export class RequestError extends Error {
  readonly code: string;
  /** The place in the flow that was refused. */
  readonly path: string;

  constructor(message: string, code = "", path = "") {
    super(message);
    this.code = code;
    this.path = path;
  }
}

function storedToken(): string | undefined {
  try {
    return localStorage.getItem(SIGN_IN) || undefined;
  } catch {
    return undefined;
  }
}

/** What the server gave in exchange for a key or a sign-in link. The key itself is never stored. */
export const signInToken = signal(storedToken());

function keepToken(token: string | undefined): void {
  signInToken.value = token;
  try {
    if (token) localStorage.setItem(SIGN_IN, token);
    else localStorage.removeItem(SIGN_IN);
  } catch {
    // With storage blocked, the sign-in lasts until the page is closed.
  }
}

export function followSignInsElsewhere(): void {
  addEventListener("storage", ({ key }) => {
    if (key === SIGN_IN || key === null) signInToken.value = storedToken();
  });
}

const WORDED = ["unauthorized", "forbidden", "rate_limited", "edit_conflict", "flow_in_file"] as const;

async function request(
  method: string,
  route: string,
  body?: string,
  headers?: HeadersInit,
): Promise<Response> {
  const token = route === "sign-ins" ? undefined : signInToken.peek();
  const all = {
    "content-type": "application/json",
    ...(token && { authorization: `Bearer ${token}` }),
    ...headers,
  };
  const response = await fetch(`${ownServer}/v1/${route}`, {
    method,
    headers: all,
    body,
    cache: "no-store",
  }).catch(() => {
    throw new RequestError(t("serverSilent"));
  });
  if (response.ok) return response;
  if (response.status === 401 && token && token === signInToken.peek()) keepToken(undefined);
  const { code, message, path } = asObject(asObject(await response.json().catch(() => undefined)).error);
  const worded = WORDED.find((known) => known === code);
  const text = worded
    ? t(`refusal.${worded}`)
    : t("serverSays", asText(message) || `HTTP ${response.status}`);
  throw new RequestError(text, asText(code), asText(path));
}

async function json<T>(...call: Parameters<typeof request>): Promise<T> {
  return (await request(...call)).json();
}

const flowRoute = (id: string) => `flows/${encodeURIComponent(id)}`;

export const api = {
  async signIn(proof: { code: string } | { key: string }): Promise<void> {
    keepToken((await json<{ token: string }>("POST", "sign-ins", JSON.stringify(proof))).token);
  },
  async signOut(): Promise<void> {
    // The browser forgets the token even if the server cannot be told.
    await request("DELETE", "sign-ins/current").catch(() => undefined);
    keepToken(undefined);
  },
  facts: () => json<ServerFacts>("GET", "server"),
  flows: async () => (await json<{ flows: ServedFlow[] }>("GET", "flows")).flows,
  async source(id: string, version?: string): Promise<Source> {
    const response = await request(
      "GET",
      `${flowRoute(id)}/source${version ? `?${new URLSearchParams({ version })}` : ""}`,
    );
    return { text: await response.text(), version: response.headers.get("etag")?.split('"')[1] ?? "" };
  },
  /** Publishes `text` in place of the version `replaced`, or as a new flow. */
  publish: (id: string, text: string, replaced: string | undefined) =>
    json<{ version: string; warnings: string[] }>(
      "PUT",
      flowRoute(id),
      text,
      replaced ? { "if-match": `"${replaced}"` } : { "if-none-match": "*" },
    ),
  withdraw: (id: string) => request("DELETE", flowRoute(id)),
  versions: async (id: string) =>
    (await json<{ versions: Version[] }>("GET", `${flowRoute(id)}/versions`)).versions,
  keys: async (id: string) => (await json<{ keys: FlowKey[] }>("GET", `${flowRoute(id)}/keys`)).keys,
  makeKey: (id: string, name: string) =>
    json<FlowKey & { key: string }>(
      "POST",
      `${flowRoute(id)}/keys`,
      JSON.stringify({ name: name || undefined }),
    ),
  revokeKey: (id: string, key: string) =>
    request("DELETE", `${flowRoute(id)}/keys/${encodeURIComponent(key)}`),
};

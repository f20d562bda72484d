/** Who stands in for the model: nobody, a server started with `--preview`, or the author. */

import { computed } from "@preact/signals";
import type { Input } from "../../generated/input.js";
import type { ModelRequest, Task } from "../../generated/types.js";
import { asObject, asText, type Json } from "../document/json.js";
import { kept, oneOf } from "../document/storage.js";
import { ownServer, signInToken } from "../server/api.js";
import { isOwner } from "../server/standing.js";
import { maybe, t } from "../words/index.js";

// These are kept for one tab only, so that a link opened in another finds no server to call.
export const modelSource = kept("model", oneOf("none", "self", "server"), "sessionStorage");
export const endpoint = kept("endpoint", asText, "sessionStorage");
export const token = kept("token", asText, "sessionStorage");

/** Whether the owner's sign-in stands in for a preview token. It is sent to this page's own server only. */
export const usesSignIn = computed(() => isOwner.value && !endpoint.value.trim());

/** What a call gave. `cause` says why, if the model failed. */
export interface Performed {
  result: Input;
  cause?: string;
}

/** The answer and its tokens, or why the model failed. It throws if the server could not try. */
async function post(route: string, body: unknown, signal?: AbortSignal) {
  const base = endpoint.value.trim() || ownServer;
  const unavailable = (cause: string) =>
    Object.assign(new Error(cause), { code: "unavailable", retryable: true });
  const bearer = usesSignIn.value ? signInToken.value : token.value.trim();
  const headers = { authorization: `Bearer ${bearer}`, "content-type": "application/json" };
  const request = { method: "POST", headers, body: JSON.stringify(body), signal };
  const response = await fetch(`${base.replace(/\/+$/, "")}/v1/preview/${route}`, request).catch(() => {
    throw unavailable(t("serverUnreachable", base));
  });
  const answer: Json | undefined = await response.json().catch(() => undefined);
  const { code, message, cause, status } = asObject(asObject(answer).error);
  if (response.ok && answer) return { answer, tokens: Number(response.headers.get("askback-tokens")) };
  if (code === "model_failed") {
    const reason = maybe(`cause.${cause}`) ?? t("serverSays", asText(message));
    return { cause: status ? `${reason} (HTTP ${status})` : reason };
  }
  if (response.status === 401) throw unavailable(t("serverToken"));
  throw unavailable(message && response.status !== 404 ? asText(message) : t("serverNoPreview", base));
}

export async function runTask(flow: Json, task: Task, signal: AbortSignal): Promise<Performed> {
  const { answer, tokens, cause } = await post("tasks", { flow, task }, signal);
  return {
    result: answer ? { type: "taskDone", result: asObject(answer), tokens } : { type: "taskFailed" },
    cause,
  };
}

export async function callModel(
  request: Pick<ModelRequest, "system" | "messages">,
  signal?: AbortSignal,
): Promise<Performed> {
  const { answer, cause } = await post("model", request, signal);
  return {
    result: answer ? ({ ...asObject(answer), type: "modelReplied" } as Input) : { type: "modelFailed" },
    cause,
  };
}

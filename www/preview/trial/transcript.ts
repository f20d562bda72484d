/** A recording as the file that `askback test` replays. */

import { formatted } from "../document/json.js";
import type { Call, Exchange, Recording, Request } from "./recording.js";

/** What a transcript calls a request. */
export function callName(request: Request): string {
  if (request.type === "task") return request.task.kind;
  if (request.type === "tool") return `tool ${request.call.tool}`;
  return request.type === "model" ? "agent" : "approval";
}

function savedCall({ request, result }: Call) {
  // A provider's own message may hold its reasoning, which a replay has no use for.
  const plain =
    result?.type === "modelReplied"
      ? { ...result, message: { ...result.message, original: undefined } }
      : result;
  return {
    call: callName(request),
    arguments: request.type === "tool" ? request.call.arguments : undefined,
    result: plain,
  };
}

function savedExchange({ now, reply, calls, result }: Exchange) {
  const { state, messages, values, output, status, outcome } = result?.turn ?? {};
  return {
    now,
    ...(typeof reply === "string" ? { reply } : reply),
    calls: calls.length ? calls.map(savedCall) : undefined,
    turn: { state, messages, values, ...(state === "done" && { outcome, status, output }) },
  };
}

export function transcriptOf({ plan, finished }: Recording, flowId: string): string {
  const { flow, locale, inputs, source } = plan;
  const saved = {
    transcript: 1,
    flow: flowId,
    id: finished[0]?.result?.inspection?.id,
    locale: flow.locales && locale,
    model: source !== "none",
    inputs,
    exchanges: finished.map(savedExchange),
  };
  return `${formatted(saved, 100)}\n`;
}

// `askback/ask`: typed, validated questions for an agent that is not askback's.
import { flowOfRequest, openAsk, verifyToolOutput } from "../ask/ask.js";
import type { ContentOf } from "../ask/content-type.js";
import {
  type AnyRequest,
  type AskChat,
  type AskOptions,
  type AskResult,
  type Elicitation,
  joined,
  type PlainContent,
  type SchemaRequest,
} from "../ask/request.js";
import type { Schema } from "../ask/schema.js";
import type { AskToolInput } from "../ask/tool.js";
import { wasmLoader } from "../engine/instance.js";
import * as bindings from "../generated/ask.js";
import type { Flow } from "../generated/flow.js";
import { askWasm } from "./wasm/ask/beside.js";

export type { ContentOf } from "../ask/content-type.js";
export type {
  AnyRequest as AskRequest,
  AskChat,
  AskOptions,
  AskResult,
  Elicitation,
  PlainContent,
  SchemaRequest,
} from "../ask/request.js";
export type { JsonSchema, Schema, StandardSchema } from "../ask/schema.js";
export { type AskToolInput, askTool, type ToolField } from "../ask/tool.js";
export type { Reply } from "../engine/chat.js";
export { AskbackError } from "../engine/error.js";
export type { Message, Turn } from "../generated/types.js";

const loadAskCore = wasmLoader("ask", async () => bindings, askWasm);

/**
 * Opens a chat that asks for a value of the schema. Show its turns, send it replies, and await its `result`.
 * It rejects with `invalid_schema` and a `path` if a property cannot be asked for.
 */
export function ask<const Given extends Schema>(
  request: SchemaRequest<Given> & AskOptions<ContentOf<Given>>,
  options?: AskOptions<ContentOf<Given>>,
): Promise<AskChat<ContentOf<Given>>>;
/** The same for the arguments of `askTool`, or for an MCP elicitation. */
export function ask(
  request: (AskToolInput | Elicitation) & AskOptions<PlainContent>,
  options?: AskOptions<PlainContent>,
): Promise<AskChat<PlainContent>>;
export function ask(request: AnyRequest, options?: AskOptions<never>): Promise<AskChat<unknown>>;
export async function ask(request: AnyRequest, options?: AskOptions<never>): Promise<AskChat<unknown>> {
  return openAsk(joined(request, options), loadAskCore);
}

/** For a backend: the output of `askTool` as a page sent it. It rejects unless the fields in `input` allow it. */
export function verifyAnswer(input: AskToolInput, output: unknown): Promise<AskResult<PlainContent>> {
  return verifyToolOutput(input, output, loadAskCore);
}

/** For a backend that runs a chat's model tasks: the flow that `ask` makes of this request, for `promptFor`. */
export function flowFor(request: AnyRequest): Promise<Flow> {
  return flowOfRequest(request, loadAskCore);
}

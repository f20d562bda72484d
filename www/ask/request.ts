// The forms that a request may take, and the one form that the core is given.
import type { Chat, ConversationOptions, Refusals } from "../engine/chat.js";
import { AskbackError, text } from "../engine/error.js";
import type { RequestOptions } from "../generated/types.js";
import { isStandard, jsonSchemaOf, type Schema, type StandardSchema } from "./schema.js";
import { type AskToolInput, schemaOfFields } from "./tool.js";

/** How the user answered. It has the shape of an MCP elicitation's result. */
export type AskResult<Content> =
  | { action: "accept"; content: Content }
  | { action: "decline"; content?: undefined }
  | { action: "cancel"; content?: undefined };

/** An ordinary chat, with a promise of how it ends. That promise never rejects. */
export interface AskChat<Content> extends Chat {
  result: Promise<AskResult<Content>>;
}

type Inherited = Omit<
  ConversationOptions,
  "flow" | "flowId" | "inputs" | "validate" | "build" | "perform" | "hasModel"
>;

export interface AskOptions<Content> extends Inherited {
  /** Whether the user confirms a summary. By default only for an MCP elicitation. */
  confirm?: boolean;
  /** Ends the chat, with the result `cancel`. */
  signal?: AbortSignal;
  /** Checks a content that the schema has accepted. A key is a property's name, or its path, as in `contact.email`. */
  validate?(content: Content): Refusals | Promise<Refusals>;
}

/** A message, and a schema of the answer. */
export interface SchemaRequest<Given extends Schema> {
  message: string;
  schema: Given;
}

/** The `params` of an MCP `elicitation/create` request. */
export interface ElicitationParams {
  message: string;
  mode?: string;
  requestedSchema?: object;
}

export type Elicitation = ElicitationParams | { method: "elicitation/create"; params: ElicitationParams };

/** What an elicitation's properties, and a tool's fields, can hold. */
export type PlainContent = Record<string, string | number | boolean | string[]>;

export type AnyRequest = (SchemaRequest<Schema> | AskToolInput | Elicitation) & AskOptions<never>;

/** Options that would send the user's words elsewhere, or answer for the user. */
const HOSTS_OWN = ["endpoint", "token", "values", "snapshot"];

/** A request with its options. What a model or an MCP server wrote may be passed in whole, so it cannot hold those. */
export function joined(request: AnyRequest, options: AskOptions<never> | undefined): AnyRequest {
  const given = Object(request);
  const isHosts = given.schema !== undefined && given.params === undefined;
  const path = isHosts ? undefined : HOSTS_OWN.find((key) => given[key] != null);
  if (path) {
    const message =
      "it is not part of a tool's arguments or an elicitation; a host gives it as ask's second argument";
    throw new AskbackError("invalid_schema", message, { path });
  }
  return { ...given, ...options };
}

/** A request as the core takes it, and the schema's own validator if it has one. */
export function normalised(request: AnyRequest): { options: RequestOptions; validator?: StandardSchema } {
  const given = Object(request);
  const { message, mode, schema, fields, requestedSchema } = given.params ?? given;
  if (mode === "url")
    throw new AskbackError("invalid_schema", "this elicitation sends the user to a URL, and has no form");
  const sources = [schema, fields, requestedSchema].filter((source) => source !== undefined);
  if (sources.length !== 1) {
    throw new AskbackError("invalid_input", "give a message, and one of schema, fields and requestedSchema");
  }
  // Zod marks the JSON Schema that it writes as a Standard Schema, which then validates as the original does.
  const validator = isStandard(schema) ? schema : undefined;
  const options = {
    message: text(message, "message"),
    schema: fields === undefined ? jsonSchemaOf(sources[0]) : schemaOfFields(fields),
    locale: text(given.locale ?? pageLocale(), "locale"),
    confirm: Boolean(given.confirm ?? requestedSchema !== undefined),
    hasValidator: validator !== undefined,
  };
  return { options, validator };
}

/** English, if the page's `lang` is missing or is no language tag. */
function pageLocale(): string {
  const tag = globalThis.document?.documentElement.lang ?? "";
  return /^[a-z]{2,3}([-_][a-z\d]{1,8})*$/i.test(tag) ? tag : "en";
}

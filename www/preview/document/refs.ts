/** The refs in a flow: which to offer, and keeping them right when what they name is renamed. */

import { withReferences, withTemplateRefs } from "./jinja.js";
import {
  asList,
  asObject,
  asText,
  isObject,
  isWithin,
  type Json,
  type JsonObject,
  type Path,
  pathText,
} from "./json.js";
import type { Placed } from "./steps.js";

const SYSTEM = "query conversation_history current_time user_id conversation_id dialogue_count".split(" ");
/** Keys that hold the author's own data, in which `ref` means nothing. */
const DATA = ["value", "values", "default", "parameters", "outputSchema", "headers", "messages"];
/** Keys that hold the author's own names, which may be any of the above. */
const NAMES = ["inputs", "outputs", "memory"];

/** What a tool step outputs besides the keys of its reply. */
export const TOOL_OUTPUTS = ["BODY", "HTTP_STATUS", "OK"];

/** A copy with each ref replaced by what `replace` makes of it. */
export function withRefs(value: Json, replace: (ref: string) => string, holdsNames = false): Json {
  if (Array.isArray(value)) return value.map((item) => withRefs(item, replace));
  if (!isObject(value)) return value;
  const rewritten = (key: string, item: Json): Json => {
    if (holdsNames) return withRefs(item, replace);
    if ((key === "ref" || key === "over") && typeof item === "string") return replace(item);
    if (key === "expr" && typeof item === "string") return withReferences(item, replace);
    if (key === "subject" || (key === "text" && "subject" in value)) return withMailRefs(item, replace);
    return DATA.includes(key) ? item : withRefs(item, replace, NAMES.includes(key));
  };
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, rewritten(key, item)]));
}

/** The same for the subject or the text of a mail, which may be in several languages. */
function withMailRefs(text: Json, replace: (ref: string) => string): Json {
  if (typeof text === "string") return withTemplateRefs(text, replace);
  if (!isObject(text)) return text;
  return Object.fromEntries(
    Object.entries(text).map(([locale, own]) => [locale, withMailRefs(own, replace)]),
  );
}

export function refsIn(value: Json): string[] {
  const found: string[] = [];
  withRefs(value, (ref) => {
    found.push(ref);
    return ref;
  });
  return found;
}

/** A copy in which refs that start with `from`, such as `booking` or `inputs.rooms`, start with `to`. */
export function withRefRenamed(value: Json | undefined, from: string, to: string): Json {
  return withRefs(value ?? null, (ref) => (from && isWithin(ref, from) ? to + ref.slice(from.length) : ref));
}

/** The input that stands for a ref in a trial, where one step may be tried without the others. */
export function trialInputFor(ref: string): string {
  const [root, name = ""] = ref.split(".");
  return root === "inputs" ? name : `${root}_${name}`.slice(-64);
}

export function outputsOf(step: JsonObject): string[] {
  const fields = asList(step.fields).map((field) => asText(asObject(field).name));
  if (step.type === "questioner") return [...fields, "USER_RESPONSE", "STATUS"];
  if (step.type === "tool") return TOOL_OUTPUTS;
  if (step.type === "review") return ["STATUS"];
  if (step.type === "repeat") return ["item", "index", "number", ...(step.outputs ? ["results"] : [])];
  return step.type === "agent" ? ["answer"] : [];
}

/** The refs worth offering at a place. The core decides which are valid. */
export function refsAt(flow: Json | undefined, steps: Placed[], place: Path): string[] {
  const own = steps.findLastIndex(({ path }) => isWithin(pathText(place), pathText(path)));
  const around = steps[own]?.path ?? [];
  // A repeat's `until` and `outputs` are worked out after the steps inside it.
  const isAfterPass =
    steps[own]?.step.type === "repeat" && ["until", "outputs"].includes(`${place[around.length]}`);
  const inside = ({ path }: Placed) => isAfterPass && isWithin(pathText(path), pathText(around));
  const earlier = steps.filter((step, index) => index < own || inside(step));
  const declared = (section: string) =>
    Object.keys(asObject(asObject(flow)[section])).map((name) => `${section}.${name}`);
  return [
    ...earlier.flatMap((placed) => outputsOf(placed.step).map((name) => `${placed.id}.${name}`)),
    ...declared("inputs"),
    ...declared("memory"),
    ...SYSTEM.map((name) => `sys.${name}`),
  ];
}

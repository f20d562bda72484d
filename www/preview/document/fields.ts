/** The field that a ref stands for, which tells how its value is typed. */

import { asList, asObject, asText, type Json, type JsonObject, valueAt } from "./json.js";
import { stepsOf } from "./steps.js";

export function fieldsOf(step: Json | undefined): JsonObject[] {
  return asList(asObject(step).fields).map(asObject);
}

/** The outputs that are no fields, described as if they were. */
const BUILT_IN: Record<string, JsonObject> = {
  STATUS: { type: "integer" },
  HTTP_STATUS: { type: "integer" },
  OK: { type: "boolean" },
  USER_RESPONSE: { type: "string" },
};

/** The field behind a ref, also by way of the memory. It is unknown for what a tool or the site gives. */
export function fieldBehind(flow: Json | undefined, ref: string): JsonObject | undefined {
  const steps = stepsOf(flow);
  const remembered = /^memory\.([^.]+)$/.exec(ref)?.[1];
  const sources = steps.map(({ step }) => remembered && valueAt(step, ["memory", remembered, "ref"]));
  const [id, name = "", ...inside] = (asText(sources.find(Boolean)) || ref).split(".");
  const step = steps.find((placed) => placed.id === id)?.step;
  if (!step || inside.length) return undefined;
  if (step.type === "repeat" && (name === "index" || name === "number")) return { type: "integer" };
  return (
    fieldsOf(step).find((field) => field.name === name) ??
    (Object.hasOwn(BUILT_IN, name) ? BUILT_IN[name] : undefined)
  );
}

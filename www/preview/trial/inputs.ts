/** The flow that is tried, and the inputs that the author types for it. */

import { fieldBehind } from "../document/fields.js";
import { asObject, asText, type Json, type JsonObject, valueAt } from "../document/json.js";
import { fieldNotation, LITERAL, listOf, type Notation } from "../document/notation.js";
import { trialInputFor, withRefs } from "../document/refs.js";
import { stepsOf } from "../document/steps.js";

/** A flow of one step. What it takes from other steps becomes an input, whose description is the ref. */
export function withStepAlone(whole: JsonObject, step: JsonObject): JsonObject {
  const own = ["inputs", "memory", "sys", ...stepsOf({ steps: [step] }).map(({ id }) => id)];
  const inputs: JsonObject = { ...asObject(whole.inputs) };
  const standIn = (ref: string) => {
    const [root = "", name, ...rest] = ref.split(".");
    if (own.includes(root)) return ref;
    inputs[trialInputFor(ref)] = { description: `${root}.${name}` };
    return ["inputs", trialInputFor(ref), ...rest].join(".");
  };
  const alone = withRefs(step, standIn);
  return { ...whole, inputs, steps: [withoutDisplay(alone)] };
}

/** Only a field has a `display`, and an input that stands for one is typed as it should show. */
function withoutDisplay(step: Json): Json {
  return JSON.parse(JSON.stringify(step), (_key, value) => {
    const { display: _display, ...binding } = asObject(value);
    return asText(binding.ref).startsWith("inputs.") ? binding : value;
  });
}

/** How an input of `tried` is typed: as the field of `whole` that it stands for, as a list, or as JSON. */
function notationOf(name: string, tried: JsonObject, whole: JsonObject): Notation {
  const declared = asObject(valueAt(tried, ["inputs", name]));
  const field = !valueAt(whole, ["inputs", name]) && fieldBehind(whole, asText(declared.description));
  if (field) return fieldNotation(field);
  const isRepeatedOver = stepsOf(tried).some(
    ({ step }) => (asObject(step.over).ref ?? step.over) === `inputs.${name}`,
  );
  return isRepeatedOver || Array.isArray(declared.default) ? listOf(LITERAL) : LITERAL;
}

export function inputValues(typed: Record<string, string>, tried: JsonObject, whole: JsonObject): JsonObject {
  const given = Object.keys(asObject(tried.inputs)).filter(
    (name) => Object.hasOwn(typed, name) && typed[name],
  );
  return Object.fromEntries(
    given.map((name) => [name, notationOf(name, tried, whole).read(asText(typed[name])) ?? null]),
  );
}

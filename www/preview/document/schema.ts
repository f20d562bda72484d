/** What the flow file's JSON Schema says of a place. The form takes its defaults and its options from here. */

import generated from "../../generated/flow.schema.json";
import {
  asList,
  asObject,
  asText,
  isObject,
  type Json,
  type JsonObject,
  type Path,
  valueAt,
} from "./json.js";

const root = asObject(generated);

/** A schema and all that it is made of, less the kinds of step that `value` is not. */
function expanded(schema: Json | undefined, value: Json | undefined): JsonObject[] {
  const stepType = valueAt(schema, ["properties", "type", "const"]);
  if (!isObject(schema) || (stepType !== undefined && stepType !== asObject(value).type)) return [];
  const defined = valueAt(root, ["$defs", asText(schema.$ref).replace("#/$defs/", "")]);
  const parts = [defined, ...[schema.anyOf, schema.oneOf, schema.allOf].flatMap(asList)];
  return [schema, ...parts.flatMap((part) => expanded(part, value))];
}

/** The schemas of what is under `key`, given those of its parent. */
function inner(schemas: JsonObject[], key: string | number, value: Json | undefined): JsonObject[] {
  const under = (schema: JsonObject) =>
    typeof key === "number"
      ? schema.items
      : (valueAt(schema, ["properties", key]) ?? schema.additionalProperties);
  return schemas.flatMap((schema) => expanded(under(schema), value));
}

function schemasAt(flow: Json | undefined, path: Path): JsonObject[] {
  return path.reduce(
    (schemas, key, depth) => inner(schemas, key, valueAt(flow, path.slice(0, depth + 1))),
    expanded(root, flow),
  );
}

/** Whether one of them is a text that a visitor sees, which a flow may write in each of its languages. */
function isVisitorText(schemas: JsonObject[]): boolean {
  return schemas.some(({ $ref }) => /^#\/\$defs\/(Text|Template|Words)$/.test(asText($ref)));
}

export interface KeyFacts {
  default: Json | undefined;
  /** The words that it may be, if they are a closed list. */
  words: string[];
  isNumber: boolean;
  /** Its range, if it has both ends. */
  range: string | undefined;
  isVisitorText: boolean;
}

export function factsAt(flow: Json | undefined, path: Path): KeyFacts {
  const schemas = schemasAt(flow, path);
  const first = (keyword: string) => schemas.find((schema) => schema[keyword] != null)?.[keyword];
  const types = schemas.flatMap(({ type }) => type ?? []);
  const [minimum, maximum] = [first("minimum"), first("maximum")];
  return {
    default: first("default"),
    words: schemas
      .flatMap((schema) => schema.const ?? asList(schema.enum))
      .filter((word) => typeof word === "string"),
    isNumber: (types.includes("integer") || types.includes("number")) && !types.includes("string"),
    range: minimum === undefined || maximum === undefined ? undefined : `${minimum} – ${maximum}`,
    isVisitorText: isVisitorText(schemas),
  };
}

/** The places in a flow that hold a text for visitors. */
export function visitorTextsIn(flow: Json | undefined): Path[] {
  const search = (value: Json | undefined, schemas: JsonObject[], path: Path): Path[] => {
    if (isVisitorText(schemas)) return [path];
    const members = Array.isArray(value) ? [...value.entries()] : Object.entries(asObject(value));
    if (!schemas.length) return [];
    return members.flatMap(([key, member]) => search(member, inner(schemas, key, member), [...path, key]));
  };
  return search(flow, expanded(root, flow), []);
}

/** The types of step, in the schema's order. */
export const stepTypes = asList(valueAt(root, ["$defs", "Step", "oneOf"])).map((kind) =>
  asText(valueAt(kind, ["properties", "type", "const"])),
);

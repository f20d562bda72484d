/** Adding an imported flow's steps, or only its fields, to the open flow. */

import { fieldsOf } from "./fields.js";
import {
  asList,
  asObject,
  asText,
  freeName,
  type Json,
  type JsonObject,
  type Path,
  same,
  valueAt,
  withValue,
} from "./json.js";
import { localesOf, withLocales } from "./locales.js";
import { refsIn } from "./refs.js";
import {
  asks,
  placeBeforeEnd,
  placeBeforeReview,
  runsOnServer,
  stepsOf,
  toolNames,
  typeOf,
  withFreeIds,
} from "./steps.js";
import { withEntryRenamed, withFieldRenamed, withToolRenamed } from "./uses.js";

/** Something that is not added as it was. `name` is a key, a step's id or a name in the imported flow. */
export interface Remark {
  kind: "renamed" | "settingLeft" | "endLeft" | "reviewLeft" | "stepLeft" | "staysClosed" | "becomesPublic";
  name: string;
  /** The new name of what is renamed. */
  to?: string;
}

export interface Appended {
  flow: Json | undefined;
  /** The step to show afterwards. */
  step: Path;
  remarks: Remark[];
}

const DECLARED = ["inputs", "memory"];
const LISTS = ["tools", "faq"];
/** The keys of an imported flow that are merged, or that only describe it. */
const HANDLED = [
  ...DECLARED,
  ...LISTS,
  "steps",
  "public",
  "locale",
  "locales",
  "$schema",
  "id",
  "name",
  "description",
];

/** `other` in the languages of `own`, and with a new name for each thing that `own` has in another sense. */
function adapted(own: JsonObject, other: JsonObject, remarks: Remark[]): JsonObject {
  let next: Json | undefined = withLocales(other, localesOf(own));
  const fresh = (name: string, taken: string[]) => {
    const to = freeName(name, taken);
    remarks.push({ kind: "renamed", name, to });
    return to;
  };
  for (const [index, name] of toolNames(other).entries()) {
    const twin = asList(own.tools)[toolNames(own).indexOf(name)];
    if (twin && !same(twin, valueAt(other, ["tools", index])))
      next = withToolRenamed(next, ["tools", index], fresh(name, [own, next].flatMap(toolNames)));
  }
  for (const section of DECLARED) {
    for (const [name, declared] of Object.entries(asObject(other[section]))) {
      const twin = valueAt(own, [section, name]);
      // Both flows may read one input, but each writes its own memory.
      if (twin === undefined || (section === "inputs" && same(twin, declared))) continue;
      const taken = [own, next].flatMap((flow) => Object.keys(asObject(valueAt(flow, [section]))));
      next = withEntryRenamed(next, [section], name, fresh(name, taken));
    }
  }
  return asObject(next);
}

export function withStepsAdded(own: JsonObject, imported: JsonObject): Appended {
  const remarks: Remark[] = [];
  const other = adapted(own, imported, remarks);
  const flow = { ...own };
  for (const key of DECLARED.filter((key) => other[key]))
    flow[key] = { ...asObject(own[key]), ...asObject(other[key]) };
  for (const key of LISTS.filter((key) => other[key])) {
    const isNew = (item: Json) => !asList(own[key]).some((known) => same(known, item));
    flow[key] = [...asList(own[key]), ...asList(other[key]).filter(isNew)];
  }
  const left = Object.keys(other).filter((key) => !HANDLED.includes(key) && !same(own[key], other[key]));
  if (!same([...localesOf(own)], [...localesOf(imported)]))
    left.unshift(imported.locales ? "locales" : "locale");
  remarks.push(...left.map((name): Remark => ({ kind: "settingLeft", name })));

  // Opening the flow to browsers must not open the author's own tools and agents unasked.
  if (other.public && !own.public) {
    if (runsOnServer(own)) remarks.push({ kind: "staysClosed", name: "public" });
    else flow.public = true;
  }
  if (own.public && !other.public && runsOnServer(other))
    remarks.push({ kind: "becomesPublic", name: "public" });

  const { steps, first } = joined(own, asList(other.steps), remarks);
  return { flow: { ...flow, steps }, step: ["steps", first], remarks };
}

/**
 * The flow's steps with `imported` among them. Those up to the last question go before the flow's review. The
 * rest, such as a booking, wait for that review and go before the flow's end.
 */
function joined(own: JsonObject, imported: Json[], remarks: Remark[]): { steps: Json[]; first: number } {
  const steps = asList(own.steps);
  const [review, end] = [placeBeforeReview(steps), placeBeforeEnd(steps)];
  const isRead = (step: Json) => refsIn(imported).some((ref) => ref.split(".")[0] === asObject(step).id);
  const kept = imported.filter((step, index) => {
    const isSecondReview = review < end && index === placeBeforeReview(imported) && typeOf(step) === "review";
    const kind =
      end < steps.length && typeOf(step) === "end"
        ? "endLeft"
        : isSecondReview && !isRead(step) && "reviewLeft";
    if (kind) remarks.push({ kind, name: asText(asObject(step).id) });
    return !kind;
  });
  const added = withFreeIds(own, kept);
  const asking = added.findLastIndex(asks) + 1;
  return {
    steps: steps.toSpliced(end, 0, ...added.slice(asking)).toSpliced(review, 0, ...added.slice(0, asking)),
    first: asking ? review : end,
  };
}

export function withFieldsAdded(own: JsonObject, imported: JsonObject, step: Path): Appended {
  const remarks: Remark[] = [];
  let other: Json | undefined = adapted(own, imported, []);
  const fields = fieldsOf(valueAt(own, step));
  for (const { path, id, step } of stepsOf(other)) {
    if (!step.fields) remarks.push({ kind: "stepLeft", name: id });
    const namesIn = (list: JsonObject[]) => list.map(({ name }) => asText(name));
    for (const [index, name] of namesIn(fieldsOf(step)).entries()) {
      if (!namesIn(fields).includes(name)) continue;
      const to = freeName(name, namesIn([...fields, ...fieldsOf(valueAt(other, path))]));
      remarks.push({ kind: "renamed", name, to });
      other = withFieldRenamed(other, [...path, "fields", index], to);
    }
    fields.push(...fieldsOf(valueAt(other, path)));
  }
  let flow = withValue(own, [...step, "fields"], fields);
  for (const declaration of refsIn(fields).map((ref) => ref.split(".").slice(0, 2))) {
    const declared = DECLARED.includes(declaration[0] ?? "") && valueAt(other, declaration);
    if (declared) flow = withValue(flow, declaration, declared);
  }
  return { flow, step, remarks };
}

/** Keeping the uses of a name right, when what it names is renamed or deleted. Refs are in refs.ts. */

import { diffArrays } from "diff";
import { fieldBehind } from "./fields.js";
import { withVariableRenamed } from "./jinja.js";
import {
  asList,
  asObject,
  asText,
  isObject,
  type Json,
  type Path,
  valueAt,
  withKeyRenamed,
  withValue,
} from "./json.js";
import { choicesOf } from "./notation.js";
import { withRefRenamed, withRefs } from "./refs.js";
import { stepsOf } from "./steps.js";

type Flow = Json | undefined;

/** A copy in which whatever is at each of `places` has gone through `change`. */
function withEach(flow: Flow, places: Path[], change: (value: Json, place: Path) => Json | undefined): Flow {
  return places.reduce((next, place) => {
    const value = valueAt(next, place);
    return value === undefined ? next : withValue(next, place, change(value, place));
  }, flow);
}

function itemsOf(flow: Flow, list: Path): Path[] {
  return asList(valueAt(flow, list)).map((_, index) => [...list, index]);
}

function exampleValues(flow: Flow, step: Path): Path[] {
  return itemsOf(flow, [...step, "examples"]).map((example) => [...example, "values"]);
}

/** The bounds and the conditions in a step that name its field `name`. */
function linksTo(flow: Flow, step: Path, name: string): Path[] {
  return itemsOf(flow, [...step, "fields"])
    .flatMap((field) => ["min", "max", "when"].map((key) => [...field, key]))
    .filter((link) => valueAt(flow, [...link, "field"]) === name);
}

/** The `on` of each time field that falls on the field `name`. */
function timesOn(flow: Flow, step: Path, name: string): Path[] {
  return itemsOf(flow, [...step, "fields"])
    .map((field) => [...field, "on"])
    .filter((on) => valueAt(flow, on) === name);
}

export function withStepRenamed(flow: Flow, step: Path, to: string): Flow {
  const id = [...step, "id"];
  return withRefRenamed(withValue(flow, id, to), asText(valueAt(flow, id)), to);
}

export function withFieldRenamed(flow: Flow, field: Path, to: string): Flow {
  const [step, from] = [field.slice(0, -2), asText(valueAt(flow, [...field, "name"]))];
  const id = asText(valueAt(flow, [...step, "id"]));
  let next: Flow = withRefRenamed(withValue(flow, [...field, "name"], to), `${id}.${from}`, `${id}.${to}`);
  next = withEach(next, exampleValues(flow, step), (values) => withKeyRenamed(asObject(values), from, to));
  next = withEach(next, timesOn(flow, step, from), () => to);
  return withEach(next, linksTo(flow, step, from), (link) => ({ ...asObject(link), field: to }));
}

/** The places that hold values of a field: its default, its step's examples, and the conditions that test it. */
function valuesOf(flow: Flow, field: Path): Path[] {
  const [step, name] = [field.slice(0, -2), asText(valueAt(flow, [...field, "name"]))];
  const conditions = stepsOf(flow).flatMap(({ path }) => [
    [...path, "until"],
    ...["cases", "fields"].flatMap((list) => itemsOf(flow, [...path, list]).map((item) => [...item, "when"])),
  ]);
  const byRef = conditions.filter(
    (condition) => fieldBehind(flow, asText(valueAt(flow, [...condition, "ref"]))) === valueAt(flow, field),
  );
  return [
    [...field, "default"],
    ...exampleValues(flow, step).map((values) => [...values, name]),
    ...[...byRef, ...linksTo(flow, step, name)].map((condition) => [...condition, "value"]),
  ];
}

/** The values that gave way to a new one in the same place of a list, each with that new one. */
function replacements(before: Json[], after: Json[]): Map<Json, Json> {
  const runs = diffArrays(before, after);
  const pairs = runs.flatMap(({ removed, value: olds }, index) => {
    const news = removed && runs[index + 1]?.added ? (runs[index + 1]?.value ?? []) : [];
    return news.length === olds.length ? olds.map((old, at): [Json, Json] => [old, news[at] ?? old]) : [];
  });
  return new Map(pairs.filter(([old, fresh]) => !after.includes(old) && !before.includes(fresh)));
}

export function choiceValues(flow: Flow, field: Path): Json[] {
  return choicesOf(asObject(valueAt(flow, field))).map(({ value = "" }) => value);
}

/** Gives a field other choices. Where one takes the place of another, it does so in the other's uses too. */
export function withChoices(flow: Flow, field: Path, choices: Json | undefined): Flow {
  const next = withValue(flow, [...field, "enum"], choices);
  const replaced = replacements(choiceValues(flow, field), choiceValues(next, field));
  const follow = (value: Json): Json =>
    Array.isArray(value) ? value.map(follow) : (replaced.get(value) ?? value);
  return withEach(next, valuesOf(flow, field), follow);
}

/** Other steps' refs to it stay, since only the author knows what they should become. */
export function withoutField(flow: Flow, field: Path): Flow {
  const [step, name] = [field.slice(0, -2), asText(valueAt(flow, [...field, "name"]))];
  const inExamples = exampleValues(flow, step).map((values) => [...values, name]);
  const next = withEach(
    flow,
    [...inExamples, ...linksTo(flow, step, name), ...timesOn(flow, step, name), field],
    () => undefined,
  );
  return withEach(next, [[...step, "fields"]], (fields) => (asList(fields).length ? fields : undefined));
}

/** The places where steps name the tool `name`, last first, so that removing one shifts no other. */
function callsTo(flow: Flow, name: Json | undefined): Path[] {
  return stepsOf(flow)
    .flatMap(({ path }) => [[...path, "tool"], ...itemsOf(flow, [...path, "tools"])])
    .filter((use) => name !== undefined && valueAt(flow, use) === name)
    .reverse();
}

export function withToolRenamed(flow: Flow, tool: Path, to: string): Flow {
  const name = [...tool, "name"];
  return withEach(withValue(flow, name, to), callsTo(flow, valueAt(flow, name)), () => to);
}

/** Agents lose the tool. A step that calls it stays, for the author to give it another. */
export function withoutTool(flow: Flow, tool: Path): Flow {
  const inAgents = callsTo(flow, valueAt(flow, [...tool, "name"])).filter((use) => use.at(-1) !== "tool");
  const next = withEach(flow, [...inAgents, tool], () => undefined);
  return withEach(next, [["tools"]], (tools) => (asList(tools).length ? tools : undefined));
}

/** Renames a key of the object at `entries`, whose keys are the author's own names. */
export function withEntryRenamed(flow: Flow, entries: Path, from: string, to: string): Flow {
  const renameKey = (object: Json) => withKeyRenamed(asObject(object), from, to);
  const next = withEach(flow, [entries], renameKey);
  const [owner, key] = [entries.slice(0, -1), entries.at(-1)];
  if (!owner.length) {
    const setters = key === "memory" ? stepsOf(flow).map(({ path }) => [...path, "memory"]) : [];
    return withRefRenamed(withEach(next, setters, renameKey), `${key}.${from}`, `${key}.${to}`);
  }
  if (key === "inputs") return withInputRenamedInTexts(next, owner, from, to);
  return key === "outputs" ? withResultRenamed(next, owner, from, to) : next;
}

function withInputRenamedInTexts(flow: Flow, step: Path, from: string, to: string): Flow {
  const templates = [
    ...["question", "constraints", "text", "redirect"].map((key) => [...step, key]),
    ...itemsOf(flow, [...step, "fields"]).map((field) => [...field, "question"]),
  ];
  const inEachLanguage = templates.flatMap((path) => {
    const text = valueAt(flow, path);
    return isObject(text) ? Object.keys(text).map((locale) => [...path, locale]) : [path];
  });
  return withEach(flow, inEachLanguage, (text) =>
    typeof text === "string" ? withVariableRenamed(text, from, to) : text,
  );
}

/** Follows a repeat's output into `STEP_ID.results.0.NAME`, and into the item of a repeat over the results. */
function withResultRenamed(flow: Flow, repeat: Path, from: string, to: string): Flow {
  const results = `${asText(valueAt(flow, [...repeat, "id"]))}.results`;
  const items = stepsOf(flow)
    .filter(({ step: { over } }) => (asObject(over).ref ?? over) === results)
    .map(({ id }) => `${id}.item`);
  return withRefs(flow ?? null, (ref) => {
    const keys = ref.split(".");
    const start = keys.slice(0, 2).join(".");
    const depth = start === results ? 3 : items.includes(start) ? 2 : -1;
    return keys[depth] === from ? keys.with(depth, to).join(".") : ref;
  });
}

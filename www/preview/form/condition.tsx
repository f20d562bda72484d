/** A test of one value: a branch's case, a repeat's `until`, or a field's `when`. */

import { at, flow, set } from "../document/editing.js";
import { fieldBehind, fieldsOf } from "../document/fields.js";
import { asObject, asText, type Json, type JsonObject, type Path } from "../document/json.js";
import { textIn } from "../document/locales.js";
import {
  choicesOf,
  itemNotation,
  LITERAL,
  listOf,
  MOMENTS,
  NEAR_NOW,
  NUMBER,
  needed,
  typeNotation,
} from "../document/notation.js";
import { shownLocale } from "../document/selection.js";
import { swapped } from "../document/set-aside.js";
import { t } from "../words/index.js";
import { Checks, Input, RefInput, Select, Toggle } from "./controls.js";

/** Above this many choices, a list is typed instead of ticked. */
const CHECKBOXES = 24;

/** The field that a condition at `path` tests, if that is known. */
function testedField(path: Path, { ref, field }: JsonObject): JsonObject | undefined {
  if (field === undefined) return fieldBehind(flow.value, asText(ref));
  return fieldsOf(at(path.slice(0, -3))).find(({ name }) => name === field);
}

/** The values that a field can have, with their labels, if they are a closed list. */
function valuesOf(field: JsonObject | undefined): [Json, string][] {
  const choices = choicesOf(field ?? {}).map(({ value = "", label }): [Json, string] => [
    value,
    asText(textIn(label, shownLocale.value) ?? value),
  ]);
  if (field?.type !== "boolean") return choices;
  return [
    [true, t("yes")],
    [false, t("no")],
  ];
}

function takesList({ op }: JsonObject, field: JsonObject | undefined): boolean {
  return op === "in" || field?.multiple === true;
}

/** A condition whose value has the shape and the type that its field and its operator call for. */
export function fitted(path: Path, condition: JsonObject): JsonObject {
  const { value = "", ...test } = condition;
  if (test.op === "empty") return condition;
  const field = testedField(path, test);
  const possible = valuesOf(field).map(([value]) => value);
  const isNumber = field && typeNotation(field) === NUMBER;
  const fits = (item: Json) =>
    possible.length ? possible.includes(item) : isNumber ? typeof item === "number" : item !== "";
  const items = [value]
    .flat()
    .map((item) => (field ? (itemNotation(field).read(asText(item)) ?? "") : item))
    .filter(fits);
  return { ...test, value: takesList(test, field) ? items : (items[0] ?? possible[0] ?? "") };
}

/** `siblings` are the fields of the same step, which a field's `when` may name. */
export function Condition({ path, siblings }: { path: Path; siblings?: string[] }) {
  const condition = asObject(at(path));
  const { field, ref: _ref, ...test } = condition;
  const setOperator = (op: Json = "==") => {
    const [was, is] = [condition.op === "empty", op === "empty"];
    const value =
      was === is ? condition.value : swapped(path, `empty ${was}`, condition.value, `empty ${is}`);
    const { value: _value, ...rest } = condition;
    set(path, fitted(path, { ...rest, op, ...(value !== undefined && { value }) }));
  };
  // A ref is typed letter by letter, so the value is left alone until it names a field.
  const setRef = (ref: Json = "") =>
    testedField(path, { ref }) ? set(path, fitted(path, { ref, ...test })) : set([...path, "ref"], ref);
  return (
    <div class="condition">
      {siblings && (
        <Select
          bare
          needed
          path={[...path, "field"]}
          label={t("dependsOn")}
          options={[...siblings.map((name) => [name, name] as const), ["", t("outsideStep")]]}
          write={(name) => set(path, name ? fitted(path, { field: name, ...test }) : { ref: "", ...test })}
        />
      )}
      {field === undefined && <RefInput bare path={[...path, "ref"]} label={t("reference")} write={setRef} />}
      <Select bare needed path={[...path, "op"]} label={t("operator")} options="op" write={setOperator} />
      <Operand path={[...path, "value"]} condition={condition} field={testedField(path, condition)} />
    </div>
  );
}

interface OperandProps {
  path: Path;
  condition: JsonObject;
  field: JsonObject | undefined;
}

function Operand({ path, condition, field }: OperandProps) {
  if (condition.op === "empty") return <Toggle path={path} label={t("yes")} initially />;
  const [values, isList] = [valuesOf(field), takesList(condition, field)];
  const shared = { path, label: t("value"), bare: true };
  if (values.length && isList && values.length <= CHECKBOXES) return <Checks {...shared} options={values} />;
  if (values.length && !isList && ["==", "!="].includes(asText(condition.op))) {
    // The options are JSON, so that a stray "true" or "5" is not shown as the choice that it fails to be.
    return (
      <Select
        {...shared}
        needed
        options={values.map(([value, label]) => [JSON.stringify(value), label])}
        read={() => JSON.stringify(at(path))}
        write={(option) => set(path, JSON.parse(asText(option)))}
      />
    );
  }
  const moment = MOMENTS[asText(field?.type)];
  const item = field ? itemNotation(field) : LITERAL;
  return (
    <Input
      {...shared}
      code
      notation={isList ? needed(listOf(item), []) : needed(item)}
      placeholder={isList ? t("withCommas") : moment}
      offers={moment && !isList ? NEAR_NOW : undefined}
    />
  );
}

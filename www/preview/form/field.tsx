import type { ComponentChildren } from "preact";
import { at, flow, set, setFlow } from "../document/editing.js";
import { fieldsOf } from "../document/fields.js";
import {
  asObject,
  asText,
  freeName,
  isObject,
  type Json,
  type JsonObject,
  nameFrom,
  type Path,
  parsed,
  pathText,
  valueAt,
  withValue,
} from "../document/json.js";
import { textIn } from "../document/locales.js";
import { fieldNotation, MOMENTS, NEEDED_TEXT } from "../document/notation.js";
import { factsAt } from "../document/schema.js";
import { locales, shownLocale } from "../document/selection.js";
import { swapped } from "../document/set-aside.js";
import { withFieldRenamed } from "../document/uses.js";
import { maybe, t } from "../words/index.js";
import { Bound } from "./bound.js";
import { Choices } from "./choices.js";
import { Condition, fitted } from "./condition.js";
import { Input, Present, Select, Toggle } from "./controls.js";
import { FileRules } from "./files.js";
import { Fold } from "./groups.js";
import { FallsOn, Hours } from "./hours.js";
import { NameInput } from "./name.js";
import { Scale } from "./scale.js";
import { Template } from "./template.js";
import { useTypingStart } from "./typing.js";

/** The types whose rules mean the same, and those rules. */
const FAMILIES = [
  { types: ["string"], rules: ["minLength", "maxLength", "pattern", "format", "verbatim", "keep"] },
  { types: ["integer", "number"], rules: ["min", "max", "scale"] },
  { types: ["date", "datetime"], rules: ["min", "max", "prefer", "requireYear", "open"] },
  { types: ["file"], rules: ["accept", "maxBytes"] },
  { types: ["time"], rules: ["min", "max", "on"] },
];
const NOT_SHARED_WITH_FILES = ["enum", "restricted", "multiple", "default", "sensitive"];
const COMMON_FORMATS = ["name", "email", "phone"] as const;
const HEADING_KEYS = ["name", "label", "type", "required", "description"];
const ASKING_KEYS = ["question", "help", "when", "skippable", "sensitive"];

function familyOf(type: Json | undefined): { types: string[]; rules: string[] } {
  return FAMILIES.find(({ types }) => types.includes(asText(type) || "string")) ?? { types: [], rules: [] };
}

export function fieldNames(step: Path): string[] {
  return fieldsOf(at(step)).map(({ name }) => asText(name));
}

function withKeys(field: JsonObject, isKept: (key: string) => boolean): JsonObject {
  return Object.fromEntries(Object.entries(field).filter(([key]) => isKept(key)));
}

/** The field with another type. Rules that the new one cannot have are set aside until the old one is back. */
function retyped(path: Path, type: Json | undefined): JsonObject {
  const { type: old, ...field } = asObject(at(path));
  const [from, to] = [familyOf(old), familyOf(type)];
  const held = withKeys(field, (key) => from.rules.includes(key));
  const rules = swapped(path, `rules ${from.types}`, held, `rules ${to.types}`);
  const isDropped = (key: string) =>
    (old === "file") !== (type === "file") && NOT_SHARED_WITH_FILES.includes(key);
  const rest = withKeys(field, (key) => !from.rules.includes(key) && !isDropped(key));
  return { ...rest, ...(type !== undefined && { type }), ...asObject(rules) };
}

/** What is set among `keys`, in the file's own words. */
function digestOf(keys: JsonObject): string {
  const brief = (value: Json | undefined): string => {
    const shown = (isObject(value) && textIn(value, shownLocale.value)) || value;
    if (isObject(shown)) return Object.values(shown).map(brief).join(" ");
    if (!Array.isArray(shown)) return asText(shown);
    const items = shown
      .slice(0, 6)
      .map((item) => brief(asObject(item).label ?? asObject(item).value ?? item));
    return items.join(", ");
  };
  return Object.entries(keys)
    .map(([key, value]) => (value === true && key !== "default" ? key : `${key} ${brief(value)}`))
    .join(" · ");
}

export function Field({ path, tools }: { path: Path; tools: ComponentChildren }) {
  const key = (name: string) => [...path, name];
  const [field, step] = [asObject(at(path)), path.slice(0, -2)];
  const rules = withKeys(field, (key) => !HEADING_KEYS.includes(key) && !ASKING_KEYS.includes(key));
  return (
    <fieldset class="card" aria-label={t("fieldNumber", Number(path.at(-1)) + 1)}>
      <div class="columns three">
        <Label field={path} />
        <NameInput
          path={key("name")}
          label={t("name")}
          name={() => asText(at(key("name")))}
          taken={[...fieldNames(step), "STATUS", "USER_RESPONSE"]}
          renamed={(flow, _from, to) => withFieldRenamed(flow, path, to)}
          refs={(name) => [`${asText(at([...step, "id"]))}.${name}`]}
        />
        <Type field={path} />
      </div>
      <div class="field-foot">
        <div class="spread">
          <Toggle path={key("required")} label={t("required")} />
          {tools}
        </div>
        <Fold title={t("rules")} digest={digestOf(rules)}>
          <Rules path={path} />
        </Fold>
      </div>
      <Fold title={t("howAsked")} digest={digestOf(withKeys(field, (key) => ASKING_KEYS.includes(key)))}>
        <Asking path={path} />
      </Fold>
    </fieldset>
  );
}

/** A field's label. A field that still has the name that it was added with is named after it. */
function Label({ field }: { field: Path }) {
  const path = [...field, "label"];
  const typing = useTypingStart(() => flow.value);
  const write = (label: Json | undefined) =>
    typing.edit((start) => {
      const labelled = withValue(start, path, label);
      const isUnnamed = /^field(_\d+)?$/.test(asText(valueAt(start, [...field, "name"])));
      const name = isUnnamed && nameFrom(asText(textIn(label, locales.value[0])), "_");
      const taken = fieldNames(field.slice(0, -2)).toSpliced(Number(field.at(-1)), 1);
      setFlow(name ? withFieldRenamed(labelled, field, freeName(name, taken)) : labelled, pathText(path));
    });
  return <Input path={path} label={t("label")} notation={NEEDED_TEXT} write={write} onBlur={typing.end} />;
}

/** A field's type. The formats that most forms ask for are offered beside the types, where authors look for them. */
function Type({ field }: { field: Path }) {
  const { type = "string", format } = asObject(at(field));
  const isCommon = (option: Json | undefined) => COMMON_FORMATS.some((common) => common === option);
  const types = factsAt(flow.value, [...field, "type"]).words.map(
    (word) => [word, maybe(`type.${word}`) ?? word] as const,
  );
  const formats = COMMON_FORMATS.map((word) => [word, t(`format.${word}`)] as const);
  const write = (option: Json | undefined) => {
    const isText = isCommon(option) || option === "string";
    const retypedField = retyped(field, isText ? undefined : option);
    const dropsFormat = option === "string" && isCommon(retypedField.format);
    set(
      field,
      isCommon(option) || dropsFormat
        ? withValue(retypedField, ["format"], dropsFormat ? undefined : option)
        : retypedField,
    );
  };
  return (
    <Select
      needed
      path={[...field, "type"]}
      label={t("type")}
      options={types.toSpliced(1, 0, ...formats)}
      read={() => (type === "string" && isCommon(format) ? format : type)}
      write={write}
    />
  );
}

function Rules({ path }: { path: Path }) {
  const key = (name: string) => [...path, name];
  const field = asObject(at(path));
  const { rules } = familyOf(field.type);
  if (field.type === "file") return <FileRules field={path} />;
  const isFreeText = !field.enum && !field.pattern && !field.verbatim && (field.format ?? "name") === "name";
  return (
    <>
      <Input path={key("description")} label={t("description")} hint={t("fieldDescriptionHint")} />
      <Choices field={path} />
      {((field.type === "integer" && !field.enum) || field.scale !== undefined) && <Scale field={path} />}
      {rules.includes("open") && <Hours field={path} />}
      {rules.includes("on") && <FallsOn field={path} />}
      {rules.includes("min") && (
        <>
          <Bound path={key("min")} label={t("min")} />
          <Bound path={key("max")} label={t("max")} />
        </>
      )}
      {rules.includes("pattern") && (
        <>
          <div class="columns three">
            <Select path={key("format")} label={t("format")} options="format" />
            <Input path={key("minLength")} label={t("minLength")} placeholder="" />
            <Input path={key("maxLength")} label={t("maxLength")} placeholder="" />
          </div>
          <Input path={key("pattern")} label={t("pattern")} code placeholder="[A-Z]{2}-\d{6}" />
          <Toggle path={key("verbatim")} label={t("verbatim")} hint={t("verbatimHint")} />
          {(isFreeText || field.keep !== undefined) && (
            <Select path={key("keep")} label={t("keep")} options="keep" unset={t("fromLabel")} />
          )}
        </>
      )}
      {rules.includes("prefer") && (
        <div class="columns">
          <Select path={key("prefer")} label={t("prefer")} options="prefer" />
          <Select
            path={key("requireYear")}
            label={t("requireYear")}
            options={[
              ["true", t("yes")],
              ["false", t("no")],
            ]}
            unset={t("forBirthDates")}
            write={(option) => set(key("requireYear"), parsed(asText(option)))}
          />
        </div>
      )}
      <div class="columns">
        <Input
          path={key("default")}
          label={t("default")}
          notation={fieldNotation(field)}
          offers={field.type === "boolean" ? ["true", "false"] : undefined}
          placeholder={MOMENTS[asText(field.type)]}
        />
        <Input path={key("invalidMessage")} label={t("invalidMessage")} />
      </div>
    </>
  );
}

function Asking({ path }: { path: Path }) {
  const key = (name: string) => [...path, name];
  const [step, index] = [path.slice(0, -2), Number(path.at(-1))];
  const siblings = fieldNames(step).toSpliced(index, 1);
  const nearest = siblings[Math.max(0, index - 1)];
  const subject: JsonObject = nearest === undefined ? { ref: "" } : { field: nearest };
  return (
    <>
      <Template path={key("question")} step={step} label={t("ownQuestion")} empty={t("ownQuestionEmpty")} />
      <Input path={key("help")} label={t("help")} hint={t("helpHint")} />
      <div class="columns">
        <Toggle path={key("skippable")} label={t("skippable")} hint={t("skippableHint")} />
        <Toggle
          path={key("sensitive")}
          label={t("sensitive")}
          hint={t("sensitiveHint")}
          initially={at(key("format")) === "iban"}
        />
      </div>
      <Present path={key("when")} label={t("onlyWhen")} fresh={fitted(key("when"), { ...subject, op: "==" })}>
        <Condition path={key("when")} siblings={siblings} />
      </Present>
    </>
  );
}

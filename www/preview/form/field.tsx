import type { ComponentChildren } from "preact";
import { at, flow, setFlow } from "../document/editing.js";
import {
  asList,
  asObject,
  asText,
  type Json,
  type Path,
  pathText,
  valueAt,
  withKeyRenamed,
  withValue,
} from "../document/json.js";
import { withRefRenamed } from "../document/refs.js";
import { t } from "../words/index.js";
import { Choices } from "./choices.js";
import {
  Input,
  LITERAL,
  listOf,
  NameInput,
  NEEDED_TEXT,
  type Notation,
  NUMBER,
  RefInput,
  Select,
  TEXT,
  Toggle,
} from "./controls.js";
import { Fold } from "./groups.js";

const TYPES = ["string", "integer", "number", "boolean", "date", "time", "datetime"] as const;
const FORMATS = ["email", "phone", "url", "uuid"] as const;
/** A sample of how each kind of moment is written. */
export const MOMENTS: Record<string, string> = {
  date: "2026-03-09",
  time: "14:30",
  datetime: "2026-03-09 14:30",
};

/** The rules that the form shows for a type. The others go when the type changes, or they could not be mended. */
function rulesOf(type: string): string[] {
  if (type === "string") return ["minLength", "maxLength", "pattern", "format"];
  if (type === "date" || type === "datetime") return ["min", "max", "prefer"];
  return type === "boolean" ? [] : ["min", "max"];
}

function typeAt(field: Path): string {
  return asText(at([...field, "type"])) || "string";
}

function scalarNotation(type: string): Notation {
  if (type === "integer" || type === "number") return NUMBER;
  return type === "boolean" ? LITERAL : TEXT;
}

/** How a value of the field at `field` is typed. */
export function notationOf(field: Path): Notation {
  const scalar = scalarNotation(typeAt(field));
  return at([...field, "multiple"]) === true ? listOf(scalar) : scalar;
}

export function fieldNames(step: Path): string[] {
  return asList(at([...step, "fields"])).map((field) => asText(asObject(field).name));
}

/** Renames a field, also in refs, in the step's examples, and in other fields' bounds. */
function rename(path: Path, to: string): void {
  const [step, from] = [path.slice(0, -2), asText(at([...path, "name"]))];
  const id = asText(at([...step, "id"]));
  let next: Json | undefined = withRefRenamed(
    withValue(flow.value, [...path, "name"], to),
    `${id}.${from}`,
    `${id}.${to}`,
  );
  for (const index of asList(at([...step, "examples"])).keys()) {
    const values = [...step, "examples", index, "values"];
    next = withValue(next, values, withKeyRenamed(asObject(at(values)), from, to));
  }
  for (const index of fieldNames(step).keys()) {
    for (const link of ["min", "max"].map((key) => [...step, "fields", index, key, "field"])) {
      if (valueAt(next, link) === from) next = withValue(next, link, to);
    }
  }
  setFlow(next, pathText([...path, "name"]));
}

function retype(path: Path, type: Json | undefined): void {
  const kept = rulesOf(asText(type) || "string");
  const dropped = TYPES.flatMap(rulesOf).filter((key) => !kept.includes(key));
  const field = dropped.reduce(
    (next, key) => withValue(next, [key], undefined),
    withValue(at(path), ["type"], type),
  );
  setFlow(withValue(flow.value, path, field));
}

/** The rules that are set, in the file's own words. */
function digestOf(path: Path): string {
  const {
    name: _name,
    label: _label,
    type: _type,
    required: _required,
    description: _description,
    ...rules
  } = asObject(at(path));
  const brief = (value: Json): string =>
    Array.isArray(value)
      ? value
          .slice(0, 6)
          .map((item) => asText(asObject(item).label ?? asObject(item).value ?? item))
          .join(", ")
      : typeof value === "object" && value
        ? Object.values(value).map(asText).join(" + ")
        : asText(value);
  return Object.entries(rules)
    .map(([key, value]) => (value === true && key !== "default" ? key : `${key} ${brief(value)}`))
    .join(" · ");
}

export function Field({ path, tools }: { path: Path; tools: ComponentChildren }) {
  const key = (name: string) => [...path, name];
  const type = typeAt(path);
  const rules = rulesOf(type);
  return (
    <fieldset class="card" aria-label={t("fieldNumber", Number(path.at(-1)) + 1)}>
      <div class="columns three">
        <NameInput
          path={key("name")}
          label={t("name")}
          name={() => asText(at(key("name")))}
          taken={[...fieldNames(path.slice(0, -2)), "STATUS", "USER_RESPONSE"]}
          rename={(to) => rename(path, to)}
        />
        <Input path={key("label")} label={t("label")} notation={NEEDED_TEXT} />
        <Select
          path={key("type")}
          label={t("type")}
          options={TYPES.map((type) => [type, t(`type.${type}`)])}
          write={(type) => retype(path, type)}
        />
      </div>
      <div class="field-foot">
        <div class="spread">
          <Toggle path={key("required")} label={t("required")} initially />
          {tools}
        </div>
        <Fold title={t("rules")} digest={digestOf(path)}>
          <Input path={key("description")} label={t("description")} hint={t("fieldDescriptionHint")} />
          {(type !== "boolean" || at(key("enum")) !== undefined) && (
            <Choices field={path} notation={scalarNotation(type)} />
          )}
          {rules.includes("min") && (
            <>
              <Bound path={key("min")} label={t("min")} />
              <Bound path={key("max")} label={t("max")} />
            </>
          )}
          {rules.includes("pattern") && (
            <>
              <div class="columns three">
                <Select
                  path={key("format")}
                  label={t("format")}
                  options={[
                    ["", t("any")],
                    ...FORMATS.map((format) => [format, t(`format.${format}`)] as const),
                  ]}
                />
                <Input path={key("minLength")} label={t("minLength")} notation={NUMBER} />
                <Input path={key("maxLength")} label={t("maxLength")} notation={NUMBER} />
              </div>
              <Input path={key("pattern")} label={t("pattern")} code placeholder="[A-Z]{2}-\d{6}" />
            </>
          )}
          {rules.includes("prefer") && (
            <Select
              path={key("prefer")}
              label={t("prefer")}
              options={[
                ["future", t("future")],
                ["past", t("past")],
              ]}
            />
          )}
          <div class="columns">
            <Input
              path={key("default")}
              label={t("default")}
              notation={notationOf(path)}
              offers={type === "boolean" ? ["true", "false"] : undefined}
              placeholder={MOMENTS[type]}
            />
            <Input path={key("invalidMessage")} label={t("invalidMessage")} />
          </div>
        </Fold>
      </div>
    </fieldset>
  );
}

function Bound({ path, label }: { path: Path; label: string }) {
  const field = path.slice(0, -1);
  const [type, bound] = [typeAt(field), asObject(at(path))];
  const kind = ["ref", "field"].find((key) => key in bound) ?? "value";
  const others = fieldNames(field.slice(0, -2)).filter((name) => name !== at([...field, "name"]));
  const fresh: Record<string, Json> = { ref: { ref: "" }, field: { field: others[0] ?? "" } };
  const example = MOMENTS[type];
  return (
    <div class="columns three bottom bound">
      <Select
        needed
        path={[...path, "kind"]}
        label={label}
        value={kind}
        options={[
          ["value", t("fixed")],
          ["field", t("anotherField")],
          ["ref", t("reference")],
        ]}
        write={(kind) => setFlow(withValue(flow.value, path, fresh[asText(kind)]))}
      />
      {kind === "value" && (
        <Input
          bare
          path={path}
          label={`${label} (${t("value")})`}
          notation={scalarNotation(type)}
          placeholder={example ? `now, now+14d, ${example}` : t("noLimit")}
          offers={example ? ["now", "now+1h", "now+14d", "now+3mo"] : undefined}
        />
      )}
      {kind === "ref" && <RefInput bare path={[...path, "ref"]} label={`${label} (${t("reference")})`} />}
      {kind === "field" && (
        <>
          <Select
            bare
            needed
            path={[...path, "field"]}
            label={t("anotherField")}
            options={others.map((name) => [name, name])}
          />
          <Input
            bare
            path={[...path, "plus"]}
            label={t("plus")}
            notation={NUMBER}
            placeholder={`${t("plus")}: ${example ? "1d, 30m" : "1"}`}
          />
        </>
      )}
    </div>
  );
}

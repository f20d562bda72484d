import { useState } from "preact/hooks";
import { at, flow, removing, set, setFlow } from "../document/editing.js";
import {
  asList,
  asObject,
  asText,
  freeName,
  isObject,
  type Json,
  type JsonObject,
  type Path,
  pathText,
  same,
  withValue,
} from "../document/json.js";
import { localeName, textIn, withTextIn } from "../document/locales.js";
import { listOf, needed, TEXT, typeNotation, writtenChoicesOf } from "../document/notation.js";
import { locales, shownLocale } from "../document/selection.js";
import { swapped } from "../document/set-aside.js";
import { choiceValues, withChoices } from "../document/uses.js";
import { t } from "../words/index.js";
import { Input, RefInput, Switch, Toggle } from "./controls.js";
import { List } from "./groups.js";
import { Place } from "./place.js";
import { useTypingStart } from "./typing.js";

/** Each row has four boxes, so a longer table is quicker to edit as JSON. */
const TABLE_ROWS = 200;

function detailed(choice: Json | undefined): JsonObject {
  return isObject(choice) ? choice : { value: choice ?? "" };
}

function plain(choice: Json): Json {
  return detailed(choice).value ?? "";
}

function choicesAt(field: Path): Json[] {
  return writtenChoicesOf(asObject(at(field)));
}

/** The props of a box in which values of a field's choices are typed. Their uses follow them. */
function useValueTyping(field: Path) {
  const typing = useTypingStart(() => flow.value);
  const write = (choices: Json | undefined) => {
    let isAddition = false;
    typing.edit((start) => {
      setFlow(withChoices(start, field, choices), pathText(field));
      isAddition = choiceValues(start, field).every((value) =>
        choiceValues(flow.value, field).includes(value),
      );
    });
    // What is typed next may rename a choice, and is told from an addition best by the list as it is now.
    if (isAddition) typing.end();
  };
  return { write, onBlur: typing.end };
}

/** A field's `enum`: one line, a table with labels and synonyms, or a ref. */
export function Choices({ field }: { field: Path }) {
  const path = [...field, "enum"];
  const { enum: written, restricted, multiple } = asObject(at(field));
  const choices = choicesAt(field);
  const typing = useValueTyping(field);
  const [wantsTable, setWantsTable] = useState(false);
  const isTable = choices.some(isObject) || (wantsTable && typeof written !== "string");
  const form = isObject(written) ? "ref" : isTable ? "table" : "line";
  if (form !== "ref" && shownLocale.value !== locales.value[0]) return <Translation field={field} />;

  // A line keeps the values of a table, whose labels and synonyms come back with it.
  const change = (next: Json | undefined) => {
    setWantsTable(next === "table");
    const shape = (form: Json | undefined) => (form === "ref" ? "ref" : "list");
    const kept = swapped(path, shape(form), form === "ref" ? written : choices, shape(next));
    const table = asList(swapped(path, `as ${form}`, choices, "as table"));
    const labelled = (value: Json) => table.find((choice) => same(plain(choice), value)) ?? value;
    const values = asList(kept).map(plain);
    const listed = values.length ? values.map(next === "table" ? labelled : plain) : undefined;
    const edit = () => set(path, next === "ref" ? (kept ?? { ref: "" }) : listed);
    if (choices.some(isObject)) removing(t("labelsRemoved"), edit);
    else edit();
  };
  return (
    <div class="stack tight">
      <div class="inline">
        <Switch
          needed
          path={[...path, "form"]}
          label={t("choices")}
          options={[
            ["line", t("choicesLine")],
            ["table", t("choicesTable")],
            ["ref", t("reference")],
          ]}
          read={() => form}
          write={change}
        />
      </div>
      {form === "line" && (
        <Input
          bare
          {...typing}
          path={path}
          label={t("choicesList")}
          notation={listOf(typeNotation(asObject(at(field))))}
          placeholder={t("choicesExample")}
        />
      )}
      {form === "ref" && <Rows path={path} />}
      {form === "table" && <Table field={field} />}
      {(written !== undefined || restricted || multiple) && (
        <div class="columns">
          <Toggle path={[...field, "restricted"]} label={t("restricted")} hint={t("restrictedHint")} />
          <Toggle path={[...field, "multiple"]} label={t("multiple")} hint={t("multipleHint")} />
        </div>
      )}
    </div>
  );
}

/** Choices by reference, which may be rows of any shape. */
function Rows({ path }: { path: Path }) {
  return (
    <>
      <RefInput bare path={[...path, "ref"]} label={t("choicesRef")} />
      <div class="columns three">
        <Input code path={[...path, "value"]} label={t("rowValue")} placeholder="id" />
        <Input code path={[...path, "label"]} label={t("rowLabel")} placeholder="{{ name }}" />
        <Input code path={[...path, "note"]} label={t("rowNote")} placeholder="{{ price }} €" />
      </div>
      <p class="hint">{t("rowsHint")}</p>
    </>
  );
}

function Table({ field }: { field: Path }) {
  const count = choicesAt(field).length;
  if (count > TABLE_ROWS) return <p class="hint">{t("manyChoices", count)}</p>;
  const isText = typeNotation(asObject(at(field))) === TEXT;
  const fresh = (items: Json[]) =>
    isText ? freeName("choice", items.map(plain).map(asText)) : items.length + 1;
  return (
    <List path={[...field, "enum"]} add={t("addChoice")} fresh={fresh}>
      {(choice, tools) => (
        <div class="choice">
          <Value field={field} index={Number(choice.at(-1))} />
          <Wording field={field} index={Number(choice.at(-1))} />
          {tools}
        </div>
      )}
    </List>
  );
}

/** The choices in a language other than the first. Their values are every language's, so those are only shown. */
function Translation({ field }: { field: Path }) {
  const choices = choicesAt(field);
  const rows = choices.length > TABLE_ROWS ? [] : choices;
  return (
    <Place path={[...field, "enum"]} class="stack tight">
      <span class="label">{t("choices")}</span>
      {rows.map((choice, index) => (
        <div key={index} class="choice translation">
          <span>{asText(textIn(detailed(choice).label, locales.value[0]) ?? plain(choice))}</span>
          <Wording field={field} index={index} />
        </div>
      ))}
      <p class="hint">
        {rows === choices
          ? t("choicesInFirst", localeName(locales.value[0]))
          : t("manyChoices", choices.length)}
      </p>
    </Place>
  );
}

interface CellProps {
  field: Path;
  index: number;
}

/** The field's choices with other keys in one. A choice stays a plain value until it has more than that. */
function withKeys({ field, index }: CellProps, keys: Record<string, Json | undefined>): Json[] {
  const choices = choicesAt(field);
  const entries = Object.entries({ ...detailed(choices[index]), ...keys });
  const next = asObject(Object.fromEntries(entries.filter(([, value]) => value !== undefined)));
  return choices.with(index, Object.keys(next).length === 1 ? plain(next) : next);
}

function Value({ field, index }: CellProps) {
  const typing = useValueTyping(field);
  const write = (value: Json | undefined) => {
    const [{ label, value: old }, [first]] = [detailed(choicesAt(field)[index]), locales.value];
    // A translated choice whose first language shows its value goes on doing so.
    const showsValue = isObject(label) && asText(textIn(label, first)) === asText(old);
    const relabelled = showsValue ? withTextIn(label, locales.value, first, asText(value)) : label;
    typing.write(withKeys({ field, index }, { value, label: relabelled }));
  };
  return (
    <Input
      bare
      path={[...field, "enum", index, "value"]}
      label={t("value")}
      notation={needed(typeNotation(asObject(at(field))))}
      read={() => plain(choicesAt(field)[index] ?? "")}
      write={write}
      onBlur={typing.onBlur}
    />
  );
}

/** A choice's label, synonyms and note. */
function Wording({ field, index }: CellProps) {
  const choice = () => detailed(choicesAt(field)[index]);
  const cell = (key: string) => {
    const path = [...field, "enum", index, key];
    return {
      bare: true,
      path,
      read: () => choice()[key],
      write: (words: Json | undefined) =>
        setFlow(
          withValue(flow.value, [...field, "enum"], withKeys({ field, index }, { [key]: words })),
          pathText(path),
        ),
    };
  };
  return (
    <>
      <Input {...cell("label")} label={t("label")} notation={TEXT} unwritten={asText(choice().value)} />
      <Input {...cell("synonyms")} label={t("synonyms")} notation={listOf(TEXT)} />
      <Input {...cell("note")} label={t("choiceNote")} notation={TEXT} />
    </>
  );
}

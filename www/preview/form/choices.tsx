import { useState } from "preact/hooks";
import { at, set } from "../document/editing.js";
import {
  asList,
  asObject,
  asText,
  freeName,
  isObject,
  type Json,
  type JsonObject,
  type Path,
  same,
  withValue,
} from "../document/json.js";
import { listOf, type Notation, needed, TEXT, typeNotation } from "../document/notation.js";
import { swapped } from "../document/set-aside.js";
import { t } from "../words/index.js";
import { Input, RefInput, Switch, Toggle } from "./controls.js";
import { List } from "./groups.js";

/** Each row has four boxes, so a longer table is quicker to edit as JSON. */
const TABLE_ROWS = 200;

function detailed(choice: Json | undefined): JsonObject {
  return isObject(choice) ? choice : { value: choice ?? "" };
}

function plain(choice: Json): Json {
  return detailed(choice).value ?? "";
}

/** A field's `enum`: one line, a table with labels and synonyms, or a ref. */
export function Choices({ field }: { field: Path }) {
  const path = [...field, "enum"];
  const { enum: written, restricted, multiple } = asObject(at(field));
  const notation = typeNotation(asObject(at(field)));
  const line = listOf(notation);
  const choices = asList(typeof written === "string" ? line.read(written) : written);
  const [wantsTable, setWantsTable] = useState(false);
  const isTable = choices.some(isObject) || (wantsTable && typeof written !== "string");
  const form = isObject(written) ? "ref" : isTable ? "table" : "line";

  // A line keeps the values of a table, whose labels and synonyms come back with it.
  const change = (next: Json | undefined) => {
    setWantsTable(next === "table");
    const shape = (form: Json | undefined) => (form === "ref" ? "ref" : "list");
    const kept = swapped(path, shape(form), form === "ref" ? written : choices, shape(next));
    const table = asList(swapped(path, `as ${form}`, choices, "as table"));
    const labelled = (value: Json) => table.find((choice) => same(plain(choice), value)) ?? value;
    const values = asList(kept).map(plain);
    if (next === "ref") set(path, kept ?? { ref: "" });
    else set(path, values.length ? values.map(next === "table" ? labelled : plain) : undefined);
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
        <Input bare path={path} label={t("choicesList")} notation={line} placeholder={t("choicesExample")} />
      )}
      {form === "ref" && <Rows path={path} />}
      {form === "table" && <Table path={path} notation={notation} />}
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

function Table({ path, notation }: { path: Path; notation: Notation }) {
  const count = asList(at(path)).length;
  if (count > TABLE_ROWS) return <p class="hint">{t("manyChoices", count)}</p>;
  const fresh = (items: Json[]) =>
    notation === TEXT ? freeName("choice", items.map(plain).map(asText)) : items.length + 1;
  return (
    <List path={path} add={t("addChoice")} fresh={fresh}>
      {(choice, tools) => (
        <div class="choice">
          <Cell choice={choice} column="value" notation={needed(notation)} />
          <Cell choice={choice} column="label" notation={TEXT} />
          <Cell choice={choice} column="synonyms" notation={listOf(TEXT)} />
          <Cell choice={choice} column="note" notation={TEXT} />
          {tools}
        </div>
      )}
    </List>
  );
}

interface CellProps {
  choice: Path;
  column: "value" | "label" | "synonyms" | "note";
  notation: Notation;
}

/** A choice stays a plain value in the file until it has more than that. */
function Cell({ choice, column, notation }: CellProps) {
  const write = (value: Json | undefined) => {
    const next = asObject(withValue(detailed(at(choice)), [column], value));
    set(choice, Object.keys(next).length === 1 ? next.value : next);
  };
  return (
    <Input
      bare
      path={[...choice, column]}
      label={t(column === "note" ? "choiceNote" : column)}
      notation={notation}
      read={() => detailed(at(choice))[column]}
      write={write}
    />
  );
}

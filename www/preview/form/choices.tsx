import { useState } from "preact/hooks";
import { at, set } from "../document/editing.js";
import {
  asList,
  asObject,
  asText,
  freeName,
  isObject,
  type Json,
  type Path,
  withValue,
} from "../document/json.js";
import { tell } from "../parts/notice.js";
import { t } from "../words/index.js";
import { Input, listOf, type Notation, RefInput, Switch, TEXT, Toggle } from "./controls.js";
import { List } from "./groups.js";

/** Each row has three boxes, so a longer table is quicker to edit as JSON. */
const TABLE_ROWS = 200;

function detailed(choice: Json | undefined): Json {
  return isObject(choice) ? choice : { value: choice ?? "" };
}

/** A field's `enum`: one line, a table with labels and synonyms, or a ref. `notation` is that of one value. */
export function Choices({ field, notation }: { field: Path; notation: Notation }) {
  const path = [...field, "enum"];
  const written = at(path);
  const line = listOf(notation);
  const choices = asList(typeof written === "string" ? line.read(written) : written);
  const [wantsTable, setWantsTable] = useState(false);
  const needsTable = choices.some((choice) => isObject(choice) || /[,，]/.test(asText(choice)));
  const kind = isObject(written)
    ? "ref"
    : needsTable || (wantsTable && typeof written !== "string")
      ? "table"
      : "line";

  const change = (next: Json | undefined) => {
    setWantsTable(next === "table");
    if (next === "ref" ? choices.length : needsTable) tell(t("choicesDropped"));
    const kept = next === "table" ? choices : choices.map((choice) => asObject(detailed(choice)).value ?? "");
    const plain = next === "line" ? line.read(line.show(kept)) : kept.length ? kept : undefined;
    set(path, next === "ref" ? { ref: "" } : plain);
  };
  const options = [
    ["line", t("choicesLine")],
    ["table", t("choicesTable")],
    ["ref", t("reference")],
  ] as const;
  return (
    <div class="stack tight">
      <div class="inline">
        <Switch
          needed
          path={[...path, "kind"]}
          label={t("choices")}
          value={kind}
          options={options}
          write={change}
        />
      </div>
      {kind === "line" && (
        <Input bare path={path} label={t("choicesList")} notation={line} placeholder={t("choicesExample")} />
      )}
      {kind === "ref" && <RefInput bare path={[...path, "ref"]} label={t("choicesRef")} />}
      {kind === "table" && choices.length > TABLE_ROWS && (
        <p class="hint">{t("manyChoices", choices.length)}</p>
      )}
      {kind === "table" && choices.length <= TABLE_ROWS && (
        <List
          path={path}
          add={t("addChoice")}
          fresh={(items) =>
            notation === TEXT
              ? freeName(
                  "choice",
                  items.map((item) => asText(asObject(detailed(item)).value)),
                )
              : items.length + 1
          }
        >
          {(choice, tools) => (
            <div class="choice">
              <Cell choice={choice} column="value" notation={notation} />
              <Cell choice={choice} column="label" notation={TEXT} />
              <Cell choice={choice} column="synonyms" notation={listOf(TEXT)} />
              {tools}
            </div>
          )}
        </List>
      )}
      {(written !== undefined || at([...field, "restricted"]) || at([...field, "multiple"])) && (
        <div class="columns">
          <Toggle path={[...field, "restricted"]} label={t("restricted")} hint={t("restrictedHint")} />
          <Toggle path={[...field, "multiple"]} label={t("multiple")} hint={t("multipleHint")} />
        </div>
      )}
    </div>
  );
}

interface CellProps {
  choice: Path;
  column: "value" | "label" | "synonyms";
  notation: Notation;
}

/** A choice stays a plain value in the file until it has a label or a synonym. */
function Cell({ choice, column, notation }: CellProps) {
  const write = (value: Json | undefined) => {
    const next = asObject(
      withValue(detailed(at(choice)), [column], column === "value" ? (value ?? "") : value),
    );
    set(choice, Object.keys(next).length === 1 ? next.value : next);
  };
  const shown = { ...notation, show: () => notation.show(asObject(detailed(at(choice)))[column]) };
  return <Input bare path={[...choice, column]} label={t(column)} notation={shown} write={write} />;
}

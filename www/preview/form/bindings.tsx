import { at, flow } from "../document/editing.js";
import { fieldBehind } from "../document/fields.js";
import { asObject, asText, type Path } from "../document/json.js";
import { NEEDED_LITERAL, NEEDED_TEXT } from "../document/notation.js";
import { t } from "../words/index.js";
import { between, Input, RefInput, Select, Toggle } from "./controls.js";
import { Entries, Fold } from "./groups.js";

interface BindingsProps {
  path: Path;
  add: string;
  /** The name of a new binding. */
  name?: string;
  needed?: boolean;
}

/** Names, each bound to a fixed value, a ref or an expression. */
export function Bindings({ path, add, name = "name", needed }: BindingsProps) {
  return (
    <Entries path={path} add={add} needed={needed} fresh={[name, { value: "" }]}>
      {(binding) => <Source path={binding} />}
    </Entries>
  );
}

export function StepInputs({ path }: { path: Path }) {
  const names = Object.keys(asObject(at([...path, "inputs"])));
  return (
    <Fold title={t("stepInputs")} digest={names.join(", ") || t("stepInputsHint")}>
      <Bindings path={[...path, "inputs"]} add={t("addInput")} />
    </Fold>
  );
}

function Source({ path }: { path: Path }) {
  const { value: _value, ref, expr, display, ...rest } = asObject(at(path));
  const form = expr !== undefined ? "expr" : ref !== undefined ? "ref" : "value";
  const isField = fieldBehind(flow.value, asText(ref))?.name !== undefined;
  return (
    <div class="source">
      <Select
        {...between({ path }, form, (next) => ({ [next]: "", ...rest }))}
        bare
        label={t("source")}
        options={[
          ["value", t("fixed")],
          ["ref", t("reference")],
          ["expr", t("formula")],
        ]}
      />
      {form === "value" && (
        <Input bare path={[...path, "value"]} label={t("value")} notation={NEEDED_LITERAL} />
      )}
      {form === "ref" && <RefInput bare path={[...path, "ref"]} label={t("reference")} />}
      {form === "expr" && (
        <Input
          bare
          code
          path={[...path, "expr"]}
          label={t("formula")}
          notation={NEEDED_TEXT}
          placeholder='(table.guests * 42) | money("EUR")'
        />
      )}
      <Input bare path={[...path, "description"]} label={t("description")} />
      {(isField || display !== undefined) && <Toggle path={[...path, "display"]} label={t("display")} />}
    </div>
  );
}

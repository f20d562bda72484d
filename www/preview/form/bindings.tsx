import { at, set } from "../document/editing.js";
import { asObject, asText, type Json, type Path, valueAt, withValue } from "../document/json.js";
import { t } from "../words/index.js";
import { Input, NEEDED_LITERAL, RefInput, Select } from "./controls.js";
import { Entries } from "./groups.js";

interface BindingsProps {
  path: Path;
  add: string;
  /** The name of a new binding. */
  name?: string;
  needed?: boolean;
}

/** Names, each bound to a fixed value or to a ref. */
export function Bindings({ path, add, name = "name", needed }: BindingsProps) {
  return (
    <Entries
      path={path}
      add={add}
      needed={needed}
      fresh={[name, { value: "" }]}
      follow={path.at(-1) === "inputs" ? inTemplates(path.slice(0, -1)) : undefined}
    >
      {(binding) => <Source path={binding} />}
    </Entries>
  );
}

function Source({ path }: { path: Path }) {
  const { value: _value, ref, ...rest } = asObject(at(path));
  return (
    <div class="source">
      <Select
        bare
        needed
        path={[...path, "source"]}
        label={t("source")}
        value={ref === undefined ? "value" : "ref"}
        options={[
          ["value", t("fixed")],
          ["ref", t("reference")],
        ]}
        write={(kind) => set(path, { [asText(kind)]: "", ...rest })}
      />
      {ref === undefined ? (
        <Input bare path={[...path, "value"]} label={t("value")} notation={NEEDED_LITERAL} />
      ) : (
        <RefInput bare path={[...path, "ref"]} label={t("reference")} />
      )}
      <Input bare path={[...path, "description"]} label={t("description")} />
    </div>
  );
}

/** Renames an input where it opens a `{{ … }}` of the step's templates. The core reports any other use. */
function inTemplates(step: Path) {
  return (flow: Json | undefined, from: string, to: string) =>
    ["question", "constraints", "text"].reduce((next, key) => {
      const template = valueAt(next, [...step, key]);
      if (typeof template !== "string") return next;
      const renamed = template.replace(/(\{\{-?\s*)([^\s.|[}]+)/g, (whole, start, name) =>
        name === from ? start + to : whole,
      );
      return withValue(next, [...step, key], renamed);
    }, flow);
}

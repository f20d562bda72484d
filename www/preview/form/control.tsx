/** The forms of the steps that hold other steps, which are themselves edited from the outline. */

import { at, set } from "../document/editing.js";
import { asObject, asText, isObject, type Json, type Path } from "../document/json.js";
import { t } from "../words/index.js";
import { Input, NEEDED_LITERAL, NUMBER, RefInput, Select, Switch, Toggle } from "./controls.js";
import { List, Section } from "./groups.js";

const COMPARISONS = ["==", "!=", "<", "<=", ">", ">="].map((op) => [op, op] as const);

function Condition({ path }: { path: Path }) {
  const { ref = "", op, value = "" } = asObject(at(path));
  const setOperator = (next: Json = "==") => {
    const operand = next === "in" ? [value].flat() : Array.isArray(value) ? (value[0] ?? "") : value;
    set(path, next === "empty" ? { ref, op: next } : { ref, op: next, value: operand });
  };
  return (
    <div class="condition">
      <RefInput bare path={[...path, "ref"]} label={t("reference")} />
      <Select
        bare
        needed
        path={[...path, "op"]}
        label={t("operator")}
        options={[...COMPARISONS, ["in", t("isIn")], ["empty", t("isEmpty")]]}
        write={setOperator}
      />
      {op === "empty" ? (
        <Toggle path={[...path, "value"]} label={t("yes")} initially />
      ) : (
        <Input bare code path={[...path, "value"]} label={t("value")} notation={NEEDED_LITERAL} />
      )}
    </div>
  );
}

export function BranchForm({ path }: { path: Path }) {
  const newCase = (cases: Json[]) => {
    const ref = asText(asObject(asObject(cases.at(-1)).when).ref);
    return { when: { ref, op: "==", value: "" }, steps: [] };
  };
  return (
    <Section title={t("cases")} hint={t("casesHint")}>
      <List path={[...path, "cases"]} add={t("addCase")} fresh={newCase}>
        {(item, tools) => (
          <div class="card">
            <div class="spread">
              <span class="label">{t("caseNumber", Number(item.at(-1)) + 1)}</span>
              {tools}
            </div>
            <Condition path={[...item, "when"]} />
          </div>
        )}
      </List>
    </Section>
  );
}

export function RepeatForm({ path }: { path: Path }) {
  const { times: _times, over, ...rest } = asObject(at(path));
  const until = [...path, "until"];
  return (
    <Section title={t("step.repeat")} hint={t("repeatHint", asText(rest.id))}>
      <Switch
        needed
        path={[...path, "extent"]}
        label={t("extent")}
        value={over === undefined ? "times" : "over"}
        options={[
          ["times", t("someTimes")],
          ["over", t("overList")],
        ]}
        write={(extent) => set(path, extent === "over" ? { ...rest, over: "" } : { ...rest, times: 2 })}
      />
      {over === undefined ? (
        <Input path={[...path, "times"]} label={t("times")} notation={NUMBER} />
      ) : (
        <RefInput path={isObject(over) ? [...path, "over", "ref"] : [...path, "over"]} label={t("list")} />
      )}
      <label class="toggle">
        <input
          type="checkbox"
          checked={at(until) !== undefined}
          onChange={({ currentTarget }) =>
            set(until, currentTarget.checked ? { ref: "", op: "==", value: true } : undefined)
          }
        />
        {t("until")}
      </label>
      {at(until) !== undefined && <Condition path={until} />}
    </Section>
  );
}

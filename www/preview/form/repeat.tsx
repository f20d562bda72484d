/** How often a repeat runs, and what it collects. Its steps are edited from the outline. */

import { at, set } from "../document/editing.js";
import { asObject, asText, isObject, type JsonObject, type Path } from "../document/json.js";
import { t } from "../words/index.js";
import { Bindings } from "./bindings.js";
import { Condition } from "./condition.js";
import { between, Input, Present, RefInput, Switch } from "./controls.js";
import { Section } from "./groups.js";

const FRESH: Record<string, JsonObject> = {
  times: { times: 2 },
  counted: { times: { ref: "" } },
  over: { over: "" },
};

export function RepeatForm({ path }: { path: Path }) {
  const { times = null, over, ...rest } = asObject(at(path));
  const form = over !== undefined ? "over" : isObject(times) ? "counted" : "times";
  const extent = {
    path,
    read: (): JsonObject => (over === undefined ? { times } : { over }),
    write: (next: unknown) => set(path, { ...rest, ...asObject(next) }),
  };
  return (
    <>
      <Section title={t("step.repeat")} hint={t("repeatHint", asText(rest.id))}>
        <Switch
          {...between(extent, form, (next) => FRESH[next])}
          label={t("extent")}
          options={[
            ["times", t("someTimes")],
            ["counted", t("countedTimes")],
            ["over", t("overList")],
          ]}
        />
        {form === "times" && <Input path={[...path, "times"]} label={t("times")} />}
        {form === "counted" && <RefInput path={[...path, "times", "ref"]} label={t("times")} />}
        {form === "over" && (
          <RefInput path={isObject(over) ? [...path, "over", "ref"] : [...path, "over"]} label={t("list")} />
        )}
        <Present path={[...path, "until"]} label={t("until")} fresh={{ ref: "", op: "==", value: true }}>
          <Condition path={[...path, "until"]} />
        </Present>
      </Section>
      <Section title={t("outputs")} hint={t("repeatOutputsHint", asText(rest.id))}>
        <Bindings path={[...path, "outputs"]} add={t("addOutput")} />
      </Section>
    </>
  );
}

import { Import } from "lucide-preact";
import { importing } from "../dialogs/import.js";
import { at, set } from "../document/editing.js";
import { asList, asObject, asText, freeName, type Json, type Path } from "../document/json.js";
import { Button } from "../parts/buttons.js";
import { t } from "../words/index.js";
import { Bindings } from "./bindings.js";
import { Constraints } from "./constraints.js";
import { Input, NEEDED_TEXT, NUMBER, optional, Select, Switch, Toggle } from "./controls.js";
import { Field, fieldNames, notationOf } from "./field.js";
import { Fold, List, Section } from "./groups.js";
import { Template } from "./template.js";

const SLOT = "{unextracted_cn_field_names}";

export function QuestionerForm({ path }: { path: Path }) {
  const key = (...keys: string[]) => [...path, ...keys];
  const followUp = asText(at(key("followUp", "mode"))) || "default";
  const setFollowUp = (mode: Json | undefined) =>
    set(
      key("followUp"),
      mode === "custom" ? { mode, template: t("followUpExample", SLOT) } : mode && { mode },
    );
  const newField = () => ({ name: freeName("field", fieldNames(path)), label: t("newField") });
  const fromTool = (
    <Button
      look="link"
      icon={Import}
      label={t("importFields")}
      onClick={() => {
        importing.value = { into: path };
      }}
    />
  );
  return (
    <>
      <Section title={t("asking")}>
        <Template path={key("question")} label={t("question")} empty={t("questionEmpty")} />
        <StepInputs path={path} />
      </Section>

      <Section title={t("fields")} hint={fieldNames(path).length ? undefined : t("noFields")}>
        <List path={key("fields")} add={t("addField")} fresh={newField} extra={fromTool}>
          {(field, tools) => <Field path={field} tools={tools} />}
        </List>
      </Section>

      <Section title={t("dialogue")}>
        <div class="columns">
          <Toggle path={key("confirm")} label={t("confirm")} hint={t("confirmHint")} />
          <Toggle path={key("allowExit")} label={t("allowExit")} hint={t("allowExitHint")} />
          <Toggle path={key("showEnums")} label={t("showEnums")} hint={t("showEnumsHint")} />
          <Input path={key("maxRounds")} label={t("maxRounds")} notation={NUMBER} placeholder="3" />
        </div>
        <Switch
          path={key("followUp", "mode")}
          label={t("followUp")}
          write={setFollowUp}
          hint={followUp === "smart" ? t("smartHint") : followUp === "custom" ? undefined : t("builtInHint")}
          options={[
            ["default", t("builtIn")],
            ["smart", t("smart")],
            ["custom", t("custom")],
          ]}
        />
        {followUp === "custom" && (
          <Input
            path={key("followUp", "template")}
            label={t("followUpTemplate")}
            notation={NEEDED_TEXT}
            hint={t("followUpHint", SLOT)}
          />
        )}
      </Section>

      <Section title={t("modelSection")}>
        <Switch
          path={key("mode")}
          label={t("mode")}
          hint={t(at(key("mode")) === "speed" ? "speedHint" : "effectHint")}
          options={[
            ["effect", t("effect")],
            ["speed", t("speed")],
          ]}
        />
        <Constraints step={path} />
        <Examples step={path} />
        <ModelSettings path={key("model")} />
        <Select
          path={key("onModelError")}
          label={t("onModelError")}
          options={[
            ["end", t("onErrorEnd")],
            ["ask", t("onErrorAsk")],
          ]}
        />
      </Section>
    </>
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

export function ModelSettings({ path }: { path: Path }) {
  const setting = (key: "name" | "temperature" | "topP" | "maxTokens") => ({
    ...optional(path, key),
    label: t(`model.${key}`),
    notation: key === "name" ? undefined : NUMBER,
  });
  const digest = Object.entries(asObject(at(path))).map(([key, value]) => `${key} ${asText(value)}`);
  return (
    <Fold title={t("modelSettings")} digest={digest.join(" · ") || t("serversModel")}>
      <Input {...setting("name")} code placeholder={t("serversModel")} />
      <div class="columns three">
        <Input {...setting("temperature")} placeholder="0 – 2" />
        <Input {...setting("topP")} placeholder="0 – 1" />
        <Input {...setting("maxTokens")} />
      </div>
    </Fold>
  );
}

function Examples({ step }: { step: Path }) {
  const path = [...step, "examples"];
  const queries = asList(at(path)).map((example) => asText(asObject(example).query));
  return (
    <Fold title={t("examples")} digest={queries.join(" · ") || t("examplesHint")}>
      <List path={path} add={t("addExample")} fresh={() => ({ query: "", values: {} })}>
        {(example, tools) => (
          <div class="card">
            <div class="spread bottom">
              <Input path={[...example, "query"]} label={t("exampleQuery")} notation={NEEDED_TEXT} />
              {tools}
            </div>
            <div class="columns three">
              {fieldNames(step).map((name, index) => (
                <Input
                  key={name}
                  path={[...example, "values", name]}
                  label={`→ ${name}`}
                  notation={notationOf([...step, "fields", index])}
                />
              ))}
            </div>
          </div>
        )}
      </List>
    </Fold>
  );
}

import { Import } from "lucide-preact";
import { importing } from "../dialogs/import.js";
import { at } from "../document/editing.js";
import { fieldsOf } from "../document/fields.js";
import { asList, asObject, asText, freeName, type Json, type Path } from "../document/json.js";
import { fieldNotation, NEEDED_TEXT } from "../document/notation.js";
import { withoutField } from "../document/uses.js";
import { Button } from "../parts/buttons.js";
import { t } from "../words/index.js";
import { StepInputs } from "./bindings.js";
import { Constraints } from "./constraints.js";
import { between, Input, Select, Switch, Toggle } from "./controls.js";
import { Field, fieldNames } from "./field.js";
import { Fold, List, Section } from "./groups.js";
import { ModelSettings } from "./model.js";
import { Template } from "./template.js";

const SLOT = "{unextracted_cn_field_names}";

export function QuestionerForm({ path }: { path: Path }) {
  const key = (...keys: string[]) => [...path, ...keys];
  const followUp = asText(at(key("followUp", "mode"))) || "default";
  const freshFollowUp = (mode: string): Json | undefined =>
    mode === "custom"
      ? { mode, template: t("followUpExample", SLOT) }
      : mode === "smart"
        ? { mode }
        : undefined;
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
        <List
          path={key("fields")}
          add={t("addField")}
          fresh={newField}
          without={withoutField}
          extra={fromTool}
        >
          {(field, tools) => <Field path={field} tools={tools} />}
        </List>
      </Section>

      <Section title={t("dialogue")}>
        <div class="columns">
          <Toggle path={key("confirm")} label={t("confirm")} hint={t("confirmHint")} />
          <Toggle path={key("allowExit")} label={t("allowExit")} hint={t("allowExitHint")} />
          <Toggle path={key("showEnums")} label={t("showEnums")} hint={t("showEnumsHint")} />
          <Toggle path={key("recall")} label={t("recall")} hint={t("recallHint")} />
        </div>
        <Input path={key("maxRounds")} label={t("maxRounds")} placeholder={t("maxRoundsEmpty")} />
        <Switch
          {...between({ path: key("followUp") }, followUp, freshFollowUp)}
          path={key("followUp", "mode")}
          label={t("followUp")}
          hint={followUp === "smart" ? t("smartHint") : followUp === "custom" ? undefined : t("builtInHint")}
          options="followUp"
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
          options="mode"
        />
        <Constraints step={path} />
        <Examples step={path} />
        <ModelSettings path={key("model")} />
        <Select
          path={key("onModelError")}
          label={t("onModelError")}
          options="onModelError"
          unset={t("onModelErrorUnset")}
        />
      </Section>
    </>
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
              {fieldsOf(at(step)).map((field, index) => (
                <Input
                  key={index}
                  path={[...example, "values", asText(field.name)]}
                  label={`→ ${asText(field.name)}`}
                  notation={fieldNotation(field)}
                />
              ))}
            </div>
          </div>
        )}
      </List>
    </Fold>
  );
}

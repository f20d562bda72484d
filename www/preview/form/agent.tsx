import { at, flow, setCollection } from "../document/editing.js";
import type { Path } from "../document/json.js";
import { toolNames } from "../document/steps.js";
import { t } from "../words/index.js";
import { optional } from "./access.js";
import { StepInputs } from "./bindings.js";
import { Checks, Input, SchemaInput, Select, Toggle } from "./controls.js";
import { Section } from "./groups.js";
import { ModelSettings } from "./model.js";

export function AgentForm({ path }: { path: Path }) {
  const key = (...keys: string[]) => [...path, ...keys];
  const clarification = (name: string) => optional(key("clarification"), name);
  const tools = toolNames(flow.value);
  const asks = at(key("clarification", "enabled")) === true;
  const unheard = (at(key("publish")) ?? "channel") !== "channel" || at(key("outputSchema")) !== undefined;
  return (
    <>
      <Section title={t("instructions")}>
        <Input long path={key("system")} label={t("system")} hint={t("systemHint")} />
        <StepInputs path={path} />
        <ModelSettings path={key("model")} />
      </Section>

      <Section title={t("tools")} hint={tools.length ? undefined : t("noTools")}>
        <Checks
          path={key("tools")}
          label={t("tools")}
          options={tools.map((name) => [name, name])}
          write={(chosen) => setCollection(key("tools"), chosen)}
        />
      </Section>

      <Section title={t("dialogue")}>
        <div class="columns">
          <Toggle path={key("conversation")} label={t("conversation")} hint={t("conversationHint")} />
          <Toggle path={key("allowExit")} label={t("allowExit")} hint={t("agentExitHint")} />
        </div>
        <Toggle {...clarification("enabled")} label={t("clarify")} hint={t("clarifyHint")} />
        {asks && unheard && <p class="warning">{t("clarifyUnheard")}</p>}
        <div class="columns three bottom">
          <Input {...clarification("maxQuestions")} label={t("maxQuestions")} />
          <Input path={key("maxTurns")} label={t("maxTurns")} />
          <Input path={key("retries")} label={t("retries")} />
        </div>
      </Section>

      <Section title={t("answer")}>
        <Select path={key("publish")} label={t("publish")} options="publish" />
        <SchemaInput path={key("outputSchema")} label={t("outputSchema")} />
      </Section>
    </>
  );
}

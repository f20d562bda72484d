import { at, setCollection } from "../document/editing.js";
import { asList, asObject, asText, type Path } from "../document/json.js";
import { t } from "../words/index.js";
import { Input, JsonInput, NUMBER, optional, Select, Toggle } from "./controls.js";
import { Section } from "./groups.js";
import { Place } from "./place.js";
import { ModelSettings, StepInputs } from "./questioner.js";

export function toolNames(): string[] {
  return asList(at(["tools"])).map((tool) => asText(asObject(tool).name));
}

export function AgentForm({ path }: { path: Path }) {
  const key = (...keys: string[]) => [...path, ...keys];
  const clarification = (name: string) => optional(key("clarification"), name);
  const asks = at(key("clarification", "enabled")) === true;
  const unheard = (at(key("publish")) ?? "channel") !== "channel" || at(key("outputSchema")) !== undefined;
  return (
    <>
      <Section title={t("instructions")}>
        <Input long path={key("system")} label={t("system")} hint={t("systemHint")} />
        <StepInputs path={path} />
        <ModelSettings path={key("model")} />
      </Section>

      <Section title={t("tools")} hint={toolNames().length ? undefined : t("noTools")}>
        <Tools path={key("tools")} />
        <Toggle {...clarification("enabled")} label={t("clarify")} hint={t("clarifyHint")} />
        {asks && unheard && <p class="warning">{t("clarifyUnheard")}</p>}
        <div class="columns three bottom">
          <Input
            {...clarification("maxQuestions")}
            label={t("maxQuestions")}
            notation={NUMBER}
            placeholder="2"
          />
          <Input path={key("maxTurns")} label={t("maxTurns")} notation={NUMBER} placeholder="8" />
          <Input path={key("retries")} label={t("retries")} notation={NUMBER} placeholder="0" />
        </div>
      </Section>

      <Section title={t("answer")}>
        <Select
          path={key("publish")}
          label={t("publish")}
          options={(["channel", "silent", "approval"] as const).map((place) => [
            place,
            t(`publish.${place}`),
          ])}
        />
        <JsonInput
          path={key("outputSchema")}
          label={t("outputSchema")}
          placeholder='{ "type": "object", "properties": { … } }'
        />
      </Section>
    </>
  );
}

function Tools({ path }: { path: Path }) {
  const chosen = asList(at(path)).map(asText);
  const flip = (name: string) =>
    setCollection(path, chosen.includes(name) ? chosen.filter((other) => other !== name) : [...chosen, name]);
  return (
    <Place path={path} class="columns">
      {[...new Set([...toolNames(), ...chosen])].map((name) => (
        <label key={name} class="toggle">
          <input type="checkbox" checked={chosen.includes(name)} onChange={() => flip(name)} />
          <code>{name}</code>
        </label>
      ))}
    </Place>
  );
}

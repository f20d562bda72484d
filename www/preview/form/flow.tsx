import { Settings2 } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { languages } from "../../generated/languages.js";
import { at, flow, setFlow } from "../document/editing.js";
import {
  asList,
  asObject,
  asText,
  freeName,
  type Json,
  type Path,
  pathText,
  withKeyRenamed,
  withValue,
} from "../document/json.js";
import { withRefRenamed } from "../document/refs.js";
import { stepsOf } from "../document/steps.js";
import { t } from "../words/index.js";
import { toolNames } from "./agent.js";
import { Input, JsonInput, LITERAL, NameInput, NEEDED_TEXT, optional, Select, Toggle } from "./controls.js";
import { Entries, Fold, List, Section } from "./groups.js";

const LOCALES = [...languages.keys(), "en-GB", "en-US", "fr-CA", "fr-CH", "zh-TW"];

/** The settings of the flow as a whole. */
export function FlowForm() {
  return (
    <>
      <div class="section">
        <h2>
          <span class="badge">
            <Settings2 size={15} aria-hidden />
          </span>
          {t("flowSettings")}
        </h2>
        <div class="columns">
          <Input code path={["id"]} label={t("flowId")} notation={NEEDED_TEXT} />
          <Input path={["name"]} label={t("title")} />
          <Select
            path={["locale"]}
            label={t("locale")}
            options={LOCALES.map((tag) => [
              tag,
              `${new Intl.DisplayNames(tag, { type: "language" }).of(tag)} (${tag})`,
            ])}
          />
          <Input
            path={["timeZone"]}
            label={t("timeZone")}
            placeholder={t("visitorsZone")}
            offers={Intl.supportedValuesOf("timeZone")}
          />
        </div>
        <Input path={["description"]} label={t("note")} />
      </div>

      <Section title={t("flowInputs")} hint={t("flowInputsHint")}>
        <Declarations section="inputs" add={t("addInput")} />
      </Section>
      <Section title={t("memory")} hint={t("memoryHint")}>
        <Declarations section="memory" add={t("addValue")} />
      </Section>

      <Section title={t("tools")} hint={t("toolsHint")}>
        <List
          path={["tools"]}
          add={t("addTool")}
          fresh={() => ({ name: freeName("tool", toolNames()), url: "https://api.example.org/" })}
        >
          {(path, tools) => (
            <div class="card">
              <div class="spread bottom">
                <NameInput
                  path={[...path, "name"]}
                  label={t("name")}
                  name={() => asText(at([...path, "name"]))}
                  taken={toolNames()}
                  rename={(to) => renameTool(path, to)}
                />
                {tools}
              </div>
              <Tool path={path} />
            </div>
          )}
        </List>
        <Toggle path={["public"]} label={t("public")} hint={t("publicHint")} />
      </Section>

      <Section title={t("wording")}>
        <Messages />
      </Section>
    </>
  );
}

/** A box for each built-in text, which shows that text until it is replaced. */
function Messages() {
  const [builtIn, setBuiltIn] = useState<Record<string, string>>({});
  const code = asText(at(["locale"]))
    .slice(0, 2)
    .toLowerCase();
  useEffect(() => {
    void (languages.get(code) ?? languages.get("en"))?.().then(({ messages }) =>
      setBuiltIn(Object.fromEntries(messages.split("\n").map((line) => line.split(" = ", 2)))),
    );
  }, [code]);
  const replaced = Object.keys(asObject(at(["messages"])));
  return (
    <Fold title={t("messages")} digest={replaced.join(", ") || t("messagesHint")}>
      {[...new Set([...Object.keys(builtIn), ...replaced])].map((key) => (
        <Input key={key} {...optional(["messages"], key)} label={key} placeholder={builtIn[key]} />
      ))}
    </Fold>
  );
}

function Declarations({ section, add }: { section: "inputs" | "memory"; add: string }) {
  const follow = (flow: Json | undefined, from: string, to: string) => {
    const renamed = withRefRenamed(flow, `${section}.${from}`, `${section}.${to}`);
    const setters = stepsOf(renamed).filter(({ step }) => section === "memory" && step.type === "set");
    return setters.reduce<Json | undefined>(
      (next, { path, step }) =>
        withValue(next, [...path, "memory"], withKeyRenamed(asObject(step.memory), from, to)),
      renamed,
    );
  };
  return (
    <Entries path={[section]} add={add} fresh={["name", {}]} follow={follow}>
      {(path) => (
        <div class="columns">
          <Input bare path={[...path, "default"]} label={t("default")} notation={LITERAL} />
          <Input bare path={[...path, "description"]} label={t("description")} />
        </div>
      )}
    </Entries>
  );
}

function Tool({ path }: { path: Path }) {
  const headers = [...path, "headers"];
  return (
    <>
      <Input code path={[...path, "url"]} label="URL" notation={NEEDED_TEXT} hint={t("urlHint")} />
      <Input path={[...path, "description"]} label={t("description")} />
      <Fold
        title={t("parameters")}
        digest={Object.keys(asObject(at([...path, "parameters", "properties"]))).join(", ")}
      >
        <JsonInput
          bare
          path={[...path, "parameters"]}
          label={t("parameters")}
          placeholder='{ "type": "object", "properties": { … } }'
        />
      </Fold>
      <Fold title={t("headers")} digest={Object.keys(asObject(at(headers))).join(", ")}>
        <Entries path={headers} add={t("addHeader")} fresh={["Authorization", ""]}>
          {(header) => <Input bare code path={header} label={t("value")} notation={NEEDED_TEXT} />}
        </Entries>
      </Fold>
    </>
  );
}

/** Renames a tool, also in the steps that call it. */
function renameTool(path: Path, to: string): void {
  const from = at([...path, "name"]);
  const uses = stepsOf(flow.value).flatMap(({ path, step }) => [
    [...path, "tool"],
    ...asList(step.tools).map((_, index) => [...path, "tools", index]),
  ]);
  const places = [[...path, "name"], ...uses.filter((use) => from !== undefined && at(use) === from)];
  setFlow(
    places.reduce<Json | undefined>((next, place) => withValue(next, place, to), flow.value),
    pathText(path),
  );
}

/** The services that a flow's tool and agent steps call. */

import { at } from "../document/editing.js";
import { asObject, asText, freeName, type Path } from "../document/json.js";
import { NEEDED_TEXT } from "../document/notation.js";
import { toolNames } from "../document/steps.js";
import { withoutTool, withToolRenamed } from "../document/uses.js";
import { t } from "../words/index.js";
import { Input, SchemaInput, Select, Toggle } from "./controls.js";
import { Entries, Fold, List, Section } from "./groups.js";
import { NameInput } from "./name.js";

export function Tools() {
  const names = toolNames(at([]));
  return (
    <Section title={t("tools")} hint={t("toolsHint")}>
      <List
        path={["tools"]}
        add={t("addTool")}
        fresh={() => ({ name: freeName("tool", names), url: "https://api.example.org/" })}
        without={withoutTool}
      >
        {(path, tools) => (
          <div class="card">
            <div class="spread bottom">
              <NameInput
                path={[...path, "name"]}
                label={t("name")}
                name={() => asText(at([...path, "name"]))}
                taken={names}
                renamed={(flow, _from, to) => withToolRenamed(flow, path, to)}
              />
              {tools}
            </div>
            <Tool path={path} />
          </div>
        )}
      </List>
      <Toggle path={["public"]} label={t("public")} hint={t("publicHint")} />
    </Section>
  );
}

function Tool({ path }: { path: Path }) {
  const key = (...keys: string[]) => [...path, ...keys];
  const keysAt = (...keys: string[]) => Object.keys(asObject(at(key(...keys)))).join(", ");
  return (
    <>
      <div class="request">
        <Select path={key("method")} label={t("method")} options="method" />
        <Input code path={key("url")} label="URL" notation={NEEDED_TEXT} />
        <p class="hint">{t("urlHint")}</p>
      </div>
      <Input path={key("description")} label={t("description")} />
      <Toggle
        path={key("readOnly")}
        label={t("readOnly")}
        hint={t("readOnlyHint")}
        initially={at(key("method")) === "GET"}
      />
      <Fold title={t("parameters")} digest={keysAt("parameters", "properties")}>
        <SchemaInput bare path={key("parameters")} label={t("parameters")} />
      </Fold>
      <Fold title={t("headers")} digest={keysAt("headers")}>
        <Entries path={key("headers")} add={t("addHeader")} fresh={["Authorization", ""]}>
          {(header) => <Input bare code path={header} label={t("value")} notation={NEEDED_TEXT} />}
        </Entries>
      </Fold>
    </>
  );
}

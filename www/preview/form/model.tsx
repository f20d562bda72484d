import { at } from "../document/editing.js";
import { asObject, asText, type Path } from "../document/json.js";
import { t } from "../words/index.js";
import { optional } from "./access.js";
import { Input } from "./controls.js";
import { Fold } from "./groups.js";

/** A questioner's or an agent's `model`. */
export function ModelSettings({ path }: { path: Path }) {
  const setting = (key: "name" | "temperature" | "topP" | "maxTokens") => ({
    ...optional(path, key),
    label: t(`model.${key}`),
  });
  const digest = Object.entries(asObject(at(path))).map(([key, value]) => `${key} ${asText(value)}`);
  return (
    <Fold title={t("modelSettings")} digest={digest.join(" · ") || t("serversModel")}>
      <Input {...setting("name")} code placeholder={t("serversModel")} />
      <div class="columns three">
        <Input {...setting("temperature")} />
        <Input {...setting("topP")} />
        <Input {...setting("maxTokens")} />
      </div>
    </Fold>
  );
}

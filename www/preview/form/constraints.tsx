import { BookmarkPlus, Library, Sparkles } from "lucide-preact";
import { useState } from "preact/hooks";
import { ImproveDialog } from "../dialogs/improve.js";
import { at, set } from "../document/editing.js";
import { asList, asText, type Path } from "../document/json.js";
import { kept, write } from "../document/storage.js";
import { Button, Item, Menu, RemoveButton } from "../parts/buttons.js";
import { tell } from "../parts/notice.js";
import { t } from "../words/index.js";
import { Template } from "./template.js";

const BUILT_IN = ["stated", "corrections", "names", "units", "summary", "address"] as const;

const KEY = "constraints";

/** The author's own templates, for any flow in this browser. */
const saved = kept(KEY, (stored) => asList(stored).map(asText));

export function Constraints({ step }: { step: Path }) {
  const path = [...step, "constraints"];
  const written = asText(at(path)).trim();
  const [improving, setImproving] = useState(false);
  const append = (template: string) => set(path, written ? `${written}\n${template}` : template);
  const save = () => {
    saved.value = [written, ...saved.value];
    tell(t(write(KEY, saved.value) ? "templateSaved" : "templateUnsaved"));
  };
  return (
    <Template
      path={path}
      label={t("constraints")}
      empty={t("constraintsEmpty")}
      hint={written && t("constraintsHint")}
    >
      <Menu
        label={t("library")}
        class="link"
        face={
          <>
            <Library size={16} aria-hidden />
            {t("library")}
          </>
        }
      >
        {saved.value.map((template) => (
          <div key={template} class="spread">
            <Item label={template} onClick={() => append(template)} />
            <RemoveButton
              label={t("remove")}
              onClick={() => {
                saved.value = saved.value.filter((other) => other !== template);
              }}
            />
          </div>
        ))}
        {saved.value.length > 0 && <hr />}
        {BUILT_IN.map((name) => (
          <Item
            key={name}
            label={t(`library.${name}`)}
            hint={t(`library.${name}.text`)}
            onClick={() => append(t(`library.${name}.text`))}
          />
        ))}
      </Menu>
      <Button
        look="link"
        icon={BookmarkPlus}
        label={t("saveTemplate")}
        disabled={!written || saved.value.includes(written)}
        onClick={save}
      />
      <Button
        look="link"
        icon={Sparkles}
        label={t("improve")}
        disabled={!written}
        onClick={() => setImproving(true)}
      />
      {improving && <ImproveDialog step={step} onClose={() => setImproving(false)} />}
    </Template>
  );
}

import { Import, Plus, Redo2, Undo2 } from "lucide-preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { importing } from "./dialogs/import.js";
import { flow, flowKey, history, redo, undo } from "./document/editing.js";
import { pathText } from "./document/json.js";
import { selected, sought, view } from "./document/selection.js";
import { stepsOf } from "./document/steps.js";
import { EXAMPLES, openExample } from "./examples.js";
import { openFromServer } from "./flow-menu.js";
import { FlowForm } from "./form/flow.js";
import { LocaleSwitch } from "./form/locales.js";
import { nearestPlace } from "./form/place.js";
import { StepForm } from "./form/step.js";
import { JsonView } from "./json-view.js";
import { addStep } from "./outline.js";
import { Button, Segments } from "./parts/buttons.js";
import { server } from "./server/standing.js";
import { StatusBar } from "./status.js";
import { language, t } from "./words/index.js";

export function Editor() {
  const shown = flow.value ? view.value : "json";
  // Otherwise the form would come back in the middle of typing, as soon as the JSON is sound.
  useEffect(() => {
    view.value = shown;
  }, [shown]);
  return (
    <section class="editor" aria-label={t("edit")}>
      <div class="bar">
        <Segments
          label={t("view")}
          value={shown}
          options={[
            ["form", t("form")],
            ["json", t("json")],
          ]}
          onChange={(next) => {
            view.value = next;
          }}
        />
        {shown === "form" && <LocaleSwitch />}
        <div class="tools">
          <Button
            look="icon"
            icon={Undo2}
            label={t("undo")}
            disabled={!history.value.past.length}
            onClick={undo}
          />
          <Button
            look="icon"
            icon={Redo2}
            label={t("redo")}
            disabled={!history.value.future.length}
            onClick={redo}
          />
        </div>
      </div>
      {shown === "json" ? (
        <JsonView key={flowKey.value} />
      ) : (
        <Form key={`${flowKey.value} ${pathText(selected.value?.path ?? [])} ${language.value}`} />
      )}
      <StatusBar />
    </section>
  );
}

function Form() {
  const [error] = useErrorBoundary();
  useEffect(() => {
    if (sought.value) focusPlace(sought.value.place);
    sought.value = undefined;
  }, [sought.value]);
  if (error) return <p class="form fault">{`${error}`}</p>;
  return (
    <div class="form">
      {stepsOf(flow.value).length === 0 && <Welcome />}
      {selected.value ? <StepForm {...selected.value} /> : <FlowForm />}
    </div>
  );
}

/** Opens whatever hides the control for a place, and puts the caret in it. */
function focusPlace(place: string): void {
  const nearest = nearestPlace(place);
  const holder = nearest !== undefined && document.querySelector(`[data-place="${CSS.escape(nearest)}"]`);
  if (!holder) {
    view.value = "json";
    requestAnimationFrame(() => {
      sought.value = { place };
    });
    return;
  }
  for (let fold = holder.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
    fold.open = true;
  const control = holder.querySelector<HTMLElement>("input, textarea, select, [contenteditable]");
  holder.scrollIntoView({ block: "nearest" });
  control?.focus();
  if (control instanceof HTMLInputElement) control.select();
}

function Welcome() {
  const published = server.value?.flows.filter(({ from }) => from === "store") ?? [];
  return (
    <div class="welcome">
      <h2>{t("welcome")}</h2>
      <p>{t("welcomeText")}</p>
      <div class="buttons">
        <Button
          look="main"
          icon={Plus}
          label={t("addQuestioner")}
          onClick={() => addStep(["steps", 0], "questioner")}
        />
        <Button
          icon={Import}
          label={t("importFile")}
          onClick={() => {
            importing.value = {};
          }}
        />
      </div>
      {published.length > 0 && (
        <div class="buttons">
          <span class="hint">{t("orPublished")}</span>
          {published.map(({ id, name }) => (
            <Button key={id} look="link" label={name ?? id} onClick={() => openFromServer(id)} />
          ))}
        </div>
      )}
      <div class="buttons">
        <span class="hint">{t("orExample")}</span>
        {EXAMPLES.map((example) => (
          <Button
            key={example.title}
            look="link"
            label={example.title}
            onClick={() => openExample(example)}
          />
        ))}
      </div>
    </div>
  );
}

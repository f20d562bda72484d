import { effect } from "@preact/signals";
import { Drama, MessagesSquare, RotateCcw, StepForward } from "lucide-preact";
import { useEffect, useId, useRef } from "preact/hooks";
import type { AskbackChat } from "../../widget/element.js";
import { flow } from "../document/editing.js";
import { asObject, asText, literalText } from "../document/json.js";
import { textIn } from "../document/locales.js";
import { error } from "../document/problems.js";
import { current, type Setup, update } from "../document/shelf.js";
import { stepsOf } from "../document/steps.js";
import { Fold } from "../form/groups.js";
import { LocaleSwitch } from "../form/locales.js";
import { Button, Segments } from "../parts/buttons.js";
import { Typed } from "../parts/typed.js";
import { ownServer } from "../server/api.js";
import { server } from "../server/standing.js";
import { t } from "../words/index.js";
import {
  connect,
  isOutdated,
  plan,
  recording,
  replayReplies,
  restart,
  restartsItself,
  starts,
  tryStep,
} from "./control.js";
import { endpoint, modelSource, token, usesSignIn } from "./model.js";

export function TrialPane() {
  const id = useId();
  const lacksModel =
    modelSource.value === "none" && stepsOf(plan.value?.flow).some(({ step }) => step.type === "agent");
  const playModel = () => {
    modelSource.value = "self";
    replayReplies();
  };
  const hasReplies = (recording.value?.finished.length ?? 0) > 1;
  return (
    <section class="trial" aria-label={t("try")}>
      <div class="bar">
        <label for={id} class="label">
          {t("try")}
        </label>
        <select
          id={id}
          value={plan.value?.step ?? ""}
          onChange={(event) => tryStep(event.currentTarget.value || undefined)}
        >
          <option value="">{t("wholeFlow")}</option>
          {stepsOf(flow.value)
            .filter(({ step }) => step.type !== "review")
            .map(({ id }) => (
              <option key={id} value={id}>
                {t("onlyStep", id)}
              </option>
            ))}
        </select>
        <LocaleSwitch onSwitch={restart} />
      </div>
      <Conditions />
      {lacksModel && (
        <div class="banner">
          <p>{t("agentNeedsModel")}</p>
          <Button look="link" icon={Drama} label={t("playIt")} onClick={playModel} />
        </div>
      )}
      {recording.value && error.value && <p class="banner">{t("lastValid")}</p>}
      {recording.value && !error.value && isOutdated.value && !restartsItself.value && (
        <div class="banner">
          <p>{t("outdated")}</p>
          <div class="buttons">
            <Button look="link" icon={RotateCcw} label={t("restart")} onClick={restart} />
            {hasReplies && (
              <Button look="link" icon={StepForward} label={t("replayReplies")} onClick={replayReplies} />
            )}
          </div>
        </div>
      )}
      {recording.value ? (
        <Widget />
      ) : (
        <div class="stage blank">
          <MessagesSquare size={28} aria-hidden />
          <p>{t("noTrial")}</p>
        </div>
      )}
    </section>
  );
}

/** The real widget, over the recording. It is made by hand, since it must have `connect` before it shows. */
function Widget() {
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => {
    let widget: AskbackChat | undefined;
    const stop = effect(() => {
      void starts.value;
      const { flow: { name, id } = {}, locale = "en" } = recording.peek()?.plan ?? {};
      const isNew = !widget;
      widget ??= Object.assign(document.createElement("askback-chat") as AskbackChat, { connect });
      const attributes = {
        inline: "",
        persist: "none",
        heading: asText(textIn(name, locale) ?? id),
        lang: locale,
      };
      for (const [name, value] of Object.entries(attributes)) widget.setAttribute(name, value);
      if (isNew) holder.current?.append(widget);
      else if (recording.peek()) queueMicrotask(() => widget?.reset());
    });
    return stop;
  }, []);
  return <div class="stage widget" ref={holder} />;
}

/** The model, the inputs, the opening message and the clock. */
function Conditions() {
  const { setup } = current.value;
  const change = (part: Partial<Setup>) => update({ setup: { ...setup, ...part } });
  const inputs = Object.entries(asObject(plan.value?.flow.inputs));
  const digest = [
    ...inputs.map(([name]) => name),
    setup.opening && `“${setup.opening}”`,
    setup.clock.replace("T", " "),
  ];
  const lacksInput = inputs.some(
    ([name, declared]) => !setup.inputs[name] && asObject(declared).default === undefined,
  );
  return (
    <div class="conditions">
      <div class="spread">
        <span class="label">{t("model")}</span>
        <Segments
          label={t("model")}
          value={modelSource.value}
          options={[
            ["none", t("modelNone")],
            ["self", t("modelSelf")],
            ["server", t("modelServer")],
          ]}
          onChange={(source) => {
            modelSource.value = source;
          }}
        />
      </div>
      {modelSource.value === "server" && usesSignIn.value && !server.value?.hasModel && (
        <p class="warning">{t("noModel")}</p>
      )}
      {modelSource.value === "server" && (
        <Fold
          title={t("connection")}
          digest={endpoint.value || ownServer}
          open={!token.value && !usesSignIn.value}
        >
          <Typed
            code
            label={t("serverAddress")}
            value={endpoint.value}
            placeholder={ownServer}
            onInput={(typed) => {
              endpoint.value = typed;
            }}
          />
          <Typed
            code
            type="password"
            label={t("previewToken")}
            hint={t("previewTokenHint")}
            value={token.value}
            onInput={(typed) => {
              token.value = typed;
            }}
          />
        </Fold>
      )}
      <Fold
        key={inputs.length}
        title={t("conditions")}
        digest={digest.filter(Boolean).join(" · ")}
        open={lacksInput}
      >
        {inputs.map(([name, declared]) => (
          <Typed
            key={name}
            code
            label={name}
            hint={asText(asObject(declared).description)}
            placeholder={literalText(asObject(declared).default) || t("textOrJson")}
            value={asText(setup.inputs[name])}
            onInput={(typed) => change({ inputs: { ...setup.inputs, [name]: typed } })}
          />
        ))}
        <Typed label={t("opening")} value={setup.opening} onInput={(opening) => change({ opening })} />
        <Typed
          type="datetime-local"
          label={t("clock")}
          hint={t("clockHint")}
          value={setup.clock}
          onInput={(clock) => change({ clock })}
        />
      </Fold>
    </div>
  );
}

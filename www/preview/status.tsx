import { CircleAlert, CircleCheck, TriangleAlert } from "lucide-preact";
import { flow } from "./document/editing.js";
import { checked, error, type Problem, warnings } from "./document/problems.js";
import { pane, selection, showLocale, sought } from "./document/selection.js";
import { current, save } from "./document/shelf.js";
import { stepAround, stepsOf } from "./document/steps.js";
import { Button } from "./parts/buttons.js";
import { t } from "./words/index.js";
import { worded } from "./words/problems/index.js";

/** Whether the flow is saved, and what the core finds in it. */
export function StatusBar() {
  const { storage } = current.value;
  const isBlank = flow.value && error.value?.path === "steps" && stepsOf(flow.value).length === 0;
  return (
    <div class="verdict" role="status" aria-label={t("verdict")}>
      {storage !== "saved" && (
        <p class="warning spread">
          {t(storage === "deleted" ? "deletedElsewhere" : "unsaved")}
          <Button look="link" label={t("saveAgain")} onClick={save} />
        </p>
      )}
      {isBlank && <p>{t("noSteps")}</p>}
      {error.value && !isBlank && <Finding problem={error.value} />}
      {warnings.value.map((warning, index) => (
        <Finding key={index} problem={warning} />
      ))}
      {checked.value && !error.value && (
        <p class="good">
          <CircleCheck size={15} aria-hidden />
          {t(storage === "saved" ? "validAndSaved" : "valid")}
        </p>
      )}
    </div>
  );
}

/** An error or a warning, as a button that goes to its place. */
export function Finding({ problem, onShow }: { problem: Problem; onShow?(): void }) {
  const isError = !warnings.value.includes(problem);
  const Icon = isError ? CircleAlert : TriangleAlert;
  const show = () => {
    const place = problem.path ?? "";
    onShow?.();
    pane.value = "edit";
    if (problem.kind === "missing_translation") showLocale(problem.args?.[0] ?? "");
    selection.value = stepAround(flow.value, place)?.path ?? [];
    sought.value = { place };
  };
  return (
    <button type="button" class={`finding ${isError ? "bad" : "caution"}`} onClick={show}>
      <Icon size={15} aria-hidden />
      <span>
        {problem.path && <code>{problem.path} </code>}
        {worded(problem)}
      </span>
    </button>
  );
}

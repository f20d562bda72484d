import { Copy, Play } from "lucide-preact";
import type { FunctionComponent } from "preact";
import { at, flow, removing, set, setFlow } from "../document/editing.js";
import { asObject, asText, type Path } from "../document/json.js";
import { outputsOf } from "../document/refs.js";
import { selection } from "../document/selection.js";
import {
  countStepsIn,
  type Placed,
  STEP_TYPES,
  type StepType,
  takenIds,
  toolNames,
  typeOf,
  withFreeIds,
  withInserted,
} from "../document/steps.js";
import { withStepRenamed } from "../document/uses.js";
import { StepIcon } from "../outline.js";
import { Button, RemoveButton } from "../parts/buttons.js";
import { followRename, tryStep } from "../trial/control.js";
import { t } from "../words/index.js";
import { AgentForm } from "./agent.js";
import { Bindings, StepInputs } from "./bindings.js";
import { BranchForm } from "./branch.js";
import { Input, Select } from "./controls.js";
import { Reorder, Section } from "./groups.js";
import { ModelSettings } from "./model.js";
import { NameInput } from "./name.js";
import { Place } from "./place.js";
import { QuestionerForm } from "./questioner.js";
import { RepeatForm } from "./repeat.js";
import { Template } from "./template.js";

function SayForm({ path }: { path: Path }) {
  return (
    <Section title={t("message")}>
      <Template path={[...path, "text"]} label={t("text")} />
      <StepInputs path={path} />
    </Section>
  );
}

function ReviewForm({ path }: { path: Path }) {
  return (
    <Section title={t("summary")} hint={t("reviewHint")}>
      <Template path={[...path, "text"]} label={t("text")} empty={t("reviewEmpty")} />
      <StepInputs path={path} />
      <ModelSettings path={[...path, "model"]} />
    </Section>
  );
}

function EndForm({ path }: { path: Path }) {
  return (
    <>
      <SayForm path={path} />
      <Section title={t("ending")}>
        <Select path={[...path, "outcome"]} label={t("outcome")} options="outcome" hint={t("outcomeHint")} />
        <Template
          path={[...path, "redirect"]}
          label={t("redirect")}
          empty="https://www.example.org/thanks"
          hint={t("redirectHint")}
        />
      </Section>
      <Section title={t("outputs")} hint={t("outputsHint")}>
        <Bindings path={[...path, "outputs"]} add={t("addOutput")} />
      </Section>
    </>
  );
}

function SetForm({ path }: { path: Path }) {
  const unset = Object.keys(asObject(at(["memory"]))).find(
    (name) => at([...path, "memory", name]) === undefined,
  );
  return (
    <Section title={t("memory")} hint={t("setHint")}>
      <Bindings needed path={[...path, "memory"]} add={t("addValue")} name={unset} />
    </Section>
  );
}

function ToolForm({ path }: { path: Path }) {
  const tools = toolNames(flow.value);
  return (
    <Section title={t("call")} hint={tools.length ? undefined : t("noTools")}>
      <Select
        needed
        path={[...path, "tool"]}
        label={t("step.tool")}
        options={tools.map((name) => [name, name])}
      />
      <span class="label">{t("arguments")}</span>
      <Bindings path={[...path, "inputs"]} add={t("addArgument")} />
    </Section>
  );
}

const FORMS: Record<StepType, FunctionComponent<{ path: Path }>> = {
  questioner: QuestionerForm,
  review: ReviewForm,
  say: SayForm,
  end: EndForm,
  set: SetForm,
  branch: BranchForm,
  repeat: RepeatForm,
  tool: ToolForm,
  agent: AgentForm,
};

export function StepForm({ path, id, step }: Placed) {
  const type = typeOf(step);
  const Form = type && FORMS[type];
  const [list, index] = [path.slice(0, -1), Number(path.at(-1))];
  const duplicate = () => {
    setFlow(withInserted(flow.value, [...list, index + 1], ...withFreeIds(flow.value ?? {}, [step])));
    selection.value = [...list, index + 1];
  };
  const remove = () => {
    const inner = countStepsIn(flow.value, path);
    removing(inner ? t("stepDeletedWithSteps", id, inner) : t("stepDeleted", id), () => set(path, undefined));
    selection.value = [...list, Math.max(0, index - 1)];
  };
  return (
    <>
      <Place path={path} class="section">
        <div class="spread">
          <h2>
            <StepIcon type={type} />
            {type ? t(`step.${type}`) : id}
          </h2>
          <div class="tools">
            {type !== "review" && (
              <Button look="link" icon={Play} label={t("tryStep")} onClick={() => tryStep(id)} />
            )}
            <Reorder
              path={path}
              onMoved={(to) => {
                selection.value = to;
              }}
            />
            <Button look="icon" icon={Copy} label={t("duplicateStep")} onClick={duplicate} />
            <RemoveButton label={t("deleteStep")} onClick={remove} />
          </div>
        </div>
        <div class="columns three">
          <NameInput
            path={[...path, "id"]}
            label={t("stepId")}
            name={() => asText(at([...path, "id"]))}
            taken={takenIds(flow.value)}
            renamed={(flow, _from, to) => withStepRenamed(flow, path, to)}
            refs={(name) => outputsOf(step).map((output) => `${name}.${output}`)}
            onRename={(to) => followRename(id, to)}
          />
          <Input path={[...path, "name"]} label={t("title")} />
          <Input path={[...path, "description"]} label={t("note")} />
        </div>
        {!type && (
          <Select
            needed
            path={[...path, "type"]}
            label={t("type")}
            options={STEP_TYPES.map((type) => [type, t(`step.${type}`)])}
          />
        )}
      </Place>
      {Form && <Form path={path} />}
    </>
  );
}

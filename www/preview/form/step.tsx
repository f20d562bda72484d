import { Copy, Play, Trash2 } from "lucide-preact";
import type { FunctionComponent } from "preact";
import { at, flow, set, setFlow } from "../document/editing.js";
import { asObject, asText, type Path, pathText, withValue } from "../document/json.js";
import { withRefRenamed } from "../document/refs.js";
import { selection } from "../document/selection.js";
import {
  type Placed,
  STEP_TYPES,
  type StepType,
  takenIds,
  typeOf,
  withFreeIds,
  withInserted,
} from "../document/steps.js";
import { StepIcon } from "../outline.js";
import { Button } from "../parts/buttons.js";
import { tell } from "../parts/notice.js";
import { tryStep } from "../trial/control.js";
import { t } from "../words/index.js";
import { AgentForm, toolNames } from "./agent.js";
import { Bindings } from "./bindings.js";
import { BranchForm, RepeatForm } from "./control.js";
import { Input, NameInput, Select } from "./controls.js";
import { Reorder, Section } from "./groups.js";
import { Place } from "./place.js";
import { QuestionerForm, StepInputs } from "./questioner.js";
import { Template } from "./template.js";

function SayForm({ path }: { path: Path }) {
  return (
    <Section title={t("message")}>
      <Template path={[...path, "text"]} label={t("text")} />
      <StepInputs path={path} />
    </Section>
  );
}

function EndForm({ path }: { path: Path }) {
  return (
    <>
      <SayForm path={path} />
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
  return (
    <Section title={t("call")} hint={toolNames().length ? undefined : t("noTools")}>
      <Select
        needed
        path={[...path, "tool"]}
        label={t("step.tool")}
        options={toolNames().map((name) => [name, name])}
      />
      <span class="label">{t("arguments")}</span>
      <Bindings path={[...path, "inputs"]} add={t("addArgument")} />
    </Section>
  );
}

const FORMS: Record<StepType, FunctionComponent<{ path: Path }>> = {
  questioner: QuestionerForm,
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
  const rename = (to: string) =>
    setFlow(withRefRenamed(withValue(flow.value, [...path, "id"], to), id, to), pathText([...path, "id"]));
  const duplicate = () => {
    setFlow(withInserted(flow.value, [...list, index + 1], ...withFreeIds(flow.value ?? {}, [step])));
    selection.value = [...list, index + 1];
  };
  const remove = () => {
    set(path, undefined);
    selection.value = [...list, Math.max(0, index - 1)];
    tell(t("stepDeleted", id));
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
            <Button look="link" icon={Play} label={t("tryStep")} onClick={() => tryStep(id)} />
            <Reorder
              path={path}
              onMoved={(to) => {
                selection.value = to;
              }}
            />
            <Button look="icon" icon={Copy} label={t("duplicateStep")} onClick={duplicate} />
            <Button look="icon" icon={Trash2} label={t("deleteStep")} onClick={remove} />
          </div>
        </div>
        <div class="columns three">
          <NameInput
            path={[...path, "id"]}
            label={t("stepId")}
            name={() => asText(at([...path, "id"]))}
            taken={takenIds(flow.value)}
            rename={rename}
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

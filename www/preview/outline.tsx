import { signal } from "@preact/signals";
import {
  Bot,
  CircleAlert,
  Flag,
  ListChecks,
  MessageCircleQuestionMark,
  MessageSquareText,
  Plus,
  Repeat,
  Settings2,
  Split,
  TriangleAlert,
  Variable,
  Wrench,
} from "lucide-preact";
import { at, flow, setFlow } from "./document/editing.js";
import { asList, asObject, asText, type Json, literalText, type Path, pathText } from "./document/json.js";
import { error, warnings } from "./document/problems.js";
import { refsAt } from "./document/refs.js";
import { selected, selection, sought, view } from "./document/selection.js";
import {
  armsOf,
  moved,
  newStep,
  placeBeforeEnd,
  placeBeforeReview,
  STEP_TYPES,
  type StepType,
  stepAround,
  stepsOf,
  typeOf,
  withInserted,
} from "./document/steps.js";
import { Item, Menu } from "./parts/buttons.js";
import { runningStep } from "./trial/control.js";
import { t } from "./words/index.js";

const ICONS = {
  questioner: MessageCircleQuestionMark,
  review: ListChecks,
  say: MessageSquareText,
  branch: Split,
  repeat: Repeat,
  set: Variable,
  tool: Wrench,
  agent: Bot,
  end: Flag,
};

const dragged = signal<Path | undefined>(undefined);
const hovered = signal("");

export function StepIcon({ type }: { type: StepType | undefined }) {
  const Icon = type ? ICONS[type] : CircleAlert;
  return (
    <span class={`badge ${type ?? ""}`}>
      <Icon size={15} aria-hidden />
    </span>
  );
}

function select(path: Path): void {
  selection.value = path;
  if (view.value === "json") sought.value = { place: pathText(path) };
}

export function addStep(to: Path, type: StepType): void {
  const before = flow.value ?? {};
  const probe = withInserted(before, to, {});
  const subject = refsAt(probe, stepsOf(probe), to).findLast((ref) => /\.(STATUS|OK)$/.test(ref));
  setFlow(withInserted(before, to, newStep(before, type, subject ?? "sys.query")));
  select(to);
}

/** The handlers of a spot where a dragged step lands in front of whatever is at `to`. */
function landing(to: Path) {
  return {
    "data-landing": dragged.value !== undefined && hovered.value === pathText(to),
    onDragOver(event: DragEvent) {
      if (dragged.value) event.preventDefault();
      hovered.value = pathText(to);
    },
    onDrop() {
      if (!dragged.value || !flow.value) return;
      const result = moved(flow.value, dragged.value, to);
      dragged.value = undefined;
      setFlow(result.flow);
      select(result.path);
    },
  };
}

function conditionText(condition: Json | undefined): string {
  const { ref, op, value } = asObject(condition);
  return `${asText(ref)} ${asText(op)} ${literalText(value)}`;
}

function armTitle(step: Path, arm: Path): string {
  if (arm[0] === "otherwise") return t("otherwise");
  if (arm[0] === "cases") return t("when", conditionText(at([...step, ...arm.slice(0, 2), "when"])));
  const { times, over, until } = asObject(at(step));
  const extent =
    over === undefined
      ? `× ${asText(asObject(times).ref ?? times)}`
      : t("forEach", asText(asObject(over).ref ?? over));
  return until ? `${extent}, ${t("untilShort", conditionText(until))}` : extent;
}

function ProblemMark({ step }: { step: Path }) {
  const isHere = (place?: string | null) =>
    place && pathText(stepAround(flow.value, place)?.path ?? []) === pathText(step);
  if (isHere(error.value?.path))
    return <CircleAlert class="bad" size={15} role="img" aria-label={t("hasFault")} />;
  if (!warnings.value.some(({ path }) => isHere(path))) return null;
  return <TriangleAlert class="caution" size={15} role="img" aria-label={t("hasWarning")} />;
}

function Steps({ list }: { list: Path }) {
  const steps = asList(at(list));
  const end = [...list, steps.length];
  const placeFor = (type: StepType) =>
    type === "questioner" || type === "repeat" ? placeBeforeReview(steps) : placeBeforeEnd(steps);
  return (
    <ol>
      {steps.map((step, index) => (
        <Step key={index} path={[...list, index]} step={step} />
      ))}
      <li {...landing(end)}>
        <Menu
          label={t("addStep")}
          class="link"
          face={
            <>
              <Plus size={15} aria-hidden />
              {t("addStep")}
            </>
          }
        >
          {STEP_TYPES.map((type) => (
            <Item
              key={type}
              icon={ICONS[type]}
              label={t(`step.${type}`)}
              hint={t(`step.${type}.hint`)}
              onClick={() => addStep([...list, placeFor(type)], type)}
            />
          ))}
        </Menu>
      </li>
    </ol>
  );
}

function Step({ path, step }: { path: Path; step: Json }) {
  const { id, name } = asObject(step);
  const type = typeOf(step);
  const drag = (event: DragEvent) => {
    event.dataTransfer?.setData("text/plain", asText(id));
    dragged.value = path;
  };
  return (
    <li>
      <button
        type="button"
        class="node"
        draggable
        aria-current={pathText(selected.value?.path ?? []) === pathText(path)}
        onClick={() => select(path)}
        onDragStart={drag}
        onDragEnd={() => {
          dragged.value = undefined;
        }}
        {...landing(path)}
      >
        <StepIcon type={type} />
        <span>
          {asText(name) || asText(id)}
          <small>{name ? asText(id) : type && t(`step.${type}`)}</small>
        </span>
        <ProblemMark step={path} />
        {runningStep.value === id && (
          <i class="running" role="img" title={t("running")} aria-label={t("running")} />
        )}
      </button>
      {armsOf(step).map((arm) => (
        <div key={pathText(arm)} class="arm">
          <p title={armTitle(path, arm)}>{armTitle(path, arm)}</p>
          <Steps list={[...path, ...arm]} />
        </div>
      ))}
    </li>
  );
}

export function Outline() {
  return (
    <nav class="outline" aria-label={t("outline")}>
      {flow.value ? (
        <>
          <button type="button" class="node" aria-current={!selected.value} onClick={() => select([])}>
            <span class="badge">
              <Settings2 size={15} aria-hidden />
            </span>
            <span>{t("flowSettings")}</span>
            {stepsOf(flow.value).length > 0 && <ProblemMark step={[]} />}
          </button>
          <h2>{t("steps")}</h2>
          <Steps list={["steps"]} />
        </>
      ) : (
        <p class="hint">{t("brokenJson")}</p>
      )}
    </nav>
  );
}

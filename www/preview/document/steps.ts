/** The tree of steps: finding, making, copying and moving them. */

import type { Step } from "../../generated/flow.js";
import {
  asList,
  asObject,
  asText,
  freeName,
  isWithin,
  type Json,
  type JsonObject,
  type Path,
  pathText,
  valueAt,
  withValue,
} from "./json.js";
import { withRefRenamed } from "./refs.js";
import { stepTypes } from "./schema.js";

export type StepType = Step["type"];
export const STEP_TYPES = stepTypes as StepType[];

export interface Placed {
  path: Path;
  id: string;
  step: JsonObject;
}

export function typeOf(step: Json | undefined): StepType | undefined {
  return STEP_TYPES.find((type) => type === asObject(step).type);
}

/** The lists of steps inside a step, by their paths from it. */
export function armsOf(step: Json | undefined): Path[] {
  if (typeOf(step) === "repeat") return [["steps"]];
  if (typeOf(step) !== "branch") return [];
  return [...asList(asObject(step).cases).map((_, index) => ["cases", index, "steps"]), ["otherwise"]];
}

/** Every step in the list at `list` and inside those, in the order of the file. */
export function stepsOf(root: Json | undefined, list: Path = ["steps"]): Placed[] {
  return asList(valueAt(root, list)).flatMap((step, index) => {
    const path = [...list, index];
    const inner = armsOf(step).flatMap((arm) => stepsOf(root, [...path, ...arm]));
    return [{ path, id: asText(asObject(step).id), step: asObject(step) }, ...inner];
  });
}

/** How many steps lie inside what is at `path`. */
export function countStepsIn(flow: Json | undefined, path: Path): number {
  return stepsOf(flow).filter(
    (inner) => inner.path.length > path.length && isWithin(pathText(inner.path), pathText(path)),
  ).length;
}

/** Whether a step, or one inside it, collects values. */
export function asks(step: Json): boolean {
  return stepsOf({ steps: [step] }).some((inner) => inner.step.type === "questioner");
}

/** Where a step joins a list, so that it runs: before the list's `end`. */
export function placeBeforeEnd(steps: Json[]): number {
  const end = steps.findIndex((step) => typeOf(step) === "end");
  return end < 0 ? steps.length : end;
}

/** Where a step that asks joins a list, so that its answers are reviewed: before a review that follows all questions. */
export function placeBeforeReview(steps: Json[]): number {
  const reached = steps.slice(0, placeBeforeEnd(steps));
  const review = reached.findLastIndex((step) => typeOf(step) === "review");
  return review < 0 || reached.slice(review).some(asks) ? reached.length : review;
}

export function toolNames(flow: Json | undefined): string[] {
  return asList(valueAt(flow, ["tools"])).map((tool) => asText(asObject(tool).name));
}

export function runsOnServer(flow: Json | undefined): boolean {
  return stepsOf(flow).some(({ step }) => step.type === "tool" || step.type === "agent");
}

/** The innermost step around a place, given as the core writes it. */
export function stepAround(flow: Json | undefined, place: string): Placed | undefined {
  return stepsOf(flow).findLast(({ path }) => isWithin(place, pathText(path)));
}

/** The ids that a new or renamed step may not have. */
export function takenIds(flow: Json | undefined): string[] {
  return ["inputs", "memory", "sys", ...stepsOf(flow).map(({ id }) => id)];
}

/** A step with the keys that its type requires. `subject` is a ref for a branch to start from. */
export function newStep(flow: JsonObject, type: StepType, subject: string): JsonObject {
  const when: Json = subject.endsWith(".STATUS") ? { op: "in", value: [0, 10] } : { op: "empty" };
  const required: Record<StepType, JsonObject> = {
    questioner: {},
    review: {},
    say: { text: "…" },
    branch: { cases: [{ when: { ref: subject, ...when }, steps: [] }] },
    repeat: { times: 2, steps: [] },
    set: { memory: {} },
    tool: { tool: asText(valueAt(flow, ["tools", 0, "name"])) },
    agent: {},
    end: {},
  };
  return { id: freeName(type === "questioner" ? "ask" : type, takenIds(flow)), type, ...required[type] };
}

/** `steps` with ids that `flow` does not have, and with their refs to each other following. */
export function withFreeIds(flow: JsonObject, steps: Json[]): Json[] {
  let copy: Json | undefined = { steps };
  const [theirs, own] = [takenIds(flow), takenIds(copy)];
  for (const { path, id } of stepsOf(copy).filter(({ id }) => theirs.includes(id))) {
    const fresh = freeName(id, [...theirs, ...own]);
    own.push(fresh);
    copy = withRefRenamed(withValue(copy, [...path, "id"], fresh), id, fresh);
  }
  return asList(valueAt(copy, ["steps"]));
}

/** A copy of `flow` with items put in at `to`, whose last key is an index. */
export function withInserted(flow: Json | undefined, to: Path, ...items: Json[]): Json | undefined {
  const list = to.slice(0, -1);
  return withValue(flow, list, asList(valueAt(flow, list)).toSpliced(Number(to.at(-1)), 0, ...items));
}

/** Moves an item in front of what is now at `to`. Nothing can move into itself. */
export function moved(flow: JsonObject, from: Path, to: Path): { flow: Json | undefined; path: Path } {
  if (isWithin(pathText(to), pathText(from))) return { flow, path: from };
  const depth = from.length - 1;
  // Taking it out shifts whatever follows it in its list.
  const shifts =
    isWithin(pathText(to), pathText(from.slice(0, -1))) && Number(to[depth]) > Number(from[depth]);
  const path = shifts ? to.with(depth, Number(to[depth]) - 1) : to;
  return { flow: withInserted(withValue(flow, from, undefined), path, valueAt(flow, from) ?? null), path };
}

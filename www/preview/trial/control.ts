/** What is tried, and when it starts again. */

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Chat, Reply } from "../../engine/chat.js";
import { flow, flowKey, text } from "../document/editing.js";
import { asText, type JsonObject } from "../document/json.js";
import { checked } from "../document/problems.js";
import { pane, shownLocale } from "../document/selection.js";
import { current } from "../document/shelf.js";
import { stepsOf } from "../document/steps.js";
import { inputValues, withStepAlone } from "./inputs.js";
import { modelSource } from "./model.js";
import { type Plan, Recording } from "./recording.js";

/** How long typing must pause before the chat follows it. */
const PAUSE_MS = 300;

/** The id of the one step to try, or nothing for the whole flow. */
export const scope = signal<string | undefined>(undefined);
export const recording = signal<Recording | undefined>(undefined);
/** Counts the starts. The widget is reset at each. */
export const starts = signal(0);

/** The open flow as it last was when it was valid. */
const valid = signal<JsonObject | undefined>(undefined);
let next: { recording: Recording; replies: Reply[] } | undefined;

export const plan = computed((): Plan | undefined => {
  if (!valid.value) return undefined;
  const placed = stepsOf(valid.value).find(({ id }) => id === scope.value);
  const tried = placed ? withStepAlone(valid.value, placed.step) : valid.value;
  const { inputs, opening, clock } = current.value.setup;
  return {
    flow: tried,
    step: placed?.id,
    locale: shownLocale.value,
    inputs: inputValues(inputs, tried, valid.value),
    opening,
    clock,
    source: modelSource.value,
  };
});

export const isOutdated = computed(
  () => JSON.stringify(plan.value) !== JSON.stringify(recording.value?.plan),
);

/** Starting again by itself would lose the author's replies, or spend tokens at each pause in typing. */
export const restartsItself = computed(
  () => (recording.value?.exchanges.value.length ?? 0) < 2 && modelSource.value !== "server",
);

export const runningStep = computed(() => {
  const exchanges = recording.value?.exchanges.value ?? [];
  const seen = exchanges.flatMap(({ calls, result }) => [...calls, ...(result ? [result] : [])]);
  return asText(seen.at(-1)?.inspection?.step) || undefined;
});

function begin(fresh: Recording | undefined, replies: Reply[] = []): void {
  next = fresh && { recording: fresh, replies };
  batch(() => {
    recording.value = fresh;
    starts.value++;
  });
}

export function restart(): void {
  begin(plan.value && new Recording(plan.value));
}

/** Starts the flow as it is now, and gives it the replies so far. */
export function replayReplies(): void {
  const replies = (recording.value?.finished ?? [])
    .slice(1)
    .flatMap(({ reply = [] }) => (typeof reply === "object" && "retry" in reply ? [] : reply));
  begin(plan.value && new Recording(plan.value), replies);
}

/** Goes back to the turn that ended an exchange. */
export function goBack(exchange: number): void {
  const past = recording.value;
  if (past) begin(new Recording(past.plan, past.finished.slice(0, exchange + 1)));
}

export function tryStep(id: string | undefined): void {
  scope.value = id;
  pane.value = "try";
  restart();
}

/** Keeps trying a step whose id changes. */
export function followRename(from: string, to: string): void {
  if (scope.value === from) scope.value = to;
}

/** The widget's `connect`. Its own "start again" button calls this with nothing prepared. */
export function connect(): Promise<Chat> {
  const { recording: fresh, replies } = next ?? {
    recording: plan.value && new Recording(plan.value),
    replies: [],
  };
  next = undefined;
  recording.value = fresh;
  return fresh?.connect(replies) ?? Promise.reject(new Error("There is no valid flow."));
}

/** Keeps the trial in step with the editor. */
export function followEditor(): void {
  let tried = flowKey.peek();
  effect(() => {
    if (tried !== flowKey.value) {
      tried = flowKey.value;
      valid.value = undefined;
      scope.value = undefined;
      untracked(() => begin(undefined));
    }
    if (checked.value?.text === text.value && !checked.value.error) valid.value = flow.value;
  });
  effect(() => {
    if (!plan.value || !isOutdated.value) return;
    if (!recording.value) return untracked(restart);
    if (!restartsItself.value) return;
    const timer = setTimeout(restart, PAUSE_MS);
    return () => clearTimeout(timer);
  });
}

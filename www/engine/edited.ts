// What a snapshot still gives after its flow has been edited: its version, or else its answers.
import type { Values } from "./chat.js";
import { parseSnapshot } from "./parse.js";

/** The keys of a snapshot that are for the page. The core opens a snapshot only with its own version of the flow. */
interface PageSnapshot {
  flowVersion?: string;
  underWay?: boolean;
  answers?: Values;
  state?: StoredState;
}

/** Formats 1 and 2 lack `underWay` and `answers`, so those are worked out from their state, which no longer changes. */
interface StoredState {
  journal?: { entries: { visit: { step: string }; output: Values }[] };
  outputs?: Record<string, Values>;
  activity?: unknown;
  counts?: { replies: number };
  questioner?: { step: string };
}

/** The version that a conversation in the page is to finish on, unless it is over or has had no reply. */
export function versionOf(snapshot: string): string | undefined {
  const { flowVersion, underWay, state } = parseSnapshot(snapshot) as PageSnapshot;
  return (underWay ?? (state?.activity === "questioning" && state.counts?.replies)) ? flowVersion : undefined;
}

/**
 * Every step's answers, in the form that the option `values` takes. `open` is the last turn's `values`.
 * A run on the server keeps its answers there, so for its snapshot, or a corrupt one, this is just `open`.
 */
export function answersIn(snapshot: string, open: Values = {}): Values {
  try {
    const { answers, state } = parseSnapshot(snapshot) as PageSnapshot;
    return answers ?? (state ? storedAnswers(state, open) : open);
  } catch {
    return open;
  }
}

function storedAnswers(state: StoredState, open: Values): Values {
  const ended = (state.journal?.entries ?? []).map(({ visit, output }) => [visit.step, output] as const);
  const byStep = new Map<string, Values[]>();
  const add = (step: string, values: Values): unknown =>
    byStep.set(step, [...(byStep.get(step) ?? []), given(values)]);
  for (const [step, output] of ended) add(step, output);
  // Format 1 has no journal, only each step's latest output.
  for (const [step, output] of Object.entries(state.outputs ?? {})) {
    if (!byStep.has(step) && "USER_RESPONSE" in output) add(step, output);
  }
  if (state.activity === "questioning" && state.questioner) add(state.questioner.step, open);
  return Object.fromEntries(byStep);
}

function given({ STATUS: _status, USER_RESPONSE: _response, ...values }: Values): Values {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== null));
}

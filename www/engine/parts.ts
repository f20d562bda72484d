// When a conversation needs each part of a core that comes in pieces. tools/split has what the parts hold.
import type { Run } from "./chat.js";

export const PARTS = ["reading", "patterns", "restoring"] as const;
export type Part = (typeof PARTS)[number];

/** Loads the part `reading`, which typed text and a model's result take. */
export type LoadReading = () => Promise<unknown>;

/** What it takes to open a conversation in the page, and to answer it with buttons and pickers. */
export function partsToOpen(flow: unknown, isStored: boolean): Part[] {
  // A step may recall what was typed before the conversation was stored.
  const forSnapshot: Part[] = isStored ? ["restoring", "reading"] : [];
  return JSON.stringify(flow).includes('"pattern":') ? ["patterns", ...forSnapshot] : forSnapshot;
}

/** A run that fetches the part `reading` when text is expected, or at the latest when it comes. */
export function withReading(run: Run, loadReading: LoadReading, life: AbortSignal): Run {
  // A failure here is met again, and reported, when the text comes.
  return { ...beforeText(run, loadReading, life), expectText: () => void loadReading().catch(() => {}) };
}

/** A run whose typed text waits for `ready`. */
export function beforeText(run: Run, ready: () => Promise<unknown>, life: AbortSignal): Run {
  async function readyFor(input: unknown): Promise<void> {
    if (typeof input === "string") await ready();
    life.throwIfAborted();
  }
  return {
    ...run,
    start: (...given) => readyFor(given[0]).then(() => run.start(...given)),
    reply: (...given) => readyFor(given[0]).then(() => run.reply(...given)),
  };
}

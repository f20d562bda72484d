import type { ConversationOptions, Message } from "../../entries/index.js";
import type { Place } from "./place.js";

/** What is kept of a conversation. Every key is optional, since storage may hold anything. */
export interface Kept {
  /** The engine's state. */
  snapshot?: string;
  /** Those of the settings that it began with. */
  identity?: string;
  basis?: string;
  /** The log and the values, which outlive a snapshot that a changed flow refuses. */
  messages?: Message[];
  values?: ConversationOptions["values"];
  /** How many of the messages belong to conversations that this one carries on. */
  inherited?: number;
  /** The flow's language, for the time until it is connected again. */
  locale?: string;
  /** Whether `askback-done` has been fired. */
  done?: boolean;
  /** Whether an answer awaits approval. */
  held?: boolean;
  /** The text in the box. */
  draft?: string;
  /** Typed text that is on its way, for which no turn has come yet. */
  sent?: string;
}

/** Stands in for blocked or full storage, so that a remounted element still finds its conversation. */
const memory = new Map<string, string>();

/** Reads and writes one conversation in the browser's storage. */
export class Store {
  readonly #key: string;
  readonly area: Place["area"];

  constructor({ area, key }: Place) {
    this.#key = key;
    this.area = area;
  }

  read(): Kept {
    if (!this.area) return {};
    try {
      const kept: Kept = JSON.parse(memory.get(this.#key) ?? window[this.area].getItem(this.#key) ?? "{}");
      const readable = (kept.messages ?? []).every(({ text }) => typeof text === "string");
      return readable ? kept : {};
    } catch {
      return {};
    }
  }

  /** `kept` is called only if there is somewhere to put its result. */
  write(kept: () => Kept): void {
    if (!this.area) return;
    const text = JSON.stringify(kept());
    // Removed first: if storage is full, an older state must not come back after a reload.
    this.clear();
    try {
      window[this.area].setItem(this.#key, text);
    } catch {
      memory.set(this.#key, text);
    }
  }

  clear(): void {
    memory.delete(this.#key);
    try {
      if (this.area) window[this.area].removeItem(this.#key);
    } catch {
      // Blocked storage holds nothing to remove.
    }
  }
}

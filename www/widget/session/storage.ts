import type { ConversationOptions, Message } from "../../entries/index.js";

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
  /** Typed text that no turn has acknowledged. */
  draft?: string;
}

/** Stands in for blocked or full storage, so that a remounted element still finds its conversation. */
const memory = new Map<string, string>();

/** One conversation's place in the browser's storage. */
export class Shelf {
  readonly #key: string;
  readonly area: "localStorage" | "sessionStorage" | undefined;

  constructor(persist: string | null, name: string) {
    this.#key = `askback:1:${name}`;
    if (persist !== "none") this.area = persist === "local" ? "localStorage" : "sessionStorage";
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

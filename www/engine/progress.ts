// Following a turn that is under way on the server, through its server-sent events.
import { createParser } from "eventsource-parser";
import type { Message } from "../generated/types.js";
import type { Listeners, TurnProgress } from "./chat.js";

/** One of the server's events, with its JSON parsed. */
export interface ServerEvent {
  name: string;
  data: unknown;
}

/** The events of an askback server's stream. It ends early if the connection breaks. */
export async function* events(response: Response): AsyncGenerator<ServerEvent> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  const parsed: ServerEvent[] = [];
  const parser = createParser({
    onEvent: ({ event = "message", data }) => parsed.push({ name: event, data: JSON.parse(data) }),
  });
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || chunk.done) return;
    parser.feed(chunk.value);
    yield* parsed.splice(0);
  }
}

/** Tells a host's listeners how a turn is going. */
export class Follower {
  readonly #listeners: Listeners;
  #progress: TurnProgress = { messages: [], draft: "", tool: false };
  /** What `onText` has had of the draft. A second attempt must not repeat it. */
  #told = "";
  /** What sets the next text apart from an earlier message's. */
  #gap = "";

  constructor(listeners: Listeners) {
    this.#listeners = listeners;
    this.#show({});
  }

  /** Forgets a stream that broke. What it showed stays until the next one has something to show. */
  restart(): void {
    this.#progress = { messages: [], draft: "", tool: false };
  }

  take({ name, data }: ServerEvent): void {
    const { messages, draft } = this.#progress;
    if (name === "message") {
      if (this.#told) this.#gap = "\n\n";
      this.#told = "";
      this.#show({ messages: [...messages, data as Message], draft: "" });
    } else if (name === "text") this.#write(draft + (data as { text: string }).text);
    else if (name === "withdrawn") this.#show({ draft: "" });
    else if (name === "tool") this.#show({ tool: (data as { working: boolean }).working });
  }

  #write(draft: string): void {
    this.#show({ draft });
    if (draft === this.#told || !draft.startsWith(this.#told)) return;
    const piece = this.#gap + draft.slice(this.#told.length);
    this.#told = draft;
    this.#gap = "";
    this.#listeners.onText?.(piece);
  }

  #show(change: Partial<TurnProgress>): void {
    this.#progress = { ...this.#progress, ...change };
    this.#listeners.onProgress?.(this.#progress);
  }
}

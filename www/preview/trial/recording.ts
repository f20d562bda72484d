/** A conversation that notes all that happens in it, for the inspector, for going back, and for saving. */

import { signal } from "@preact/signals";
import type { Chat, Perform, Reply } from "../../engine/chat.js";
import { createConversation } from "../../entries/index.js";
import type { Input } from "../../generated/input.js";
import type { Inspection, Turn } from "../../generated/types.js";
import { asText, type JsonObject } from "../document/json.js";
import { callModel, type modelSource, type Performed, runTask } from "./model.js";

export type Request = Parameters<Perform>[0];

/** Everything that a trial starts from. */
export interface Plan {
  flow: JsonObject;
  /** The one step that is tried, if it is not the whole flow. */
  step: string | undefined;
  locale: string;
  inputs: JsonObject;
  opening: string;
  clock: string;
  source: typeof modelSource.value;
}

export interface Call extends Partial<Performed> {
  request: Request;
  /** The conversation when the request was made. */
  inspection: Inspection | undefined;
  ms?: number;
}

/** What the visitor gave, what that took, and what came of it. */
export interface Exchange {
  now: string;
  /** For the start, the opening message if there is one. */
  reply: Reply | { retry: true } | undefined;
  calls: Call[];
  result?: { turn: Turn; inspection: Inspection | undefined; snapshot: string; ms: number };
  error?: string;
}

/** A request that waits for the author to type its result. */
export interface Waiting {
  request: Request;
  answer(result: Input): void;
}

export class Recording {
  readonly plan: Plan;
  readonly exchanges = signal<Exchange[]>([]);
  readonly waiting = signal<Waiting | undefined>(undefined);
  /** The plan's flow with no time zone, since the wall-clock time is worked out here. */
  readonly flow: JsonObject;
  #chat: Chat | undefined;

  /** `earlier` are finished exchanges to go on from. */
  constructor(plan: Plan, earlier: Exchange[] = []) {
    const { timeZone: _zone, ...flow } = plan.flow;
    this.plan = plan;
    this.flow = flow;
    this.exchanges.value = earlier;
  }

  get finished(): Exchange[] {
    return this.exchanges.value.filter(({ result }) => result);
  }

  /** The chat for the widget. Its start also gives `replies` again, for as long as the flow takes them. */
  async connect(replies: Reply[]): Promise<Chat> {
    const { locale, inputs, opening, source } = this.plan;
    const chat = await createConversation({
      flow: this.flow,
      ...(this.flow.locales ? { locale } : {}),
      inputs,
      hasModel: source !== "none",
      snapshot: this.finished.at(-1)?.result?.snapshot,
      // One time for a whole exchange, so that a transcript replays exactly.
      now: () => `${this.exchanges.peek().at(-1)?.now}Z`,
      perform: (request, { signal }) => this.#perform(request, signal),
    });
    this.#chat = chat;
    // The widget uploads files itself, and replies with their values.
    const reply: Chat["reply"] = (reply, options) =>
      this.#record(reply as Reply, () => chat.reply(reply, options));
    const start = async () => {
      const message = opening.trim() ? opening : undefined;
      let turn = await (this.finished.length
        ? chat.start()
        : this.#record(message, () => chat.start(message)));
      for (const earlier of replies.splice(0)) {
        if (turn.state !== "done") turn = await reply(earlier).catch(() => turn);
      }
      return turn;
    };
    return { ...chat, start, reply, retry: () => this.#record({ retry: true }, () => chat.retry()) };
  }

  async #record(reply: Exchange["reply"], run: () => Promise<Turn>): Promise<Turn> {
    const { clock, flow } = this.plan;
    // Swedish writes a time as the core does.
    const real = new Date().toLocaleString("sv-SE", { timeZone: asText(flow.timeZone) || undefined });
    const now = clock ? `${clock.replace("T", " ")}:00`.slice(0, 19) : real;
    this.exchanges.value = [...this.finished, { now, reply, calls: [] }];
    const began = performance.now();
    try {
      const turn = await run();
      const ms = performance.now() - began;
      this.#amend({
        result: { turn, ms, inspection: this.#chat?.inspect?.(), snapshot: this.#chat?.snapshot() ?? "" },
      });
      // The widget would follow a redirect, and take the author out of the editor.
      return { ...turn, redirect: undefined };
    } catch (error) {
      this.#amend({ error: (error as Error).message });
      throw error;
    }
  }

  #amend(change: Partial<Exchange>): void {
    const last = this.exchanges.value.at(-1);
    if (last) this.exchanges.value = this.exchanges.value.with(-1, { ...last, ...change });
  }

  async #perform(request: Request, signal: AbortSignal): Promise<Input> {
    const earlier = this.exchanges.value.at(-1)?.calls ?? [];
    const call = { request, inspection: this.#chat?.inspect?.() };
    this.#amend({ calls: [...earlier, call] });
    const began = performance.now();
    const performed = await this.#resultOf(request, signal);
    this.#amend({ calls: [...earlier, { ...call, ...performed, ms: performance.now() - began }] });
    return performed.result;
  }

  /** A tool's URL is never called from here: its reply is always the author's. */
  #resultOf(request: Request, signal: AbortSignal): Promise<Performed> {
    if (this.plan.source === "server" && request.type === "task")
      return runTask(this.flow, request.task, signal);
    if (this.plan.source === "server" && request.type === "model") return callModel(request.request, signal);
    return new Promise((resolve) => {
      const answer = (result: Input) => {
        this.waiting.value = undefined;
        resolve({ result });
      };
      this.waiting.value = { request, answer };
    });
  }
}

// For people with their own backend, and for the preview. All of it needs the full build.
import type { Error as CoreError, Problem, Prompt, Task, TaskResult, Verdict } from "../generated/types.js";
import type { ConversationOptions, Values } from "./chat.js";
import { wallClock } from "./clock.js";
import type { LoadCore } from "./core.js";
import { calling, text } from "./error.js";
import { parseFlow } from "./parse.js";

type FlowSource = NonNullable<ConversationOptions["flow"]>;

/** Why a flow is refused. Only a crash or an unknown time zone comes with no `kind`. */
export type FlowError = CoreError & Partial<Problem>;

export interface Authoring {
  /** Checks values against a questioner's rules. It proves that they are valid, not that a visitor agreed to them. */
  verify(
    flow: FlowSource,
    stepId: string,
    values: Values,
    options?: Pick<ConversationOptions, "inputs" | "now" | "timeZone">,
  ): Promise<Verdict>;
  /** The messages and the result's schema for a task. It refuses a task that the flow cannot produce. */
  promptFor(flow: FlowSource, task: Task): Promise<Prompt>;
  /** Finds a task's result in a model's text, among any `<think>`, prose or fences. */
  parseResult(task: Task, text: string): Promise<TaskResult>;
  /** The first error in a flow's text, or `null`. */
  checkFlow(text: string): Promise<FlowError | null>;
  /** What looks like a mistake in a flow's text. A flow that is refused has no warnings. */
  flowWarnings(text: string): Promise<Problem[]>;
}

export function authoring(loadCore: LoadCore): Authoring {
  return {
    async verify(source, stepId, values, { inputs, now, timeZone } = {}) {
      const core = await loadCore("full");
      const flow = parseFlow(source);
      // A backend's own zone says nothing about the visitor's.
      const clock = wallClock(now, zoneOf(flow), timeZone ?? (now ? undefined : "UTC"));
      return calling(() => core.verify(flow, text(stepId, "stepId"), values, inputs, clock()));
    },
    async promptFor(flow, task) {
      const core = await loadCore("full");
      return calling(() => core.promptFor(parseFlow(flow), task));
    },
    async parseResult(task, written) {
      const core = await loadCore("full");
      return JSON.parse(calling(() => core.parseResult(task, text(written, "the model's text"))));
    },
    async checkFlow(source) {
      const core = await loadCore("full");
      try {
        core.checkFlow(text(source, "the flow"));
        wallClock(undefined, zoneOf(parseFlow(source)));
        return null;
      } catch (thrown) {
        if (!(thrown instanceof Error)) return thrown as FlowError;
        const { code = "crashed", message, path } = thrown as Partial<CoreError> & Error;
        return { code, message: message.replace(`${path}: `, ""), path } as FlowError;
      }
    },
    async flowWarnings(source) {
      const core = await loadCore("full");
      const flow = text(source, "the flow");
      try {
        return calling(() => core.checkFlow(flow));
      } catch (error) {
        if (Object(error).code === "invalid_flow") return [];
        throw error;
      }
    },
  };
}

function zoneOf(flow: unknown): string | undefined {
  return Object(flow).timeZone ?? undefined;
}

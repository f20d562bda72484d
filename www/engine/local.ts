// A conversation whose steps run in the wasm core.
import type { PageConversation as FullConversation } from "../generated/full.js";
import type { PageConversation as JinjaConversation } from "../generated/jinja.js";
import type { PageConversation } from "../generated/lean.js";
import type { Effect, Task, Turn } from "../generated/types.js";
import type { Driver, Transport } from "./chat.js";
import { wallClock } from "./clock.js";
import { withDeadline } from "./deadline.js";
import { AskbackError, calling } from "./error.js";
import { type HostOptions, hostAmendments } from "./host.js";
import type { Report } from "./results.js";
import { TASK_TIMEOUT_MS } from "./server.js";

export function localDriver(
  conversation: PageConversation | JinjaConversation | FullConversation,
  options: HostOptions,
  transport: Transport | undefined,
  disposal: AbortSignal,
  report?: Report,
): Driver {
  /** How far this device's clock is behind the server's, once the server has said so. */
  let clockLagMs = 0;
  const now = wallClock(
    options.now,
    conversation.timeZone(),
    options.timeZone,
    (last, next, minutes) => conversation.setClockChanges(last, next, minutes),
    () => Date.now() + clockLagMs,
  );
  const { perform } = options;
  const full = "handle" in conversation ? conversation : undefined;
  const amend = hostAmendments(conversation, options, now, disposal);
  const hasSensitiveFields = conversation.hasSensitiveFields();
  let openId: string | undefined;

  /** The result of a task, or nothing if it failed. It throws if the turn is to be tried again. */
  async function relay(task: Task): Promise<unknown> {
    try {
      return await withDeadline(options.timeoutMs ?? TASK_TIMEOUT_MS, disposal, async (signal) =>
        transport?.(task, { signal }),
      );
    } catch (error) {
      disposal.throwIfAborted();
      const code = error instanceof AskbackError ? error.code : undefined;
      const { retryable, retryAfterMs, message } = Object(error);
      if (conversation.givesUpTask(code, retryable === true)) return undefined;
      if (code) throw error;
      throw new AskbackError("unavailable", message ?? "the transport failed", {
        cause: error,
        retryAfterMs,
      });
    }
  }

  /** The turn that asks for a file which the server no longer has. Any other error is thrown on. */
  function askAgainForFile(error: unknown): Turn {
    const { code, path } = Object(error);
    disposal.throwIfAborted();
    if (code !== "file_lost") throw error;
    return calling(() => conversation.loseFile(path, now())).turn;
  }

  /** Performs effects until there is a turn. After a failure, it is as if the turn had not begun. */
  async function drive(begin: () => Effect, mayCorrectClock = !options.now): Promise<Turn> {
    try {
      let effect = calling(begin);
      while (effect.type !== "turn") {
        const waiting = effect;
        const outcome = await (perform
          ? withDeadline(options.timeoutMs, disposal, (signal) => perform(waiting, { signal }))
          : waiting.type === "task" && relay(waiting.task));
        disposal.throwIfAborted();
        effect = calling(() =>
          perform ? full?.handle(outcome, now()) : conversation.resolve(outcome, now()),
        );
      }
      let turn = amend ? await amend(effect.turn) : effect.turn;
      if (report && conversation.isUnderWay()) {
        turn = await report(turn).then(() => turn, askAgainForFile);
        disposal.throwIfAborted();
      }
      conversation.finish();
      openId = turn.id;
      return turn;
    } catch (error) {
      if (!disposal.aborted) conversation.abandon();
      const { code, cause } = Object(error);
      const serverTime = Date.parse(cause?.now);
      if (code !== "stale_answer" || !mayCorrectClock || !serverTime) throw error;
      // On the right clock, the core asks again for the answer that has passed.
      clockLagMs = serverTime - Date.now();
      return drive(begin, false);
    }
  }

  const waiting = (): Effect | null => conversation.effect();
  return {
    start: (message) => drive(() => waiting() ?? conversation.start(message, now())),
    reply: (reply, to) =>
      drive(() => {
        const open = to === undefined || to === openId ? null : waiting();
        if (open?.type === "turn" && open.turn.id !== to) return open;
        if (typeof reply === "string") return conversation.reply(reply, now());
        if ("action" in reply) return conversation.act(reply.action, now());
        return conversation.pick(reply.values, now(), reply.step);
      }),
    retry: () =>
      drive(() => {
        if (full) return full.handle({ type: "retry" }, now());
        throw new AskbackError("invalid_input", "only a flow with a tool or agent step can be retried");
      }),
    transcript: () => conversation.transcript(false),
    snapshot: (wanted) =>
      wanted?.sensitive === false ? conversation.snapshotWithoutSensitive() : conversation.snapshot(),
    hasSensitiveFields: () => hasSensitiveFields,
    dispose: () => conversation.free(),
    ...("inspect" in conversation && { inspect: () => conversation.inspect() }),
  };
}

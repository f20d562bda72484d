// A conversation whose steps run in the wasm core.
import type { Session as FullSession } from "../generated/full.js";
import type { Session as JinjaSession } from "../generated/jinja.js";
import type { Session } from "../generated/lean.js";
import type { Effect, Task, Turn } from "../generated/types.js";
import type { ConversationOptions, Driver, Transport } from "./chat.js";
import { wallClock } from "./clock.js";
import { withDeadline } from "./deadline.js";
import { AskbackError, calling } from "./error.js";
import type { Report } from "./results.js";
import { TASK_TIMEOUT_MS } from "./server.js";

export function localDriver(
  session: Session | JinjaSession | FullSession,
  options: ConversationOptions,
  transport: Transport | undefined,
  disposal: AbortSignal,
  report?: Report,
): Driver {
  const now = wallClock(options.now, session.timeZone(), options.timeZone, (last, next) =>
    session.setClockChanges(last, next),
  );
  const { perform } = options;
  const full = "handle" in session ? session : undefined;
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
      if (session.givesUpTask(code, retryable === true)) return undefined;
      if (code) throw error;
      throw new AskbackError("unavailable", message ?? "the transport failed", {
        cause: error,
        retryAfterMs,
      });
    }
  }

  /** Performs effects until there is a turn. After a failure, it is as if the turn had not begun. */
  async function drive(begin: () => Effect): Promise<Turn> {
    try {
      let effect = calling(begin);
      while (effect.type !== "turn") {
        const waiting = effect;
        const outcome = await (perform
          ? withDeadline(options.timeoutMs, disposal, (signal) => perform(waiting, { signal }))
          : waiting.type === "task" && relay(waiting.task));
        disposal.throwIfAborted();
        effect = calling(() => (perform ? full?.handle(outcome, now()) : session.resolve(outcome, now())));
      }
      if (report && session.isUnderWay()) {
        await report(effect.turn);
        disposal.throwIfAborted();
      }
      session.finish();
      openId = effect.turn.id;
      return effect.turn;
    } catch (error) {
      if (!disposal.aborted) session.abandon();
      throw error;
    }
  }

  const waiting = (): Effect | null => session.effect();
  return {
    start: (message) => drive(() => waiting() ?? session.start(message, now())),
    reply: (reply, to) =>
      drive(() => {
        const open = to === undefined || to === openId ? null : waiting();
        if (open?.type === "turn" && open.turn.id !== to) return open;
        if (typeof reply === "string") return session.reply(reply, now());
        if ("action" in reply) return session.act(reply.action, now());
        return session.pick(reply.values, now(), reply.step);
      }),
    retry: () =>
      drive(() => {
        if (full) return full.handle({ type: "retry" }, now());
        throw new AskbackError("invalid_input", "only a flow with a tool or agent step can be retried");
      }),
    transcript: () => session.transcript(false),
    snapshot: () => JSON.stringify(session.snapshot()),
    dispose: () => session.free(),
    ...("inspect" in session && { inspect: () => session.inspect() }),
  };
}

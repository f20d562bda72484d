// The host's say in a turn before it is shown: the options `validate` and `answer`.
import type { PageConversation } from "../generated/lean.js";
import type { HostRefusal, StepAnswers, Turn } from "../generated/types.js";
import type { ConversationOptions, Values } from "./chat.js";
import { withDeadline } from "./deadline.js";
import { AskbackError, calling } from "./error.js";
import { TASK_TIMEOUT_MS } from "./server.js";

/** Gives the answer that has to change before this turn may be shown, if there is one. */
export type CheckAnswers = (
  answers: StepAnswers[],
  turn: Turn,
  wallTime: string,
) => Promise<HostRefusal | undefined>;

/** The options of a conversation, and in place of `validate` a check that sees each pass's answers. */
export type HostOptions = ConversationOptions & { checkAnswers?: CheckAnswers };

/** Lets the host amend a turn, and gives the turn to show. */
export type Amend = (turn: Turn) => Promise<Turn>;

export function hostAmendments(
  conversation: PageConversation,
  { validate, answer, checkAnswers, timeoutMs = TASK_TIMEOUT_MS }: HostOptions,
  now: () => string,
  disposal: AbortSignal,
): Amend | undefined {
  const check = checkAnswers ?? (validate && checkingWith(validate));
  if (!check && !answer) return undefined;

  async function callHost<Result>(name: string, call: () => Result | Promise<Result>): Promise<Result> {
    const result = await withDeadline(timeoutMs, disposal, async () => call()).catch((cause: unknown) => {
      if (cause instanceof AskbackError) throw cause;
      throw new AskbackError("unavailable", `${name} failed: ${Object(cause).message ?? cause}`, { cause });
    });
    disposal.throwIfAborted();
    return result;
  }

  return async (turn) => {
    // A visitor who has left is asked for nothing more.
    if (turn.outcome && turn.outcome !== "completed") return turn;
    const refusal =
      check && (await callHost("validate", () => check(conversation.stepAnswers(), turn, now())));
    // Neither input leads to a model task, so each gives a turn.
    if (refusal) return calling(() => conversation.refuse(refusal, now())).turn;
    const question = answer && conversation.isUnderWay() ? conversation.sideQuestion() : undefined;
    const text = question && (await callHost("answer", () => answer?.(question)));
    if (typeof text !== "string" || !text.trim()) return turn;
    return calling(() => conversation.answer(text, now())).turn;
  };
}

/** Calls `validate` on the answers of the steps that are complete, whenever those have changed. */
function checkingWith(validate: NonNullable<ConversationOptions["validate"]>): CheckAnswers {
  let accepted = "[]";
  return async (answers, turn) => {
    const complete = answers.filter(({ isComplete, values }) => isComplete && Object.keys(values).length > 0);
    const isLast = turn.state === "done";
    const json = JSON.stringify(complete);
    const last = complete.at(-1);
    if (!last || json === accepted) return undefined;
    const given = complete
      .flatMap(({ values }) => Object.entries(values))
      .filter(([, value]) => value !== null);
    const refusals = Object.entries((await validate(Object.fromEntries(given) as Values)) ?? {});
    let isAccepted = true;
    for (const [field, message] of refusals) {
      if (!message) continue;
      const own = complete.findLast(({ values }) => Object.hasOwn(values, field));
      isAccepted = false;
      // Until the end, a field that no complete step has may be a later step's.
      if (!own && !isLast) continue;
      const { step } = own ?? last;
      const pass = complete.filter((other) => other.step === step).indexOf(own ?? last);
      return { step, pass, field: own ? field : null, message };
    }
    if (isAccepted) accepted = json;
    return undefined;
  };
}

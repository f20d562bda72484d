// What a conversation in the page sends to its server: its result, its unfinished answers, and counts.
import type { PageConversation } from "../generated/lean.js";
import type { Turn } from "../generated/types.js";
import type { ConversationOptions } from "./chat.js";
import { deviceZone } from "./clock.js";
import { withDeadline } from "./deadline.js";
import { funnelCounter } from "./funnel.js";
import { notify, post, TASK_TIMEOUT_MS } from "./server.js";

/** Takes each new turn before it is shown. If it rejects, the turn is abandoned. */
export type Report = (turn: Turn) => Promise<void>;

/** `url` is that of the flow. */
export function reporter(
  conversation: PageConversation,
  url: string,
  flowVersion: string,
  { source, timeZone: visitorZone, timeoutMs = TASK_TIMEOUT_MS }: ConversationOptions,
  disposal: AbortSignal,
): Report {
  const count = funnelCounter(conversation, url, flowVersion);
  const timeZone = conversation.timeZone() ?? visitorZone ?? deviceZone();
  let sentAt = 0;

  /** What every post has. By `sentAt`, the server tells one that was held up from the correction that overtook it. */
  function headOf({ locale }: Turn): object {
    sentAt = Math.max(sentAt + 1, Date.now());
    return { id: conversation.id(), flowVersion, locale, timeZone, source, sentAt };
  }

  return async (turn) => {
    const log = conversation.resultLog();
    if (log) {
      const transcript = turn.outcome === "handoff" ? conversation.transcript(true) : undefined;
      const body = JSON.stringify({ ...headOf(turn), log, transcript });
      await withDeadline(timeoutMs, disposal, (signal) => post(`${url}/results`, body, signal));
    } else if (conversation.keepsUnfinished()) {
      const news = turn.outcome === "exited" ? { quit: true } : { log: conversation.unfinishedLog() };
      if (news.quit || news.log) void notify(`${url}/unfinished`, { ...headOf(turn), ...news });
    }
    count(turn);
  };
}

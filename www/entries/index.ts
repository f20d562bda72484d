// `askback`: conversations, with the wasm found by itself.
import { matchChoice as match } from "../engine/choice.js";
import { openConversation } from "../engine/conversation.js";
import type { Chat, Choices, ConversationOptions } from "./types.js";
import { loadCore } from "./wasm/beside.js";

export * from "./types.js";

/** Opens a conversation. Call its `start()` for the first turn. */
export function createConversation(options: ConversationOptions): Promise<Chat> {
  return openConversation(options, loadCore);
}

/** The value of the one choice that a reply picks for certain, or `null`. */
export function matchChoice(
  reply: string,
  choices: Choices,
  locale?: string,
): Promise<string | number | boolean | null> {
  return match(loadCore, reply, choices, locale);
}

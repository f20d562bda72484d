import type { Chat, ConversationOptions } from "../engine/chat.js";
import { type Choices, matchChoice as match } from "../engine/choice.js";
import { openConversation } from "../engine/conversation.js";
import { loadCore } from "./bundled.js";

export { AskbackError } from "../engine/error.js";
export const createConversation = (options: ConversationOptions): Promise<Chat> =>
  openConversation(options, loadCore);
export const matchChoice = (reply: string, choices: Choices, locale?: string): ReturnType<typeof match> =>
  match(loadCore, reply, choices, locale);

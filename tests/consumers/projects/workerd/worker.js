import { createConversation } from "askback";
import { converse } from "./conversation.js";

export default { fetch: async () => Response.json(await converse(createConversation)) };

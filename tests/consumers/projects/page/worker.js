import { converse } from "./conversation.js";
import { createConversation } from "./node_modules/askback/dist/index.js";

postMessage(await converse(createConversation));

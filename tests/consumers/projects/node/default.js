import { createConversation } from "askback";
import { converse } from "./conversation.js";

console.log(JSON.stringify(await converse(createConversation)));

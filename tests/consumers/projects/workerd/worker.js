import { createConversation } from "askback";
import { askForSeats } from "./asking.js";
import { converse } from "./conversation.js";

export default {
  fetch: async () => Response.json([await converse(createConversation), await askForSeats()]),
};

import { createConversation } from "askback";
import "askback/widget";
import { converse, flow } from "../conversation.js";

document.querySelector("askback-chat").flow = flow;
document.querySelector("#result").textContent = JSON.stringify(await converse(createConversation));

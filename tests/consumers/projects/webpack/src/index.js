import { createConversation } from "askback";
import "askback/widget";
import { askForSeats } from "../asking.js";
import { converse, flow } from "../conversation.js";

window.asked = askForSeats();
document.querySelector("askback-chat").flow = flow;
document.querySelector("#result").textContent = JSON.stringify(await converse(createConversation));

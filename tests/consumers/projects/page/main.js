import { converse, flow } from "./conversation.js";
import { createConversation } from "./node_modules/askback/dist/index.js";

document.querySelector("askback-chat").flow = flow;
new Worker("worker.js", { type: "module" }).onmessage = ({ data }) => {
  document.querySelector("#worker").textContent = JSON.stringify(data);
};
document.querySelector("#result").textContent = JSON.stringify(await converse(createConversation));

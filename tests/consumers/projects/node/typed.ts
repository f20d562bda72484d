import { AskbackError, createConversation, type Turn } from "askback";
import { ask } from "askback/ask";
import { verify } from "askback/authoring";
import { setWasm } from "askback/slim";
import type { AskbackChat } from "askback/widget";

const chat = await createConversation({ endpoint: "/", flowId: "table" });
export const turn: Turn = await chat.reply({ values: { guests: 4 } }, { to: "q1" });
export const valid: boolean = (await verify("{}", "ask", {})).ok;
export const code: string = new AskbackError("unavailable", "").code;
const asked = await ask({ message: "Which plan?", schema: { enum: ["pro", "team"] } });
export const plan: "pro" | "team" | undefined = (await asked.result).content;
setWasm({ lean: new URL("https://example.org/lean.wasm") });

const element: AskbackChat = document.createElement("askback-chat");
element.addEventListener("askback-turn", ({ detail }) => detail.fields[0]?.label.trim());
// @ts-expect-error A reply is text or values.
await chat.reply(4);
// @ts-expect-error The types are real, and not `any`.
element.inputs = turn.modelCalls;

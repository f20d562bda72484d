// The backend's chat route.
import { convertToModelMessages, jsonSchema, streamText } from "ai";
import { askTool, verifyAnswer } from "askback/ask";

/** The model's arguments, by tool call. A real backend keeps them with the chat. */
const asked = new Map();

const tools = {
  [askTool.name]: {
    description: askTool.description,
    inputSchema: jsonSchema(askTool.inputSchema),
    onInputAvailable: ({ toolCallId, input }) => void asked.set(toolCallId, input),
  },
};

/**
 * Streams the model's next message. It rejects if the page sent an answer that the model's fields do not allow.
 * @param {import("ai").LanguageModel} model
 * @param {import("ai").UIMessage[]} messages
 * @returns {Promise<Response>}
 */
export async function respond(model, messages) {
  for (const part of messages.flatMap(({ parts }) => parts)) {
    if (part.type !== `tool-${askTool.name}` || part.state !== "output-available") continue;
    part.output = await verifyAnswer(asked.get(part.toolCallId), part.output);
  }
  return streamText({
    model,
    tools,
    messages: await convertToModelMessages(messages),
  }).toUIMessageStreamResponse();
}

// A stand-in for a hosted model. It asks for a team's details, and then reports the tool's result.
import { MockLanguageModelV3, simulateReadableStream } from "ai/test";

const UNUSED = { required: true, options: null, min: null, max: null, pattern: null };

export const TEAM_DETAILS = {
  message: "I can set that up. I need three things.",
  fields: [
    {
      ...UNUSED,
      name: "plan",
      label: "plan",
      question: "Which plan?",
      type: "choice",
      options: ["Pro", "Team"],
    },
    {
      ...UNUSED,
      name: "seats",
      label: "seats",
      question: "How many seats?",
      type: "integer",
      min: 1,
      max: 50,
    },
    { ...UNUSED, name: "email", label: "e-mail", question: "Where shall I send the invoice?", type: "email" },
  ],
};

/**
 * @param {object} [input] The arguments that it calls the tool with.
 * @returns {import("ai").LanguageModel}
 */
export function mockModel(input = TEAM_DETAILS) {
  return new MockLanguageModelV3({
    async doStream({ prompt }) {
      const result = prompt.at(-1).content.find?.(({ type }) => type === "tool-result");
      const chunks = result
        ? [
            { type: "text-start", id: "text" },
            {
              type: "text-delta",
              id: "text",
              delta: `The tool gave me ${JSON.stringify(result.output.value)}`,
            },
            { type: "text-end", id: "text" },
          ]
        : [
            {
              type: "tool-call",
              toolCallId: crypto.randomUUID(),
              toolName: "ask_user",
              input: JSON.stringify(input),
            },
          ];
      const finishReason = { unified: result ? "stop" : "tool-calls" };
      chunks.push({ type: "finish", finishReason, usage: { inputTokens: {}, outputTokens: {} } });
      return { stream: simulateReadableStream({ chunks }) };
    },
  });
}

// The AI SDK's chat, with askback answering the model's calls of its tool.
import { useChat } from "@ai-sdk/react";
import { lastAssistantMessageIsCompleteWithToolCalls } from "ai";
import { useAsk } from "askback/react";

const PLANS = "Pro has a year of history. Team adds single sign-on and shared billing.";

/** @returns {{ chat: ReturnType<typeof useChat>, asking: import("askback/react").AskState<unknown> }} */
export function useAskingChat() {
  const chat = useChat({ sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithToolCalls });
  const parts = chat.messages.at(-1)?.parts ?? [];
  const call = parts.find(({ type, state }) => type === "tool-ask_user" && state === "input-available");
  const target = { tool: "ask_user", toolCallId: call?.toolCallId };
  const asking = useAsk(call?.input, {
    key: call?.toolCallId,
    onResult: (output) => chat.addToolOutput({ ...target, output }),
    onInvalid: ({ message }) => chat.addToolOutput({ ...target, state: "output-error", errorText: message }),
    // A real app would put a side question to its own model.
    answer: (question) => (/plan|pro\b|team/i.test(question) ? PLANS : undefined),
  });
  return { chat, asking };
}

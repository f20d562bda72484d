import { createConversation } from "../../dist/index.js";

export const NOW = "2026-03-08T09:00:00+01:00";

export const flowOf = (step, more = {}) => ({
  id: "form",
  ...more,
  steps: [{ id: "q", type: "questioner", question: "Who and how many?", mode: "speed", ...step }],
});

export const party = flowOf({
  fields: [
    { name: "name", label: "name" },
    { name: "people", label: "people", type: "integer", max: 9 },
  ],
});

/** A reply that only a model can read, and the model's result for it. */
export const NAMED = "everyone knows me as Kim";
export const KIM = { values: { name: "Kim" } };

/** A conversation that has started. */
export async function started(options) {
  const chat = await createConversation({ flow: party, now: NOW, ...options });
  return Object.assign(chat, { first: await chat.start() });
}

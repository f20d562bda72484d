// The flows that the tests share.
import { says } from "../../support/mocks.mjs";

/** A flow that runs in the browser. Its name needs a model, and its age does not. */
export const form = (step = {}, flow = {}) => ({
  id: "form",
  steps: [
    {
      id: "q",
      type: "questioner",
      mode: "speed",
      question: "Your name and age?",
      fields: [
        { name: "name", label: "name" },
        { name: "age", label: "age", type: "integer", min: 0, max: 130 },
      ],
      ...step,
    },
  ],
  ...flow,
});

/** The model's result for the default task. */
export const SAM = says({ values: { name: "Sam" } });

/** A public flow of one agent that may ask, with the tool "lookup" if a server is given for it. */
export const helpdesk = (tool, step = {}, flow = {}) => ({
  id: "helpdesk",
  public: true,
  tools: tool ? [{ name: "lookup", description: "Finds a file", url: tool.url }] : [],
  steps: [
    {
      id: "agent",
      type: "agent",
      system: "PRIVATE-PROMPT",
      tools: tool ? ["lookup"] : [],
      clarification: { enabled: true, maxQuestions: 5 },
      ...step,
    },
  ],
  ...flow,
});

export const ASK_CITY = [
  "ask_user",
  { question: "Which city?", suggestions: ["Oslo", "Bergen"], restricted: true },
];
export const ASK_DAY = ["ask_user", { question: "Which day?" }];
export const LOOKUP = ["lookup", { file: 7 }];

/** Asks for a word and saves it with a tool, `times` over. With no model, any reply answers any question. */
export const survey = (tool, times) => ({
  id: "survey",
  public: true,
  tools: [{ name: "save", url: tool.url }],
  steps: [
    {
      id: "each",
      type: "repeat",
      times,
      steps: [
        {
          id: "q",
          type: "questioner",
          inputs: { index: { ref: "each.index" } },
          question: "Word {{ index }}?",
          fields: [{ name: "word", label: "word" }],
        },
        {
          id: "saved",
          type: "tool",
          tool: "save",
          inputs: { index: { ref: "each.index" }, word: { ref: "q.word" } },
        },
      ],
    },
  ],
});

// The stages at which the release with snapshot format 2 and store migration 3 left conversations in fixtures/.
// They are those of format 1, and those that a journal adds. See stages.mjs for the keys.
import * as formatOne from "./stages.mjs";

const asking = (id, fields, more) => ({ id, type: "questioner", question: `${id}?`, fields, ...more });

/** A list over the inputs with choices by reference, a branch, a sensitive field and a review. */
const party = {
  id: "party",
  inputs: { guests: { default: ["Ana", "Bo", "Cy"] }, dishes: { default: ["fish", "tofu", "soup"] } },
  memory: { last: {} },
  steps: [
    asking("when", [{ name: "at", label: "time", type: "datetime" }]),
    {
      id: "each",
      type: "repeat",
      over: "inputs.guests",
      outputs: { name: { ref: "each.item" }, dish: { ref: "meal.dish" } },
      steps: [
        asking("meal", [{ name: "dish", label: "dish", enum: { ref: "inputs.dishes" } }]),
        { id: "note", type: "set", memory: { last: { ref: "meal.dish" } } },
      ],
    },
    { id: "thanks", type: "say", text: "Noted." },
    asking("door", [{ name: "code", label: "door code", pattern: "\\d{5}", sensitive: true }]),
    { id: "check", type: "review" },
    {
      id: "bye",
      type: "end",
      outputs: { at: { ref: "when.at" }, meals: { ref: "each.results" }, last: { ref: "memory.last" } },
    },
  ],
};

const [WHEN, CODE] = ["6 May 2030 at 19:00", "73914"];
const FILLED = [WHEN, "fish", "tofu", "fish", CODE];
const change = (pass, dish) => ({ step: `meal.${pass}`, values: { dish } });
const ordered = (before, after, dishes) => ({
  flow: "party",
  before,
  after,
  output: {
    at: "2030-05-06 19:00:00",
    meals: ["Ana", "Bo", "Cy"].map((name, pass) => ({ name, dish: dishes[pass] })),
    last: dishes[2],
  },
});

/** Each of these goes back into the part of the journal that the release wrote. */
const JOURNAL_STAGES = {
  "asking back": ordered(["6 May 2030 at 7"], ["19:00", ...FILLED.slice(1), "yes"], FILLED.slice(1)),
  "in a list": ordered(
    FILLED.slice(0, 3),
    [change(1, "soup"), "fish", CODE, "yes"],
    ["soup", "tofu", "fish"],
  ),
  "after a list": ordered(
    FILLED.slice(0, 4),
    [{ action: "back" }, "soup", CODE, "yes"],
    ["fish", "tofu", "soup"],
  ),
  "gone back": ordered(
    [...FILLED.slice(0, 4), { action: "back" }],
    ["soup", CODE, "yes"],
    ["fish", "tofu", "soup"],
  ),
  review: ordered(FILLED, [change(2, "soup"), "yes"], ["fish", "soup", "fish"]),
  "gone back from a review": ordered(
    [...FILLED, "no", "dish (2)"],
    ["soup", "yes"],
    ["fish", "soup", "fish"],
  ),
};

/** Its transcript is long enough for the store to keep in pages. */
const diary = {
  id: "diary",
  steps: [
    {
      id: "each",
      type: "repeat",
      times: 31,
      steps: [asking("day", [{ name: "text", label: "text", verbatim: true }])],
    },
  ],
};
const ENTRIES = Array.from({ length: 30 }, (_, day) => `Entry ${day}: ${"it rained all day. ".repeat(8)}`);

/** It runs in the page, and its results go to a webhook. */
export const KEEPING_FLOW = {
  id: "desk",
  handoff: { text: "We will call you." },
  results: { webhook: { url: `\${HOOK}`, secret: `whsec_${btoa("the secret of the stored fixture")}` } },
  steps: [
    asking("q", [
      { name: "desks", label: "desks", type: "integer" },
      { name: "code", label: "door code", pattern: "\\d{5}", sensitive: true },
    ]),
  ],
};
/** The replies of each stored result, the oldest first, and the status with which its webhook last answered. */
export const RESULTS = [
  { replies: ["1", CODE], status: 200 },
  { replies: ["2", "can I talk to a person?"], status: 410 },
  { replies: ["3", CODE], status: 503 },
];

export const PAGE_FLOWS = [...formatOne.PAGE_FLOWS, party];
export const PAGE_STAGES = { ...formatOne.PAGE_STAGES, ...JOURNAL_STAGES };
export const SERVER_FLOWS = [...formatOne.SERVER_FLOWS, party, diary];
export const SERVER_STAGES = {
  ...formatOne.SERVER_STAGES,
  ...JOURNAL_STAGES,
  "in pages": { flow: "diary", before: ENTRIES, after: ["The end."], output: { text: "The end." } },
};

// The stages at which release 0.1.0 left conversations in fixtures/, and how each goes on from there.
//
// A stage was reached by the `opening` message and the replies `before`. One with `cut` was left by a server
// that was killed during that call. The fixtures are never written again: a new format adds its own.
const table = {
  id: "q",
  type: "questioner",
  confirm: true,
  maxRounds: 10,
  fields: [
    { name: "at", label: "time", type: "datetime" },
    { name: "guests", label: "guests", type: "integer", min: 1, max: 12 },
    { name: "area", label: "area", enum: ["terrace", "hall"], restricted: true },
    { name: "email", label: "e-mail", format: "email" },
  ],
};
const meals = {
  id: "each",
  type: "repeat",
  over: "inputs.guests",
  steps: [
    {
      id: "meal",
      type: "questioner",
      question: "What will {{ name }} have?",
      inputs: { name: { ref: "each.item" } },
      fields: [{ name: "dish", label: "dish", enum: ["fish", "tofu"] }],
    },
  ],
};
const guests = { guests: { default: ["Ana", "Bo", "Cy"] } };
const tools = [{ name: "lookup", description: "Finds a file", url: `\${TOOL}` }];
const lookup = { id: "first", type: "tool", tool: "lookup" };
const agent = { id: "agent", type: "agent", tools: ["lookup"], clarification: { enabled: true } };

export const PAGE_FLOWS = [
  { id: "table", steps: [table] },
  { id: "meals", inputs: guests, steps: [meals] },
];
export const SERVER_FLOWS = [
  { id: "table", tools, steps: [lookup, table] },
  { id: "meals", tools, inputs: guests, steps: [lookup, meals] },
  { id: "helpdesk", tools, steps: [agent] },
  { id: "refund", tools, steps: [{ ...agent, publish: "approval" }] },
];

const [WHEN, MAIL] = ["6 May 2030 at 19:30", "kim@example.org"];
const FILLED = [WHEN, "4", "terrace", MAIL];
const BOOKED = { at: "2030-05-06 19:30:00", guests: 4, area: "terrace", email: MAIL, STATUS: 10 };
const QUARTET = "we make up a quartet, apparently";
const booking = (before, after, more) => ({ flow: "table", before, after, output: BOOKED, ...more });

/** Those that a page can hold, which a server holds too. */
export const PAGE_STAGES = {
  asking: booking([], [...FILLED, "yes"]),
  "half a datetime": booking(["6 May 2030"], ["19:30", "4", "terrace", MAIL, "yes"]),
  "after a violation": booking([WHEN, "40"], ["4", "terrace", MAIL, "yes"]),
  restricted: booking([WHEN, "4", "the roof"], ["terrace", MAIL, "yes"]),
  confirming: booking(FILLED, ["yes"]),
  changing: booking([WHEN, "2", "terrace", MAIL, "no"], ["4 guests", "yes"]),
  revising: booking([WHEN, "2", "terrace", MAIL, "no", "guests"], ["4", "yes"]),
  "in a repeat": { flow: "meals", before: ["fish"], after: ["fish", "tofu"], output: { dish: "tofu" } },
  done: booking([...FILLED, "yes"], []),
};

export const SERVER_STAGES = {
  ...PAGE_STAGES,
  "ask task": booking([], [...FILLED, "yes"], { cut: "ask" }),
  "extract task": booking([], [WHEN, "terrace", MAIL, "yes"], { opening: QUARTET, cut: "extract" }),
  "reflect task": booking([], [WHEN, "terrace", MAIL, "yes"], { opening: QUARTET, cut: "reflect" }),
  tool: booking([], [...FILLED, "yes"], { cut: "tool" }),
  "agent listening": { flow: "helpdesk", before: [], after: ["A room", "Oslo"], output: {}, said: "Booked." },
  "agent question": {
    flow: "helpdesk",
    opening: "A room",
    before: [],
    after: ["Oslo"],
    output: {},
    said: "Booked.",
  },
  "agent tool": {
    flow: "helpdesk",
    opening: "A room",
    before: [],
    cut: "tool",
    after: ["Oslo"],
    output: {},
    said: "Booked.",
  },
  "agent model": {
    flow: "helpdesk",
    opening: "A room",
    before: [],
    cut: "after a tool",
    after: ["Oslo"],
    output: {},
    said: "Booked.",
  },
  held: {
    flow: "refund",
    opening: "A refund",
    before: [],
    after: [{ approved: true }],
    output: {},
    said: "Booked.",
  },
};

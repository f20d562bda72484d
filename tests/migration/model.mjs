// The model of the conversations in stages.mjs.
import { calls, says, toolResults } from "../support/mocks.mjs";

/** What every task gets. Each kind takes its own part. */
export const RESULT = { values: { guests: 4 }, quotes: { guests: "a quartet" }, question: "What else?" };

/** An agent looks a file up, asks for a city where it may, and answers. */
export function model(request) {
  const offered = request.json.tools?.map((tool) => tool.function.name);
  if (!offered) return says(RESULT);
  const done = toolResults(request).length;
  if (done === 0) return calls(["lookup", {}]);
  const question = { question: "Which city?", suggestions: ["Oslo", "Bergen"], restricted: true };
  return done === 1 && offered.includes("ask_user") ? calls(["ask_user", question]) : says("Booked.");
}

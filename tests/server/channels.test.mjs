// An agent's questions over /execute and /chat, and the session and approval routes.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { calls, fails, says, scripted, toolResults } from "../support/mocks.mjs";
import { assertRefused, serve } from "../support/server.mjs";
import { ASK_CITY, ASK_DAY, form, helpdesk, LOOKUP } from "./support/flows.mjs";

async function desk(t, step, ...replies) {
  const [llm, tool] = [await scripted(t, ...replies), await scripted(t, { body: { owner: "PRIVATE-FILE" } })];
  return { llm, tool, server: await serve(t, [helpdesk(tool, step, { inputs: { plan: {} } })], { llm }) };
}

test("an agent pauses after its tools, refuses an unlisted answer for free, and resumes", async (t) => {
  const { llm, tool, server } = await desk(t, {}, calls(ASK_CITY, LOOKUP), says("Booked."));
  const { turn_id, ...paused } = await server.say("Book a room");
  const usage = { turns: 1, tokens: 10 };
  assert.deepEqual(paused, {
    status: "pending",
    session_id: "s",
    output: { messages: ["Which city?"] },
    usage,
  });
  assert.deepEqual((await server.session()).steps, [{ id: "agent", state: "WAITING_HUMAN" }]);
  assert.match((await server.say("Tromsø")).output.messages.at(-1), /Oslo.*Bergen/s);

  const done = await server.say("bergen", { to: turn_id });
  assert.deepEqual(
    [done.status, done.output.messages, done.usage],
    ["completed", ["Booked."], { turns: 2, tokens: 20 }],
  );
  assert.deepEqual(
    [toolResults(llm.requests[1]), tool.requests.length],
    [[{ owner: "PRIVATE-FILE" }, { answer: "Bergen" }], 1],
  );
  const { state, history } = await server.session();
  assert.deepEqual(
    [state, history.map(({ text }) => text)],
    ["COMPLETED", ["Book a room", "Which city?", "Bergen", "Booked."]],
  );
});

test("ask_user is offered only where a question can be answered", async (t) => {
  const cases = [
    [{}, ["api", "webchat", "console"], true],
    [{}, ["slack", "teams", "whatsapp"], false],
    ...[{ clarification: {} }, { publish: "silent" }, { publish: "approval" }, { outputSchema: {} }].map(
      (step) => [step, ["api"], false],
    ),
  ];
  for (const [step, channels, offered] of cases) {
    const { llm, server } = await desk(t, step, says("{}"));
    for (const channel of channels) {
      await server.say("Book", { channel });
      assert.equal(
        llm.requests.at(-1).text.includes('"name":"ask_user"'),
        offered,
        JSON.stringify([step, channel]),
      );
    }
  }
});

test("the budgets of questions and turns carry across pauses", async (t) => {
  const { llm, server } = await desk(
    t,
    { maxTurns: 3, clarification: { enabled: true, maxQuestions: 1 } },
    calls(ASK_DAY),
  );
  await server.say("Book");
  const { status, failure, usage } = await server.say("Monday");
  assert.deepEqual([status, failure.code, usage.turns], ["failed", "max_turns", 3]);
  assert.match(toolResults(llm.requests[2]).at(-1).error, /assumption/);
});

test("a model that misbehaves gets tool errors", async (t) => {
  const bare = ["ask_user", { question: "Which?", restricted: true }];
  const { llm, server } = await desk(t, {}, calls(["other", {}], bare, ASK_DAY, ASK_CITY), says("Done."));
  assert.deepEqual((await server.say("Book")).output.messages, ["Which day?"]);
  await server.say("Monday");
  assert.deepEqual(
    toolResults(llm.requests[1]).map((result) => "error" in result),
    [true, true, false, true],
  );
});

test("a finished session_id starts a new run, whose tool calls have new keys", async (t) => {
  const { tool, server } = await desk(t, {}, calls(LOOKUP), says("One."), calls(LOOKUP), says("Two."));
  await server.say("First");
  assert.equal((await server.say("Second")).usage.turns, 2);
  assert.equal((await server.session()).history[0].text, "Second");
  assert.notEqual(...tool.requests.map(({ headers }) => headers["idempotency-key"]));
});

test("a late answer to the last question starts no new run", async (t) => {
  const { server } = await desk(t, {}, calls(ASK_DAY), says("Booked."));
  const to = (await server.say("Book")).turn_id;
  await server.say("Monday", { to });
  assertRefused(await server.execute("Friday", { to }), 409, "already_answered");
  assert.equal((await server.session()).state, "COMPLETED");
});

test("bad input to /execute names its cause, and changes nothing", async (t) => {
  const server = await serve(t, [form()]);
  const bad = [
    { session_id: "" },
    { session_id: "a\0b" },
    { channel: "fax" },
    { time_zone: "Mars/Base" },
    { sessionId: "s" },
  ];
  for (const more of bad) {
    const refused = await server.execute("Hello", more);
    assertRefused(refused, 400, "invalid_request");
    assert.ok(refused.json.error.message.includes(Object.keys(more)[0]), refused.text);
  }
  assertRefused(await server.execute("Hello", { inputs: { other: 1 } }), 400, "invalid_input");
  assert.equal((await server.session()).error.code, "unknown_run");
  const asked = await server.say();
  assertRefused(await server.execute("x".repeat(16_001)), 400, "too_long");
  assert.deepEqual(await server.say(), asked);
});

test("a webchat run shows suggestions, ignores a stale answer, and gives nothing unpublished", async (t) => {
  const { server } = await desk(t, {}, calls(LOOKUP, ASK_CITY), calls(ASK_DAY), says("Booked."));
  const opening = await server.chat({ message: "Book", to: "start" });
  const { token, turn } = opening.json;
  assert.deepEqual([turn.restricted, turn.suggestions.map(({ label }) => label)], [true, ["Oslo", "Bergen"]]);
  const next = await server.chat({ token, message: "Oslo", to: turn.id });
  assert.deepEqual((await server.chat({ token, message: "Bergen", to: turn.id })).json, next.json);
  assert.deepEqual((await server.chat({ token })).json, next.json);
  const done = await server.chat({ token, message: "Monday" });
  assert.deepEqual([done.json.turn.state, done.json.transcript.length], ["done", 6]);
  assert.doesNotMatch(opening.text + next.text + done.text, /PRIVATE|lookup/);
  assertRefused(await server.chat({ token, message: "More" }), 409, "finished");
});

test("a flow that is not public is closed to browsers", async (t) => {
  const llm = await scripted(t, says("Hello."));
  const server = await serve(t, [helpdesk(null, {}, { public: false })], { llm });
  assertRefused(await server.visit(server.base), 403, "not_public");
  assertRefused(await server.chat({ message: "Hi" }), 403, "not_public");
  assertRefused(await server.call(`${server.base}/sessions`, {}), 403, "not_public");
  assert.deepEqual([(await server.say("Hi")).status, llm.requests.length], ["completed", 1]);
});

test("tokens and session_ids never mix, and a token opens one run of one flow", async (t) => {
  const server = await serve(t, [helpdesk(), { ...helpdesk(), id: "other" }], {
    llm: await scripted(t, calls(ASK_DAY)),
  });
  const { token, session_id } = (await server.call(`${server.base}/sessions`, {})).json;
  await server.chat({ token, message: "Mine" });
  await server.say("Theirs");
  for (const wrong of ["s", session_id, "", token.slice(1)])
    assertRefused(await server.chat({ token: wrong }), 404, "unknown_run");
  assertRefused(await server.visit("/v1/flows/other/chat", { token }), 404, "unknown_run");
  assertRefused(await server.execute("Monday", { session_id }), 409, "wrong_channel");
  assert.equal((await server.session(token)).error.code, "unknown_run");
  assert.equal((await server.session(session_id)).history[0].text, "Mine");
});

test("a repeated opening gets the same run, if its key could not be guessed", async (t) => {
  const { llm, server } = await desk(t, {}, calls(ASK_DAY));
  const key = randomUUID();
  const [first, second] = await Promise.all([1, 2].map(() => server.chat({ message: "Book" }, { key })));
  assert.deepEqual([second.json, llm.requests.length], [first.json, 1]);
  assert.notEqual(
    (await server.chat({ message: "Book" }, { key: randomUUID() })).json.token,
    first.json.token,
  );
  assertRefused(await server.chat({ message: "Book" }, { key: "1" }), 400, "invalid_request");
});

test("a backend's user and inputs are believed, and a browser's are not", async (t) => {
  const inputs = {
    user: { ref: "sys.user_id" },
    plan: { ref: "inputs.plan" },
    run: { ref: "sys.conversation_id" },
  };
  const { llm, server } = await desk(t, { inputs }, says("Hello."));
  const claims = { message: "Hi", userId: "admin", user_id: "admin", inputs: { plan: "gold" } };
  const { token, session_id } = (
    await server.call(`${server.base}/sessions`, { user_id: "u7", inputs: { plan: "free" } })
  ).json;
  await server.chat({ token, ...claims });
  assert.ok(
    llm.requests[0].json.messages[0].content.includes(
      JSON.stringify({ user: "u7", plan: "free", run: session_id }),
    ),
  );
  await server.chat(claims);
  assert.doesNotMatch(llm.requests[1].text, /admin/);
});

test("a run's clock is in the visitor's zone", async (t) => {
  const step = { id: "e", type: "end", outputs: { now: { ref: "sys.current_time" } } };
  const server = await serve(t, [{ id: "clock", public: true, steps: [step] }]);
  const hoursAhead = (now) => Math.round((Date.parse(`${now}Z`) - Date.now()) / 3_600_000) + 0;
  assert.equal(hoursAhead((await server.chat({ timeZone: "Asia/Tokyo" })).json.turn.output.now), 9);
  assert.equal(hoursAhead((await server.chat({ timeZone: "Mars/Base" })).json.turn.output.now), 0);
  assert.equal(hoursAhead((await server.say(undefined, { time_zone: "Asia/Dubai" })).output.values.now), 4);
});

test("a held answer is found, read and released by the backend, and only then seen", async (t) => {
  const { server } = await desk(t, { publish: "approval" }, says("HELD-ANSWER"));
  const opening = await server.chat({ message: "Refund me" });
  const { token } = opening.json;
  const impatient = await server.chat({ token, message: "Hello?" });
  assert.deepEqual([opening.json.turn.held, impatient.json.turn.held], [true, true]);
  assert.doesNotMatch(opening.text + impatient.text, /HELD-ANSWER/);

  const [{ session_id }] = (await server.call(`${server.base}/sessions?state=AWAITING_APPROVAL`)).json
    .sessions;
  assert.equal((await server.session(session_id)).held_answer, "HELD-ANSWER");
  const approve = () => server.call(`${server.base}/sessions/${session_id}/approval`, { approved: true });
  assert.deepEqual((await approve()).json.output.messages, ["HELD-ANSWER"]);
  assert.deepEqual((await server.chat({ token })).json.turn.messages, ["HELD-ANSWER"]);
  assertRefused(await approve(), 409, "not_awaiting_approval");
  assertRefused(await server.call(`${server.base}/sessions?state=held`), 400, "invalid_request");
});

test("a rejected answer is never published", async (t) => {
  const { server } = await desk(t, { publish: "approval" }, says("HELD-ANSWER"));
  assert.deepEqual((await server.say("Refund me")).output.messages, []);
  const impatient = await server.say("Hello?");
  assert.deepEqual([impatient.status, impatient.ignored], ["awaiting_approval", true]);
  const rejected = await server.call(`${server.base}/sessions/s/approval`, { approved: false });
  assert.deepEqual([rejected.json.status, rejected.json.failure.code], ["failed", "rejected"]);
  assert.doesNotMatch(rejected.text + JSON.stringify(await server.session()), /HELD-ANSWER/);
});

test("an agent is retried as a whole, but not once it has asked", async (t) => {
  const { llm, server } = await desk(
    t,
    { retries: 2 },
    fails(400),
    calls(ASK_DAY),
    fails(400),
    says("Too late."),
  );
  assert.equal((await server.say("Book")).status, "pending");
  assert.deepEqual([(await server.say("Monday")).status, llm.requests.length], ["failed", 3]);
});

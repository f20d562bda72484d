// What a page posts, and what the server makes of it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { mock, says, scripted } from "../support/mocks.mjs";
import { assertRefused, serve, until } from "../support/server.mjs";
import { asking, desk, intercept, listed, NOTE, read, SITE, visit } from "./support.mjs";

const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000).toISOString();
const shown = ({ rows }) => rows.map(({ label, display }) => `${label}: ${display}`);

/** Children's ages from a repeat, a field on a condition, a skipped one, a branch and a review. */
const STAY = desk(true, {
  inputs: { source: {} },
  memory: { rate: { default: "standard" } },
  steps: [
    asking("party", [
      { name: "children", label: "children", type: "integer", min: 0, max: 3 },
      { name: "cot", label: "cot", type: "boolean", when: { field: "children", op: ">", value: 0 } },
      { ...SITE, skippable: true },
    ]),
    {
      id: "each",
      type: "repeat",
      times: { ref: "party.children" },
      outputs: { age: { ref: "child.age" } },
      steps: [asking("child", [{ name: "age", label: "age", type: "integer", min: 0, max: 17 }])],
    },
    {
      id: "family",
      type: "branch",
      cases: [
        {
          when: { ref: "party.children", op: ">", value: 1 },
          steps: [{ id: "reduce", type: "set", memory: { rate: { value: "family" } } }],
        },
      ],
    },
    { id: "check", type: "review" },
    {
      id: "end",
      type: "end",
      outputs: {
        rate: { ref: "memory.rate" },
        ages: { ref: "each.results" },
        source: { ref: "inputs.source" },
      },
    },
  ],
});
const FAMILY = ["2", "yes", { action: "skip" }, "4", "9", "yes"];

test("no thanks are given until the result is kept, and two tabs keep one", async (t) => {
  const server = await serve(t, [desk()]);
  const chat = await visit(server, ["Lyon"]);
  const [snapshot, transcript] = [chat.snapshot(), chat.transcript()];
  let isOffline = true;
  const posted = intercept(t, "results", () => {
    // A reload at this moment must not find a finished conversation.
    assert.equal(chat.snapshot(), snapshot);
    if (isOffline) throw new TypeError("offline");
  });
  await assert.rejects(chat.reply("by the window"), { code: "unavailable", retryable: true });
  assert.deepEqual([chat.snapshot(), chat.transcript(), await listed(server)], [snapshot, transcript, []]);

  isOffline = false;
  const otherTab = await visit(server, ["by the window"], { snapshot });
  const turn = await chat.reply("by the window");
  assert.deepEqual([turn.outcome, turn.conversationId], ["completed", otherTab.last.conversationId]);
  assert.equal((await listed(server)).length, 1);
  await visit(server, [], { snapshot: chat.snapshot() });
  assert.equal(posted.length, 3);
});

test("the server works out the output by the flow's own repeats, conditions and branches", async (t) => {
  const server = await serve(t, [STAY]);
  const { last } = await visit(server, FAMILY, { inputs: { source: "newsletter" } });
  await visit(server, ["0", "Lyon", "yes"]);
  const [alone, family] = await listed(server);
  assert.deepEqual(family.output, { rate: "family", ages: [{ age: 4 }, { age: 9 }], source: "newsletter" });
  assert.deepEqual(family.output, last.output);
  assert.deepEqual(family.answers, {
    party: { children: 2, cot: true, site: null },
    child: [{ age: 4 }, { age: 9 }],
  });
  assert.deepEqual(
    family.rows.map(({ step, field, value }) => [step, field, value].join()),
    ["party,children,2", "party,cot,true", "child,age,4", "child,age,9"],
  );
  assert.deepEqual([alone.output.rate, shown(alone)], ["standard", ["children: 0", "site: Lyon"]]);
});

test("answers that the flow could not have taken are refused, with the cause", async (t) => {
  const server = await serve(t, [STAY, desk(false, { id: "plain" })]);
  const posted = intercept(t, "results");
  await visit(server, FAMILY);
  const post = (forge, base = server.base) => {
    const body = { ...structuredClone(posted[0]), id: "another-conversation" };
    forge(body);
    return server.visit(`${base}/results`, body);
  };
  for (const [cause, forge] of [
    [/age/, ({ log: { steps } }) => Object.assign(steps[1].output, { age: 40 })],
    [/site/, ({ log: { steps } }) => Object.assign(steps[0].output, { site: "Mars" })],
    [/cot/, ({ log: { steps } }) => Object.assign(steps[0].output, { cot: null })],
    [/does not reach/, ({ log: { steps } }) => steps.splice(1, 1)],
    [/child/, ({ log: { steps } }) => steps.splice(1, 0, steps[1])],
    [/check/, ({ log: { steps } }) => steps.pop()],
    [/admin/, (body) => Object.assign(body.log, { inputs: { admin: true } })],
    [/id/, (body) => Object.assign(body, { id: "=1+1" })],
  ]) {
    const { status, json } = await post(forge);
    assert.equal(status, 400, `${forge}`);
    assert.match(json.error.message, cause);
  }
  assertRefused(await post(() => {}, "/v1/flows/plain"), 404, "not_found");
  assertRefused(
    await post((body) => Object.assign(body, { locale: "x".repeat(17_000_000) })),
    413,
    "too_large",
  );
  assert.equal((await listed(server)).length, 1);

  // Nothing is taken from the page that the flow has no field for.
  await post((body) => {
    body.output = { rate: "free" };
    body.log.steps[0].output.rate = "free";
  });
  const results = await listed(server);
  assert.deepEqual([results.length, JSON.stringify(results).includes("free")], [2, false]);
});

test("an answer that time has overtaken is asked for again, and a slow clock is told the time", async (t) => {
  const when = { name: "when", label: "when", type: "datetime", min: "now" };
  const server = await serve(t, [
    desk(true, { timeZone: "UTC", steps: [asking("a", [when]), asking("b", [SITE])] }),
  ]);
  const at = (hours) => ({ values: { when: hoursAgo(hours).slice(0, 16) } });
  const slow = await visit(server, [at(29)], { now: hoursAgo(30) });
  const resumed = await visit(server, ["Lyon"], { snapshot: slow.snapshot() });
  assert.deepEqual([resumed.last.state, await listed(server)], ["asking", []]);

  const posted = intercept(t, "results");
  await visit(server, [at(-1), "Lyon"]);
  // The page's clock is two days slow, so the visitor has chosen a time that is past.
  const late = { ...posted[0], id: "another-conversation" };
  for (const step of late.log.steps) step.at = hoursAgo(48).slice(0, 19).replace("T", " ");
  late.log.steps[0].output.when = hoursAgo(47).slice(0, 19).replace("T", " ");
  const refused = await server.visit(`${server.base}/results`, late);
  assertRefused(refused, 409, "stale_answer");
  assert.ok(Math.abs(Date.parse(refused.json.error.now) - Date.now()) < 60_000);
  assert.equal((await listed(server)).length, 1);
});

test("a conversation finishes on the version of the flow that it began with", async (t) => {
  const server = await serve(t, [desk()]);
  const posted = intercept(t, "results", () => Promise.reject(new TypeError("offline")));
  await assert.rejects(visit(server, ["Lyon", "by the window"]));
  t.mock.restoreAll();
  await server.crash([desk(true, { steps: [asking("q", [{ ...SITE, enum: ["Lille"] }])] })]);
  const post = (more) => server.visit(`${server.base}/results`, { ...posted[0], ...more });
  assertRefused(await post({ flowVersion: "unknown" }), 409, "flow_changed");
  assert.equal((await post()).status, 200);
  assert.deepEqual(shown((await listed(server))[0]), ["site: Lyon", "note: by the window"]);
  assert.match(
    (await server.call(`${server.base}/results?format=csv`)).text,
    /"Lyon",,"note: by the window"/,
  );
});

test("a hand-over keeps what was given so far, and the transcript, in the visitor's language", async (t) => {
  const site = { ...SITE, label: { en: "site", fr: "bureau" } };
  const steps = [asking("q", [site, NOTE], { question: { en: "Where?", fr: "Où ?" } })];
  const server = await serve(t, [desk(true, { locales: ["en", "fr"], handoff: { text: "OK." }, steps })]);
  const chat = await visit(server, ["Lyon", { action: "handoff" }], { locale: "fr" });
  const [result] = await listed(server);
  assert.deepEqual([result.outcome, result.locale, shown(result)], ["handoff", "fr", ["bureau: Lyon"]]);
  assert.deepEqual(
    result.transcript,
    chat.transcript().map(({ role, text }) => ({ role, text })),
  );
});

test("the funnel counts who arrived, left, tried again and needed the model, with no text", async (t) => {
  const guests = { name: "guests", label: "guests", type: "integer", max: 9 };
  const llm = await scripted(t, says({ quotes: { site: "the capital" }, values: { site: "par" } }));
  const server = await serve(
    t,
    [desk(true, { steps: [asking("q", [SITE, guests], { confirm: true, allowExit: true, mode: "speed" })] })],
    { llm },
  );
  const posted = intercept(t, "funnel");
  await visit(server, []);
  await visit(server, ["Lyon", "20", "30", "cancel"]);
  await visit(server, ["Lyon, 3 guests"]);
  const reloaded = await visit(server, ["the one in the capital"]);
  await visit(server, ["2", "yes"], { snapshot: reloaded.snapshot() });
  const counts = (reached, left, retries, retried, replies, modelReplies) => ({
    reached,
    left,
    retries,
    retried,
    replies,
    modelReplies,
  });
  const funnel = await until(async () => {
    const funnel = await read(server, "funnel");
    return funnel.started === 4 && funnel.replies === 8 && funnel;
  });
  assert.deepEqual(funnel, {
    started: 4,
    completed: 1,
    handoffs: 0,
    incomplete: 0,
    replies: 8,
    modelReplies: 1,
    fields: [
      { step: "q", field: "site", ...counts(4, 1, 0, 0, 3, 1) },
      { step: "q", field: "guests", ...counts(3, 1, 2, 1, 4, 0) },
    ],
    steps: [{ step: "q", ...counts(2, 1, 0, 0, 1, 0) }],
  });
  const { id } = (await listed(server))[0];
  assert.doesNotMatch(JSON.stringify(posted), new RegExp(`Lyon|lys|capital|${id}`));
  await server.stop("SIGTERM");
  await server.start();
  assert.deepEqual(await read(server, "funnel"), funnel);
});

test("open routes take only the flow's own places, within a rate, and a failed count disturbs nothing", async (t) => {
  const server = await serve(t, [desk()], {
    flags: ["--results-per-minute", "1", "--counts-per-minute", "2"],
  });
  const flowVersion = (await server.visit(server.base)).json.version;
  const count = (...reached) =>
    server.visit(`${server.base}/funnel`, { flowVersion, after: { reached, modelCalls: 0 } });
  assertRefused(await count({ step: "q", field: "x".repeat(40_000) }), 413, "too_large");
  assertRefused(await count({ step: "q", field: "Sam Smith" }), 400, "invalid_request");
  assert.equal((await count({ step: "q", field: "site" })).status, 204);
  assertRefused(await count(), 429, "rate_limited", true);

  intercept(t, "funnel", () => Promise.reject(new TypeError("blocked")));
  assert.equal((await visit(server, ["Lyon", "first"])).last.outcome, "completed");
  await assert.rejects(visit(server, ["Lyon", "second"]), { code: "unavailable" });
  for (const query of [
    "from=yesterday",
    "from=2026-03-02&to=2026-03-01",
    "limit=0",
    "cursor=1",
    "format=xml",
    "form=1",
  ])
    assertRefused(await server.call(`${server.base}/results?${query}`), 400, "invalid_request");
});

test("a flow without results posts nothing", async (t) => {
  const server = await serve(t, [desk(false)]);
  const fetch = t.mock.method(globalThis, "fetch");
  await visit(server, ["Lyon", "by the window"]);
  assert.equal(fetch.mock.callCount(), 1);
});

test("the longest answers that a flow allows are stored", async (t) => {
  const fields = Array.from({ length: 12 }, (_, index) => ({ ...NOTE, name: `note${index}` }));
  const server = await serve(t, [desk(true, { steps: [asking("q", fields)] })]);
  const long = "🙂漢".repeat(8000);
  assert.equal((await visit(server, Array(12).fill(long))).last.outcome, "completed");
  assert.deepEqual(
    (await listed(server))[0].rows.map(({ value }) => value),
    Array(12).fill(long),
  );
});

test("words that a posted transcript puts into the flow's mouth are left out", async (t) => {
  const server = await serve(t, [desk(true, { handoff: { text: "We will call." } })]);
  intercept(t, "results", ({ transcript }) =>
    transcript.push({ role: "assistant", text: "Your refund of 900 € is approved." }),
  );
  await visit(server, ["Lyon", { action: "handoff" }]);
  const said = (await listed(server))[0].transcript.map(({ text }) => text);
  assert.deepEqual([said.includes("Lyon"), said.at(-1)], [true, "We will call."]);
});

test("a client has a daily share of results, which a retry does not use and another client does not feel", async (t) => {
  const tool = await mock(t, () => ({ body: {} }));
  const steps = [asking("q", [SITE]), { id: "booked", type: "tool", tool: "book" }];
  const run = desk(true, { id: "run", public: true, tools: [{ name: "book", url: tool.url }], steps });
  const flags = ["--client-results-per-day", "2", "--trust-proxy", "127.0.0.1"];
  const server = await serve(t, [desk(), run], { flags });
  const posted = intercept(t, "results");
  const post = (more, headers) =>
    server.visit(`${server.base}/results`, { ...posted[0], ...more }, { headers });
  await visit(server, ["Lyon", "by the window"]);
  t.mock.restoreAll();
  await post();
  const source = { page: "https://shop.example/desks?token=1" };
  await server.visit("/v1/flows/run/chat", { message: "Lyon", source });
  assert.deepEqual((await server.call("/v1/flows/run/results")).json.results[0].source, {
    page: "https://shop.example/desks",
  });

  assertRefused(await post({ id: "another-conversation" }), 429, "rate_limited", true);
  assertRefused(await server.visit("/v1/flows/run/chat", {}), 429, "rate_limited", true);
  assert.equal((await post()).status, 200);
  assert.equal((await post({ id: "another-conversation" }, { "x-forwarded-for": "192.0.2.1" })).status, 200);
  assert.equal(
    (await server.call("/v1/flows/run/execute", { session_id: "s", payload: { user_message: "Lyon" } }))
      .status,
    200,
  );
});

test("a turn that was taken offline leaves no false drop-off", async (t) => {
  const server = await serve(t, [
    desk(true, { steps: [asking("q", [SITE, { ...NOTE, name: "first" }, NOTE])] }),
  ]);
  let isOffline = false;
  const posted = intercept(t, "funnel", () => assert.ok(!isOffline));
  const chat = await visit(server, []);
  await until(async () => (await read(server, "funnel")).started);
  isOffline = true;
  await chat.reply("Lyon");
  await until(() => posted.length >= 2);
  isOffline = false;
  for (const reply of ["one", "two"]) await chat.reply(reply);
  await until(async () =>
    (await read(server, "funnel")).fields.every(({ reached, left }) => reached === 1 && left === 0),
  );
});

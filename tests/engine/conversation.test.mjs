// The npm entry, with a flow that runs in the wasm core.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { AskbackError, createConversation, matchChoice } from "../../dist/index.js";
import { flowOf, KIM, NAMED, party, started } from "./support.mjs";

test("turns and tasks are plain data", async () => {
  const tasks = [];
  const chat = await started({ transport: async (task) => tasks.push(task) && KIM });
  const turns = [chat.first, await chat.reply(NAMED), await chat.reply({ values: { people: 0 } })];
  for (const data of [...turns, ...tasks, chat.transcript()])
    assert.deepEqual(data, JSON.parse(JSON.stringify(data)));
  assert.deepEqual(turns[2].output, { name: "Kim", people: 0, STATUS: 0, USER_RESPONSE: "0" });
  assert.deepEqual([tasks.length, tasks[0].kind, tasks[0].step, tasks[0].reply], [1, "extract", "q", NAMED]);
});

test("values of every kind come out of the core as they went in", async () => {
  const data = {
    texts: ["", "\ufeffafter a mark", "é字😀 wide", "\u0000", "last"],
    numbers: [0, -1.5, 1e-7, Number.MAX_SAFE_INTEGER, Number.MIN_SAFE_INTEGER],
    "😀": [[], {}, [null, true, false], { nested: { again: [1] } }],
  };
  const end = { id: "end", type: "end", outputs: { data: { ref: "inputs.data" } } };
  const flow = { id: "echo", inputs: { data: {} }, steps: [end] };
  assert.deepEqual((await started({ flow, inputs: { data } })).first.output, { data });
});

test("a transport that rejects, or gives another shape, fails the task", async () => {
  const cyclic = { values: {} };
  cyclic.values.name = cyclic;
  for (const result of [
    () => Promise.reject(new Error("down")),
    () => "Kim",
    () => undefined,
    () => cyclic,
    () => ({ values: { people: 1n } }),
  ]) {
    const flow = { ...party, steps: [{ ...party.steps[0], onModelError: "end" }] };
    const chat = await started({ flow, transport: async () => result() });
    assert.equal((await chat.reply(NAMED)).status, 201);
  }
});

test("a retryable failure or a missed deadline leaves the conversation as it was", async () => {
  const attempts = [() => Promise.reject({ retryable: true }), () => new Promise(() => {}), () => KIM];
  const chat = await started({ transport: async () => attempts.shift()(), timeoutMs: 20 });
  const before = chat.snapshot();
  await assert.rejects(chat.reply(NAMED), { code: "unavailable", retryable: true });
  await assert.rejects(chat.reply(NAMED), { code: "unavailable", message: "no answer came in 20 ms" });
  assert.equal(chat.snapshot(), before);
  assert.deepEqual((await chat.reply(NAMED)).values, { name: "Kim" });
});

test("while a task is under way, a reply is refused and a snapshot holds the open question", async () => {
  let signal;
  const chat = await started({
    transport: (_, context) =>
      new Promise(() => {
        signal = context.signal;
      }),
  });
  const before = chat.snapshot();
  const pending = chat.reply(NAMED);
  await assert.rejects(chat.reply("2"), { code: "busy" });
  assert.equal(chat.snapshot(), before);
  chat.dispose();
  chat.dispose();
  await assert.rejects(pending, { code: "disposed" });
  assert.equal(signal.aborted, true);
  await assert.rejects(chat.reply("2"), { code: "disposed" });
});

test("an answer to a question that is no longer open is ignored", async () => {
  const chat = await started();
  const second = await chat.reply("Kim", { to: chat.first.id });
  assert.deepEqual(await chat.reply("3", { to: chat.first.id }), second);
  const done = await chat.reply("4", { to: second.id });
  assert.deepEqual(await chat.reply("5", { to: second.id }), done);
  await assert.rejects(chat.reply("5"), { code: "finished" });
});

test("bad arguments get an error that names them, and change nothing", async () => {
  const chat = await started();
  const before = chat.snapshot();
  await assert.rejects(chat.reply("😀".repeat(16_001)), { code: "too_long", message: /16,000/ });
  await assert.rejects(chat.reply(3), { code: "invalid_input", message: /must be a string/ });
  await assert.rejects(chat.reply({ values: { peple: 3 } }), {
    code: "invalid_input",
    message: /did you mean "people"/,
  });
  assert.equal(chat.snapshot(), before);
  assert.equal((await chat.reply("😀".repeat(16_000))).state, "asking");

  await assert.rejects((await createConversation({ flow: party })).reply("x"), { code: "not_started" });
  await assert.rejects(createConversation({}), AskbackError);
  await assert.rejects(started({ inputs: { stray: 1 } }), { code: "invalid_input", message: /"stray"/ });
  await assert.rejects(started({ now: "2026-03-08 09:00" }), { code: "invalid_input", message: /RFC 3339/ });
  await assert.rejects(started({ flow: '{"id": ' }), { code: "invalid_flow", message: /not valid JSON/ });
  await assert.rejects(started({ flow: flowOf({ maxRounds: 0 }) }), {
    code: "invalid_flow",
    path: "steps[0].maxRounds",
  });
  await assert.rejects(started({ flow: flowOf({}, { timeZone: "Mars/Base" }) }), {
    code: "invalid_flow",
    path: "timeZone",
  });
  const agent = { id: "a", steps: [{ id: "a", type: "agent" }] };
  await assert.rejects(started({ flow: agent }), { code: "invalid_flow", message: /runs on a server/ });
});

test("a flow's text may have a byte order mark and CRLF", async () => {
  const chat = await started({ flow: `\ufeff${JSON.stringify(party, null, 1).replaceAll("\n", "\r\n")}` });
  assert.equal(chat.first.messages[0], "Who and how many?");
});

test("a corrupt snapshot, or another flow's, is refused", async () => {
  const chat = await started();
  await chat.reply("Kim");
  const snapshot = chat.snapshot();
  for (const broken of [
    "",
    "null",
    "[]",
    snapshot.slice(0, -9),
    snapshot.replaceAll("Kim", "Tim"),
    snapshot.replace(/"format":\d+/, '"format":99'),
  ]) {
    await assert.rejects(started({ snapshot: broken }), { code: "invalid_snapshot" });
  }
  await assert.rejects(started({ snapshot, flow: { ...party, name: "edited" } }), {
    code: "invalid_snapshot",
    message: /another version/,
  });
});

test("a stored snapshot of format 1 opens in both builds", async () => {
  const { flow, snapshot } = JSON.parse(readFileSync(new URL("snapshot-format-1.json", import.meta.url)));
  for (const build of [undefined, "full"]) {
    const chat = await started({ flow, snapshot, build });
    assert.deepEqual([chat.first.values, chat.transcript().length], [{ room: "B2", topic: "budget" }, 8]);
    await chat.reply("14:30");
    assert.deepEqual((await chat.reply("yes")).output, {
      room: "B2",
      at: "2026-03-09 14:30:00",
      topic: "budget",
      guest: "Ana",
    });
  }
});

test("the clock is the flow's zone, else the visitor's, else the offset of now", async () => {
  const today = async (more, options) => {
    const flow = flowOf({ fields: [{ name: "day", label: "day", type: "date" }] }, more);
    return (await (await started({ flow, now: "2026-03-08T23:30:00-05:00", ...options })).reply("today"))
      .values.day;
  };
  assert.equal(await today({}), "2026-03-08");
  assert.equal(await today({}, { timeZone: "Asia/Shanghai" }), "2026-03-09");
  assert.equal(await today({ timeZone: "Pacific/Honolulu" }, { timeZone: "Asia/Shanghai" }), "2026-03-08");
});

test("the lean build is taken whenever it will do, and gives the same text as the full one", async () => {
  const inputs = { a: { value: ["x", 1.5, true, null] }, b: { value: "<{{ a }}>" } };
  const plain = flowOf({ question: "{{a}} {{ b }}\n", inputs }, { locale: "zh" });
  const jinja = flowOf({ question: "{# Jinja #}{{a}} {{ b }}\n", inputs }, { locale: "zh" });
  const [lean, full] = [await started({ flow: plain }), await started({ flow: jinja })];
  assert.deepEqual(["inspect" in lean, "inspect" in full], [false, true]);
  assert.deepEqual(
    [lean.first.messages, full.first.messages],
    [["x、1.5、true、 <{{ a }}>\n"], lean.first.messages],
  );
});

test("a turn that passes a limit is an error, and the conversation is unchanged", async () => {
  const loop = { id: "loop", type: "repeat", times: 1000, steps: [{ id: "say", type: "say", text: "." }] };
  const chat = await started({ flow: { id: "long", steps: [...flowOf({}).steps, loop] } });
  const before = chat.snapshot();
  await assert.rejects(chat.reply("go"), { code: "limit_exceeded", message: /at most 1000 steps/ });
  assert.equal(chat.snapshot(), before);
});

test("matchChoice gives the one certain choice, or null", async () => {
  const sites = ["Paris", { value: 69, label: "Lyon", synonyms: ["Part-Dieu"] }];
  const found = await Promise.all(
    ["le deuxième", "part dieu", "pas Paris"].map((reply) => matchChoice(reply, sites, "fr")),
  );
  assert.deepEqual(found, [69, 69, null]);
  await assert.rejects(matchChoice("x", sites, "German"), { code: "invalid_input" });
});

test("no template overflows the stack or the memory", async () => {
  const deep = `{% set a = ${"[".repeat(60)}a${"]".repeat(60)} %}`.repeat(28);
  const shared = "{% set a = [[[[1] * 300] * 300] * 300] * 300 %}";
  const uses = ["a", "a ~ ''", "a | string", "a | tojson", "a | join", "a == [a]"].map(
    (use) => `{{ ${use} }}`,
  );
  const texts = [
    ...uses.map((use) => deep + use),
    `${shared}{{ a }}`,
    `{% set a = "x" %}${"{% set a = a ~ a %}".repeat(64)}`,
    `{{ a${"+a".repeat(1990)} }}`,
  ];
  for (const text of texts) {
    const flow = { id: "f", steps: [{ id: "s", type: "end", text, inputs: { a: { value: 1 } } }] };
    const outcome = await started({ flow }).then(
      ({ first }) => first.state,
      ({ code }) => code,
    );
    assert.match(`${outcome}`, /^(done|invalid_flow)$/, text.slice(-30));
  }
});

test("inspect tells who found each value, also when the next questioner has begun", async () => {
  const fields = [
    ...party.steps[0].fields,
    { name: "pets", label: "pets", type: "boolean", required: false, default: false },
  ];
  const flow = {
    id: "two",
    steps: [...flowOf({ fields }).steps, { id: "more", type: "questioner", question: "More?" }],
  };
  const chat = await started({ flow, build: "full", transport: async () => KIM });
  await chat.reply("2 people");
  await chat.reply(NAMED);
  const { step, ended } = chat.inspect();
  assert.deepEqual(
    [step, ended.step, ended.values.map(({ origin }) => origin)],
    ["more", "q", ["model", "browser", "default"]],
  );
});

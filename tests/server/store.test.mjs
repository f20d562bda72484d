// What the store promises, on SQLite and on PostgreSQL.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { calls, gated, hangs, says, scripted, toolResults } from "../support/mocks.mjs";
import { assertRefused, folderOf, serve, until } from "../support/server.mjs";
import { ASK_DAY, form, helpdesk, SAM, survey } from "./support/flows.mjs";
import { startPostgres } from "./support/postgres.mjs";

const postgres = await startPostgres();
const SAVED = { body: {} };
const words = (tool) => tool.requests.map(({ json }) => json.word);

/** Starts an answer, and returns once the tool has been called for it. */
async function answering(server, tool, message, more) {
  const before = tool.requests.length;
  const reply = server.execute(message, more).catch(() => "cut off");
  await until(() => tool.requests.length > before);
  return { reply };
}

/** Returns once a request sent before has reached the store, whose connections serve in turn. */
async function arrival(server) {
  for (let round = 0; round < 5; round++) await sleep(100).then(() => server.visit("/healthz"));
}

for (const [name, newStore] of Object.entries({ SQLite: () => undefined, PostgreSQL: postgres.store })) {
  /** A survey at its first question. */
  async function asked(t, ...replies) {
    const tool = await scripted(t, ...replies);
    const server = await serve(t, [survey(tool, 3)], { store: newStore() });
    return { tool, server, turn: (await server.say()).turn_id };
  }

  test(`${name}: a run survives a crash, and keeps the version of the flow that it began with`, async (t) => {
    const { tool, server } = await asked(t, SAVED);
    await server.say("naïve '); DROP TABLE askback_runs; -- 🙂");
    await server.crash([survey(tool, 1)]);
    assert.deepEqual((await server.say("nul\0byte")).output.messages, ["Word 2?"]);
    assert.equal((await server.say("gamma")).status, "completed");
    assert.deepEqual(words(tool), ["naïve '); DROP TABLE askback_runs; -- 🙂", "nul\0byte", "gamma"]);
    await server.say();
    assert.equal((await server.say("delta")).status, "completed");
  });

  test(`${name}: a request with the same key gets the same reply, however much later`, async (t) => {
    const { tool, server } = await asked(t, SAVED);
    const first = await server.say("alpha", { key: "a" });
    await server.say("beta");
    const last = await server.say("gamma", { key: "c" });
    await server.crash();
    assert.deepEqual(
      [await server.say("alpha", { key: "a" }), await server.say("gamma", { key: "c" })],
      [first, last],
    );
    assertRefused(await server.execute("other", { key: "a" }), 422, "idempotency_conflict");
    assert.equal((await server.say(undefined, { key: "a", session_id: "another" })).session_id, "another");
    assert.deepEqual(words(tool), ["alpha", "beta", "gamma"]);
  });

  test(`${name}: of simultaneous answers one is taken, and none answers the next question`, async (t) => {
    const held = gated(SAVED);
    const { tool, server } = await asked(t, held);
    const { reply } = await answering(server, tool, "alpha");
    const [twin, rival] = [server.execute("alpha"), server.execute("beta", { key: "b" })];
    await arrival(server);
    held.open();
    assert.deepEqual((await twin).json, (await reply).json);
    assertRefused(await rival, 409, "already_answered");
    assertRefused(await server.execute("beta", { key: "b" }), 409, "already_answered");
    assert.deepEqual([words(tool), (await server.say()).output.messages], [["alpha"], ["Word 1?"]]);
  });

  test(`${name}: of twenty answers to one turn, exactly one is taken`, async (t) => {
    const { tool, server, turn } = await asked(t, SAVED);
    const replies = await Promise.all(
      Array.from({ length: 20 }, (_, index) => server.execute(`word ${index}`, { to: turn })),
    );
    assert.deepEqual(replies.map(({ status }) => status).sort(), [200, ...Array(19).fill(409)]);
    assert.equal(tool.requests.length, 1);
  });

  test(`${name}: after a crash in a tool call, a retry repeats it with the same key and finishes that turn`, async (t) => {
    const { tool, server } = await asked(t, hangs, SAVED);
    await answering(server, tool, "alpha");
    await server.crash();
    const { output, ignored } = await server.say("alpha");
    assert.deepEqual([output.messages, ignored, words(tool)], [["Word 1?"], undefined, ["alpha", "alpha"]]);
    assert.equal(...tool.requests.map(({ headers }) => headers["idempotency-key"]));
  });

  test(`${name}: another message finishes that turn too, and is not taken for the unseen question`, async (t) => {
    const { tool, server } = await asked(t, hangs, SAVED);
    await answering(server, tool, "alpha", { key: "a" });
    await server.crash();
    const { output, ignored } = await server.say("Hello?");
    assert.deepEqual([output.messages, ignored], [["Word 1?"], true]);
    assert.deepEqual((await server.say("alpha", { key: "a" })).output, output);
    assert.deepEqual(words(tool), ["alpha", "alpha"]);
  });

  test(`${name}: a caller who gave up waiting gets the reply on its retry`, async (t) => {
    const [held, client] = [gated(SAVED), new AbortController()];
    const { tool, server } = await asked(t, held);
    await answering(server, tool, "alpha", { signal: client.signal });
    client.abort();
    await arrival(server);
    held.open();
    await until(async () => (await server.session()).state === "WAITING_HUMAN");
    assert.deepEqual([(await server.say("alpha")).output.messages, words(tool)], [["Word 1?"], ["alpha"]]);
    assert.deepEqual((await server.say("alpha")).output.messages, ["Word 2?"]);
  });

  test(`${name}: a crash in a model call leaves the question open`, async (t) => {
    const llm = await scripted(t, calls(ASK_DAY), hangs, says("Booked."));
    const server = await serve(t, [helpdesk()], { llm, store: newStore() });
    await server.say("Book");
    await answering(server, llm, "Monday");
    await server.crash();
    assert.deepEqual((await server.say("Friday")).usage, { turns: 2, tokens: 20 });
    assert.deepEqual(toolResults(llm.requests[2]), [{ answer: "Friday" }]);
  });

  test(`${name}: DELETE erases a run with its replies, even during a turn`, async (t) => {
    const held = gated(SAVED);
    const { tool, server } = await asked(t, SAVED, held);
    const erase = () => server.call(`${server.base}/sessions/s`, undefined, { method: "DELETE" });
    await server.say("alpha", { key: "a" });
    const { reply } = await answering(server, tool, "beta");
    assert.equal((await erase()).status, 204);
    held.open();
    assert.notEqual((await reply).status, 200);
    assertRefused(await erase(), 404, "unknown_run");
    assert.deepEqual((await server.say(undefined, { key: "a" })).output.messages, ["Word 0?"]);
  });

  test(`${name}: a run goes only when it has been idle for the retention`, async (t) => {
    const kept = await serve(t, [form()], { store: newStore() });
    await kept.say();
    await kept.crash();
    assert.equal((await kept.session()).state, "WAITING_HUMAN");
    await kept.stop();
    const server = await serve(t, [form()], { store: kept.store, flags: ["--retention", "1s"] });
    await server.say(undefined, { session_id: "later" });
    for (const id of ["s", "later"])
      await until(async () => (await server.session(id)).error?.code === "unknown_run");
  });
}

test("SQLite: the file holds no token or key, and nothing of an erased run", async (t) => {
  const folder = folderOf(t);
  const server = await serve(t, [survey(await scripted(t, SAVED), 2)], {
    store: `sqlite:${folder}/a b?#%é.db`,
  });
  const key = "a-key-that-creates-a-run";
  const { token } = (await server.chat({}, { key })).json;
  await server.chat({ token, message: "KEPT-WORD" });
  await server.say();
  await server.say("ERASED-WORD", { key });
  await server.call(`${server.base}/sessions/s`, undefined, { method: "DELETE" });
  await server.stop("SIGTERM");
  assert.deepEqual(readdirSync(folder), ["a b?#%é.db"]);
  const bytes = readFileSync(join(folder, "a b?#%é.db"), "latin1");
  assert.deepEqual(
    ["KEPT-WORD", "ERASED-WORD", token, key].filter((text) => bytes.includes(text)),
    ["KEPT-WORD"],
  );
});

async function replicas(t, flows, options) {
  const store = postgres.store();
  return Promise.all([1, 2].map(() => serve(t, flows, { store, ...options })));
}

test("replicas: a question asked on one is answered on the other", async (t) => {
  const llm = await scripted(t, calls(ASK_DAY), says("Booked."));
  const [one, other] = await replicas(t, [helpdesk()], { llm });
  const { token } = (await one.chat({ message: "Book" })).json;
  await one.stop();
  assert.deepEqual((await other.chat({ token, message: "Monday" })).json.turn.messages, ["Booked."]);
});

test("replicas: a slow turn keeps its run, and an answer on the other waits and is refused", async (t) => {
  const held = gated(SAVED);
  const tool = await scripted(t, held);
  const [one, other] = await replicas(t, [survey(tool, 3)], { flags: ["--tool-timeout", "2m"] });
  await one.say();
  const { reply } = await answering(one, tool, "alpha");
  const rival = other.execute("beta");
  // Longer than a lease, so it must have been renewed.
  await sleep(6500);
  held.open();
  assert.equal((await reply).status, 200);
  assertRefused(await rival, 409, "already_answered");
  assert.deepEqual(words(tool), ["alpha"]);
});

test("replicas: a frozen one loses its run, and cannot overwrite it when it wakes", async (t) => {
  const held = gated(SAVED);
  const tool = await scripted(t, held, SAVED);
  const [one, other] = await replicas(t, [survey(tool, 3)]);
  await one.say();
  const { reply } = await answering(one, tool, "alpha", { key: "a" });
  one.signal("SIGSTOP");
  await other.say("alpha", { key: "a" });
  await other.say("beta");
  held.open();
  one.signal("SIGCONT");
  await reply;
  assert.deepEqual(
    [(await one.say()).output.messages, words(tool)],
    [["Word 2?"], ["alpha", "alpha", "beta"]],
  );
});

test("replicas: they share one budget", async (t) => {
  const flags = ["--tokens-per-day", "10", "--tasks-per-minute", "9999"];
  const [one, other] = await replicas(t, [form({ onModelError: "end" })], {
    llm: await scripted(t, SAM, { status: 400, body: {} }),
    flags,
  });
  await one.task();
  await until(async () => (await other.task()).json.error.code === "budget_exhausted");
});

test("PostgreSQL: while it is away a turn is refused as retryable, and nothing is lost", async (t) => {
  const tool = await scripted(t, SAVED);
  const server = await serve(t, [survey(tool, 2)], { store: postgres.store() });
  await server.say();
  await postgres.stop();
  const refusals = await Promise.all([server.execute("alpha"), server.visit("/healthz")]).finally(
    postgres.start,
  );
  for (const refused of refusals) assertRefused(refused, 503, "store_unavailable", true);
  assert.deepEqual([(await server.say("alpha")).output.messages, words(tool)], [["Word 1?"], ["alpha"]]);
});

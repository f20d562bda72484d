// Origins, keys, rate limits, the cap on model calls and the budget.
import assert from "node:assert/strict";
import { test } from "node:test";
import { calls, gated, hangs, says, scripted } from "../support/mocks.mjs";
import { API_KEY, assertRefused, serve, until } from "../support/server.mjs";
import { ASK_CITY, form, helpdesk, LOOKUP, SAM } from "./support/flows.mjs";

const SITE = "https://shop.example.org";
const from = (origin, more) => ({ headers: { origin }, ...more });
const allowed = ({ headers }) => headers.get("access-control-allow-origin");

test("browser routes serve their own origin, allowed ones, and requests with none", async (t) => {
  const llm = await scripted(t, SAM);
  const server = await serve(t, [form(), helpdesk()], {
    llm,
    flags: ["--allow-origin", "HTTPS://Shop.example.org:443/"],
  });
  for (const origin of [server.url, SITE]) {
    const reply = await server.task({}, from(origin));
    assert.deepEqual([reply.status, allowed(reply), reply.headers.get("vary")], [200, origin, "origin"]);
  }
  const preflight = await server.visit(
    "/v1/flows/helpdesk/chat",
    undefined,
    from(SITE, { method: "OPTIONS" }),
  );
  assert.deepEqual([preflight.status, allowed(preflight)], [204, SITE]);
  assert.match(preflight.headers.get("access-control-allow-headers"), /idempotency-key/);

  for (const origin of [
    "https://other.example.org",
    `${SITE}.example.net`,
    "http://shop.example.org",
    "null",
  ]) {
    const task = await server.task({}, from(origin));
    assertRefused(task, 403, "origin_not_allowed");
    assert.equal(allowed(task), null);
    assertRefused(await server.visit(server.base, undefined, from(origin)), 403, "origin_not_allowed");
    assertRefused(
      await server.visit("/v1/flows/helpdesk/chat", { message: "Hi" }, from(origin)),
      403,
      "origin_not_allowed",
    );
  }
  assert.equal(llm.requests.length, 2);
});

test("every bearer route refuses a wrong key, and is off when none is set", async (t) => {
  const [on, off] = [await serve(t, [form()]), await serve(t, [form()], { env: { ASKBACK_API_KEY: " " } })];
  const routes = [
    "POST execute",
    "POST verify",
    "POST sessions",
    "GET sessions",
    "GET sessions/s",
    "DELETE sessions/s",
  ];
  for (const route of [...routes, "POST sessions/s/approval", "GET ../../../metrics"]) {
    const [method, path] = route.split(" ");
    const send = (server, authorization) =>
      server.visit(`${server.base}/${path}`, undefined, {
        method,
        headers: authorization && { authorization },
      });
    for (const wrong of [undefined, "Bearer ", `Bearer ${API_KEY}x`, `Basic ${API_KEY}`]) {
      assertRefused(await send(on, wrong), 401, "unauthorized");
      assertRefused(await send(off, wrong), 401, "unauthorized");
    }
    assert.match((await send(off, `Bearer ${API_KEY}`)).json.error.message, /ASKBACK_API_KEY/);
    assert.notEqual((await send(on, `Bearer ${API_KEY}`)).status, 401);
  }
});

test("a client over its rate is told when to come back, whatever address it claims", async (t) => {
  const llm = await scripted(t, SAM);
  const server = await serve(t, [form()], {
    llm,
    flags: ["--tasks-per-minute", "1", "--allow-origin", SITE],
  });
  assert.equal((await server.task()).status, 200);
  const refused = await server.task({}, { headers: { origin: SITE, "x-forwarded-for": "192.0.2.1" } });
  assertRefused(refused, 429, "rate_limited", true);
  assert.equal(Number(refused.headers.get("retry-after")), Math.ceil(refused.json.error.retryAfterMs / 1000));
  assert.deepEqual([allowed(refused), llm.requests.length], [SITE, 1]);
});

test("behind a trusted proxy, each forwarded address has its own rate", async (t) => {
  const flags = ["--tasks-per-minute", "1", "--trust-proxy", "127.0.0.1"];
  const server = await serve(t, [form()], { llm: await scripted(t, SAM), flags });
  const statuses = [];
  for (const hops of ["192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.1"]) {
    statuses.push((await server.task({}, { headers: { "x-forwarded-for": hops } })).status);
  }
  assert.deepEqual(statuses, [200, 200, 429]);
});

test("the default rates stop a script", async (t) => {
  const server = await serve(t, [form()], { llm: await scripted(t, SAM) });
  const replies = await Promise.all(Array.from({ length: 120 }, () => server.task()));
  const served = replies.filter(({ status }) => status !== 429).length;
  assert.ok(served >= 60 && served < 120, `${served} were let through`);
});

test("new runs and turns have their own rates, and a refused turn leaves its question open", async (t) => {
  const flags = ["--runs-per-minute", "1", "--turns-per-minute", "2"];
  const server = await serve(t, [helpdesk()], {
    llm: await scripted(t, calls(ASK_CITY), says("Booked.")),
    flags,
  });
  const { token } = (await server.chat({ message: "Book" })).json;
  assert.match((await server.chat({ message: "Book" })).json.error.message, /new runs/);
  assertRefused(await server.chat({ token, message: "Oslo" }), 429, "rate_limited", true);
  await server.crash();
  assert.deepEqual((await server.chat({ token, message: "Oslo" })).json.turn.messages, ["Booked."]);
});

test("past the cap on model calls, a task and a turn are refused, and neither fails", async (t) => {
  const held = gated(SAM);
  const llm = await scripted(t, held, SAM);
  const server = await serve(t, [form()], { llm, flags: ["--max-model-calls", "1"] });
  await server.say(undefined, { values: { age: 30 } });
  const first = server.task();
  await until(() => llm.requests.length);
  assertRefused(await server.task(), 503, "overloaded", true);
  assertRefused(await server.execute("Alex, unless my twin comes instead"), 503, "overloaded", true);
  assert.equal((await server.session()).state, "WAITING_HUMAN");
  held.open();
  assert.equal((await first).status, 200);
  const { name, age, STATUS } = (await server.say("Sam, unless my twin comes instead")).output.values;
  assert.deepEqual([name, age, STATUS], ["Sam", 30, 0]);
});

test("the day's budget holds across a restart", async (t) => {
  const llm = await scripted(t, SAM);
  const server = await serve(t, [form({ onModelError: "end" })], { llm, flags: ["--tokens-per-day", "20"] });
  assert.deepEqual([(await server.task()).status, (await server.task()).status], [200, 200]);
  assertRefused(await server.task(), 503, "budget_exhausted", true);
  await server.stop("SIGTERM");
  await server.start();
  assertRefused(await server.task(), 503, "budget_exhausted", true);
  assert.equal(llm.requests.length, 2);
});

test("a call is charged even if the provider reports no usage, or the client hangs up", async (t) => {
  const flags = ["--tokens-per-day", "20"];
  const silent = await serve(t, [form({ onModelError: "end" })], {
    llm: await scripted(t, { body: { choices: SAM.body.choices } }),
    flags,
  });
  await silent.task();
  assertRefused(await silent.task(), 503, "budget_exhausted", true);

  const [llm, client] = [await scripted(t, hangs), new AbortController()];
  const server = await serve(t, [form({ onModelError: "end" })], { llm, flags });
  const task = server.task({}, { signal: client.signal });
  await until(() => llm.requests.length);
  client.abort();
  await assert.rejects(task);
  await until(async () => /model_tokens_total [1-9]/.test((await server.call("/metrics")).text));
  assertRefused(await server.task(), 503, "budget_exhausted", true);
});

test("a budget that runs out after a tool call fails nothing, and the retry finishes the turn", async (t) => {
  const [llm, tool] = [await scripted(t, calls(LOOKUP), calls(ASK_CITY)), await scripted(t, { body: {} })];
  const poor = await serve(t, [helpdesk(tool)], { llm, flags: ["--tokens-per-day", "10"] });
  assertRefused(await poor.execute("Book"), 503, "budget_exhausted", true);
  await poor.stop();
  const rich = await serve(t, [helpdesk(tool)], { llm, store: poor.store });
  const { status, output, ignored } = await rich.say("Book");
  assert.deepEqual(
    [status, output.messages, ignored, tool.requests.length],
    ["pending", ["Which city?"], undefined, 1],
  );
});

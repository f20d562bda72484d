// What the store promises of results, deliveries and counts, on SQLite and on PostgreSQL.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Webhook } from "standardwebhooks";
import { startPostgres } from "../server/support/postgres.mjs";
import { mock, scripted } from "../support/mocks.mjs";
import { assertRefused, serve, until } from "../support/server.mjs";
import { asking, delivery, desk, listed, NOTE, read, SECRET, SITE, UNLIMITED, visit } from "./support.mjs";

const postgres = await startPostgres();
const TAKEN = { body: {} };
const HOSTILE = "naïve '); DROP TABLE askback_results; -- nul\0byte 🙂";
const day = (offset) => new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10);

for (const [name, newStore] of Object.entries({ SQLite: () => undefined, PostgreSQL: postgres.store })) {
  test(`${name}: a result survives a crash, only the key reads it, and it can be erased`, async (t) => {
    const server = await serve(t, [desk()], { store: newStore() });
    const { last } = await visit(server, ["Lyon", HOSTILE]);
    await visit(server, ["Paris", "cancel"]);
    await server.crash();
    const [result, ...others] = await listed(server);
    assert.deepEqual(others, []);
    assert.deepEqual(result, {
      id: last.conversationId,
      conversationId: last.conversationId,
      flow: "desk",
      timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      remarks: [],
      inputs: {},
      at: new Date(result.at).toISOString(),
      locale: "en",
      outcome: "completed",
      answers: { q: { site: "lys", note: HOSTILE } },
      output: last.output,
      rows: [
        { step: "q", field: "site", label: "site", value: "lys", display: "Lyon" },
        { step: "q", field: "note", label: "note", value: HOSTILE, display: HOSTILE },
      ],
      deliveries: [],
    });
    assert.deepEqual(await read(server, `results/${result.id}`), result);

    const path = `${server.base}/results/${result.id}`;
    for (const closed of [`${server.base}/results`, `${server.base}/funnel`, path, "/v1/results"])
      assertRefused(await server.visit(closed), 401, "unauthorized");
    assertRefused(await server.visit(path, undefined, { method: "DELETE" }), 401, "unauthorized");
    assert.equal((await server.call(path, undefined, { method: "DELETE" })).status, 204);
    assertRefused(await server.call(path, undefined, { method: "DELETE" }), 404, "not_found");
    assert.deepEqual(await listed(server), []);
  });

  test(`${name}: pages and the export give every result once, newest first, within the days`, async (t) => {
    const server = await serve(t, [desk()], { store: newStore(), flags: UNLIMITED });
    await Promise.all(Array.from({ length: 55 }, (_, index) => visit(server, ["Lyon", `note ${index}`])));
    const paged = [];
    for (let cursor = ""; cursor !== undefined; ) {
      const { results, next } = await read(server, `results?limit=11&cursor=${cursor}`);
      assert.equal(results.length, 11);
      paged.push(...results);
      cursor = next;
    }
    assert.equal(new Set(paged.map(({ answers }) => answers.q.note)).size, 55);
    const times = paged.map(({ at }) => at);
    assert.deepEqual(times, times.toSorted().toReversed());
    const { text } = await server.call(`${server.base}/results?format=csv`);
    assert.deepEqual(
      text.match(/note \d+/g),
      paged.map(({ answers }) => answers.q.note),
    );
    assert.equal((await listed(server, `from=${day(-1)}&to=${day(1)}`)).length, 50);
    assert.deepEqual(
      [await listed(server, `from=${day(2)}`), await listed(server, `to=${day(-2)}`)],
      [[], []],
    );
    assert.equal((await read(server, `funnel?from=${day(-1)}`)).completed, 55);
    assert.equal((await read(server, `funnel?to=${day(-2)}`)).completed, 0);
  });

  test(`${name}: a webhook is retried after a crash, signed, under the same id`, async (t) => {
    const hook = await scripted(t, { status: 500, body: {} }, TAKEN);
    // biome-ignore lint/suspicious/noTemplateCurlyInString: this is how a flow names a variable
    const flow = desk({ webhook: { url: "${HOOK_URL}/private", secret: "${HOOK_SECRET}" } });
    const server = await serve(t, [flow], {
      store: newStore(),
      env: { HOOK_URL: hook.url, HOOK_SECRET: SECRET },
    });
    assert.equal((await server.visit(server.base)).json.flow.results, true);
    await visit(server, ["Paris", "près de la fenêtre"]);
    const failed = await delivery(server, ({ error }) => error);
    assert.deepEqual([failed.state, failed.error], ["pending", "the webhook answered with HTTP status 500"]);
    assert.ok(Date.parse(failed.dueAt) < Date.now() + 10_000);
    await server.crash();
    assert.deepEqual(await delivery(server, ({ state }) => state === "delivered"), {
      medium: "webhook",
      state: "delivered",
      attempts: 2,
    });
    const { deliveries: _, ...data } = (await listed(server))[0];
    for (const { text, headers, url } of hook.requests) {
      const event = new Webhook(SECRET).verify(text, headers);
      assert.deepEqual(event, { type: "result.completed", timestamp: data.at, data });
      assert.deepEqual([url, headers["webhook-id"]], ["/private", hook.requests[0].headers["webhook-id"]]);
    }
    assert.doesNotMatch(server.log(), /fenêtre|private|whsec/);
  });

  test(`${name}: a run on the server keeps its result and its counts with its last turn`, async (t) => {
    const [tool, hook] = [await scripted(t, { body: { reference: "R-1" } }), await scripted(t, TAKEN)];
    const steps = [
      asking("q", [SITE, NOTE]),
      { id: "booked", type: "tool", tool: "book" },
      { id: "end", type: "end", outputs: { reference: { ref: "booked.reference" } } },
    ];
    const flow = desk(
      { webhook: { url: hook.url } },
      { public: true, tools: [{ name: "book", url: tool.url }], steps },
    );
    const server = await serve(t, [flow], { store: newStore() });
    await visit(server, ["Mars"]);
    const { last } = await visit(server, ["Lyon", "by the window"]);
    const { started, completed, fields } = await until(async () => {
      const funnel = await read(server, "funnel");
      return funnel.completed && funnel;
    });
    assert.deepEqual([started, completed], [2, 1]);
    assert.deepEqual(
      fields.map(({ reached, left, retries }) => [reached, left, retries]),
      [
        [2, 1, 1],
        [1, 0, 0],
      ],
    );
    await server.crash();
    const [{ id, answers, output }] = await listed(server);
    assert.deepEqual([id, output], [last.conversationId, { reference: "R-1" }]);
    assert.deepEqual(answers, { q: { site: "lys", note: "by the window" } });
    assert.equal((await until(() => hook.requests[0])).json.data.id, id);
  });

  test(`${name}: results have a retention of their own`, async (t) => {
    const [hook, store] = [await scripted(t, { status: 500, body: {} }), newStore()];
    const flow = desk({ webhook: { url: hook.url } });
    const keeping = await serve(t, [flow], { store, flags: ["--retention", "1ms"] });
    for (const note of ["one", "two", "three"]) await visit(keeping, ["Lyon", note]);
    await keeping.crash();
    assert.equal((await listed(keeping)).length, 3);
    await keeping.stop();
    const erasing = await serve(t, [flow], { store: keeping.store, flags: ["--results-retention", "1ms"] });
    await until(async () => (await listed(erasing)).length === 0);
  });
}

test("two replicas keep one result from two tabs, and deliver each result", async (t) => {
  const [hook, store] = [await mock(t, () => TAKEN), postgres.store()];
  const start = () => serve(t, [desk({ webhook: { url: hook.url } })], { store, flags: UNLIMITED });
  const replicas = [await start(), await start()];
  const finishTwice = async (index) => {
    const snapshot = (await visit(replicas[index % 2], ["Lyon"])).snapshot();
    await Promise.all(replicas.map((replica) => visit(replica, [`note ${index}`], { snapshot })));
  };
  await Promise.all([0, 1, 2, 3, 4, 5, 6, 7].map(finishTwice));
  const results = await until(async () => {
    const results = await listed(replicas[0]);
    return results.every(({ deliveries }) => deliveries[0].state === "delivered") && results;
  });
  const deliveries = new Set(hook.requests.map(({ headers, json }) => headers["webhook-id"] + json.data.id));
  assert.deepEqual(
    [results.length, deliveries.size, (await read(replicas[1], "funnel")).completed],
    [8, 8, 8],
  );
});

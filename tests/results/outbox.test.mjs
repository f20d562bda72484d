// Deliveries across a change of settings, and across a stop, on both stores.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startPostgres } from "../server/support/postgres.mjs";
import { gated, mock } from "../support/mocks.mjs";
import { serve, until } from "../support/server.mjs";
import { delivery, desk, SECRET, visit } from "./support.mjs";

const REPLIES = ["Lyon", "by the window"];
const postgres = await startPostgres();

for (const [name, newStore] of Object.entries({ SQLite: () => undefined, PostgreSQL: postgres.store })) {
  test(`${name}: a broken setting uses up no attempt, and the result goes out once it is mended`, async (t) => {
    const hook = await mock(t, () => ({ body: {} }));
    const signing = (secret) => [desk({ webhook: { url: hook.url, secret } })];
    const server = await serve(t, signing("whsec_not base64"), { store: newStore() });
    await visit(server, REPLIES);
    const waiting = await delivery(server, ({ error }) => error);
    assert.deepEqual([waiting.state, waiting.attempts], ["pending", 0]);
    assert.ok(Date.parse(waiting.dueAt) <= Date.now());
    await server.crash(signing(SECRET));
    assert.equal((await delivery(server, ({ state }) => state === "delivered")).attempts, 1);
  });

  test(`${name}: the deliveries of a webhook that has been removed fail, and say why`, async (t) => {
    const hook = await mock(t, () => ({ status: 503, headers: { "retry-after": "3600" }, body: {} }));
    const server = await serve(t, [desk({ webhook: { url: hook.url } })], { store: newStore() });
    await visit(server, REPLIES);
    await delivery(server, ({ error }) => error);
    await server.crash([desk(true)]);
    assert.deepEqual(await delivery(server, ({ state }) => state !== "pending"), {
      medium: "webhook",
      state: "failed",
      attempts: 1,
      error: 'the flow\'s "results" no longer have "webhook"',
    });
  });

  test(`${name}: SIGTERM waits for a delivery that is under way, which is then not made again`, async (t) => {
    const held = gated({ body: {} });
    const hook = await mock(t, held);
    const server = await serve(t, [desk({ webhook: { url: hook.url } })], { store: newStore() });
    await visit(server, REPLIES);
    await until(() => hook.requests.length);
    const stopped = server.stop("SIGTERM");
    await until(() => server.log().includes("draining"));
    assert.equal(await Promise.race([stopped, sleep(500, "still running")]), "still running");
    held.open();
    assert.equal(await stopped, 0);
    await server.start();
    assert.equal((await delivery(server, () => true)).state, "delivered");
    assert.equal(hook.requests.length, 1);
  });
}

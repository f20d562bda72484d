// A conversation that is finished twice, left unfinished or erased, on SQLite and on PostgreSQL.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Webhook } from "standardwebhooks";
import { startPostgres } from "../server/support/postgres.mjs";
import { storedText } from "../server/support/stored.mjs";
import { mock } from "../support/mocks.mjs";
import { assertRefused, folderOf, serve, until } from "../support/server.mjs";
import {
  AN_IBAN,
  asking,
  desk,
  erase,
  GUESTS,
  IBAN,
  intercept,
  listed,
  NOTE,
  read,
  SITE,
  sheet,
  UNLIMITED,
  visit,
} from "./support.mjs";

const postgres = await startPostgres();
const TAKEN = () => ({ body: {} });
const CONFIRMED = { steps: [asking("q", [GUESTS], { confirm: true })] };
const guests = (results) => results.map(({ answers }) => answers.q.guests);
const unfinished = (server) => listed(server, "outcome=unfinished");

/** The same steps and then a tool, so that the flow runs on the server. */
const onServer = (flow, tool) => ({
  ...flow,
  public: true,
  tools: [{ name: "book", url: tool.url }],
  steps: [...flow.steps, { id: "booked", type: "tool", tool: "book" }],
});

for (const [name, newStore] of Object.entries({ SQLite: () => undefined, PostgreSQL: postgres.store })) {
  test(`${name}: other answers replace a conversation's result, and the same ones add none`, async (t) => {
    const hook = await mock(t, TAKEN);
    const server = await serve(t, [desk({ webhook: { url: hook.url } }, CONFIRMED)], { store: newStore() });
    const snapshot = (await visit(server, ["2"])).snapshot();
    const finish = (...replies) => visit(server, [...replies, "yes"], { snapshot });
    const { conversationId } = (await finish()).last;
    for (const count of [6, 6, 2]) await finish({ values: { guests: count }, step: "q" });

    const results = await listed(server);
    const [third, second, first] = results;
    assert.deepEqual(guests(results), [2, 6, 2]);
    assert.deepEqual(
      results.map((result) => [result.conversationId, result.replaces, result.replacedBy]),
      [
        [conversationId, second.id, undefined],
        [conversationId, first.id, third.id],
        [conversationId, undefined, second.id],
      ],
    );
    assert.equal(first.id, conversationId);
    assert.equal((await read(server, "funnel")).completed, 1);
    assert.deepEqual(
      (await sheet(server)).map((line) => line["Replaced by"]),
      ["", third.id, second.id],
    );

    // The flow names no secret, so the server has made one, which lasts.
    await until(() => hook.requests.length >= 3);
    await server.crash();
    const { secret } = await read(server, "webhook-secret");
    const events = hook.requests.map(({ text, headers }) => new Webhook(secret).verify(text, headers));
    assert.equal(events.find(({ data }) => data.id === second.id).data.replaces, first.id);
    assert.equal(new Set(hook.requests.map(({ headers }) => headers["webhook-id"])).size, 3);
    assertRefused(await server.visit(`${server.base}/webhook-secret`), 401, "unauthorized");
  });

  test(`${name}: a post that was held up does not undo a correction`, async (t) => {
    const server = await serve(t, [desk(true, CONFIRMED)], { store: newStore() });
    const chat = await visit(server, ["2"]);
    const posted = intercept(t, "results", () => assert.ok(posted.length > 1, "the first one stalls"));
    await assert.rejects(chat.reply("yes"), { code: "unavailable" });
    await chat.reply({ values: { guests: 6 }, step: "q" });
    await chat.reply("yes");
    assertRefused(await server.visit(`${server.base}/results`, posted[0]), 409, "busy", true);
    assert.deepEqual(guests(await listed(server)), [6]);
  });

  test(`${name}: a retry does not bring an erased result back, but other answers are kept`, async (t) => {
    const server = await serve(t, [desk(true, CONFIRMED)], { store: newStore() });
    const snapshot = (await visit(server, ["2"])).snapshot();
    const finish = (count) => visit(server, [{ values: { guests: count }, step: "q" }, "yes"], { snapshot });
    const { conversationId } = (await finish(2)).last;
    await erase(server, `/${conversationId}`);
    await server.crash();
    await finish(2);
    assert.deepEqual(await listed(server), []);
    await until(() => !storedText(server.store).includes(conversationId));

    await finish(6);
    const [six] = await listed(server);
    assert.deepEqual([six.id === conversationId, six.replaces], [false, undefined]);
    // With a newer result in place, going back to the erased answers is a correction like any other.
    await finish(2);
    assert.deepEqual(guests(await listed(server)), [2, 6]);
  });

  test(`${name}: erasing a result erases its run, and nothing of the session's next conversation`, async (t) => {
    const flow = onServer(desk(true, { steps: [asking("q", [NOTE])] }), await mock(t, TAKEN));
    const server = await serve(t, [flow], { store: newStore() });
    const chat = await visit(server, []);
    const snapshot = chat.snapshot();
    await chat.reply("FORGET-THE-VISITOR");
    await server.say(undefined);
    await server.say("FORGET-THE-CALLER", { key: "last" });
    await server.say(undefined, { key: "next" });

    assert.deepEqual((await erase(server, "?all=true")).json, { erased: 2 });
    await until(() => !storedText(server.store).includes("FORGET-THE"));
    await visit(server, [], { snapshot }).catch(() => {});
    assert.deepEqual(await listed(server), []);
    assert.equal((await server.session()).state, "WAITING_HUMAN");
  });

  test(`${name}: results are found by outcome and by words, and erased in bulk`, async (t) => {
    const flow = desk(true, { handoff: { text: "We will call." } });
    const server = await serve(t, [flow, desk(true, { id: "other" })], {
      store: newStore(),
      flags: UNLIMITED,
    });
    await visit(server, ["Lyon", "Chloé, on 06 12 34 56 78"]);
    await visit(server, ["Paris", { action: "handoff" }]);
    await visit(server, ["Lyon", "cheap watches"], { flowId: "other" });
    for (let index = 0; index < 70; index++) await visit(server, ["Paris", "100% cheap watches"]);

    const found = async (search) => (await listed(server, `search=${encodeURIComponent(search)}`)).length;
    const [chloe] = await listed(server, "search=chloe");
    assert.deepEqual(
      await Promise.all(["LYON chloe", "0612345678", chloe.id.slice(0, 8), "paris chloé", "_"].map(found)),
      [1, 1, 1, 0, 0],
    );
    assert.deepEqual(
      (await listed(server, "outcome=handoff")).map(({ outcome }) => outcome),
      ["handoff"],
    );
    assert.equal((await sheet(server, "search=chloe")).length, 1);

    for (const query of [
      "",
      "?search=+",
      "?ids=",
      "?ids=short",
      `?ids=${chloe.id}&to=2020-01-01`,
      "?all=true&limit=1",
    ])
      assertRefused(await erase(server, query), 400, "invalid_request");
    assertRefused(
      await server.visit(`${server.base}/results?all=true`, undefined, { method: "DELETE" }),
      401,
      "unauthorized",
    );
    const [newest] = await listed(server);
    await visit(server, ["Lyon", "I sell no cheap watches"]);
    assert.deepEqual((await erase(server, `?search=watches&until=${newest.at}`)).json, { erased: 70 });
    assert.deepEqual((await erase(server, `?ids=${chloe.id},${newest.id}`)).json, { erased: 1 });
    assert.equal((await listed(server)).length, 2);
    assert.equal((await server.call("/v1/flows/other/results")).json.results.length, 1);
  });

  test(`${name}: a retired flow's results are listed, exported and erased`, async (t) => {
    const server = await serve(t, [desk()], { store: newStore() });
    await visit(server, ["Lyon", "by the window"]);
    await server.crash([desk(false, { id: "other" })]);
    const { flows } = (await server.call("/v1/results")).json;
    assert.deepEqual(
      flows.map(({ name, isRetired }) => [name, isRetired]),
      [["Book a desk", true]],
    );
    assert.equal((await sheet(server))[0].site, "Lyon");
    assert.equal((await read(server, "funnel")).completed, 1);
    await erase(server, `/${(await listed(server))[0].id}`);
    assert.deepEqual((await server.call("/v1/results")).json.flows, []);
    assertRefused(await server.call("/v1/flows/never/results"), 404, "unknown_flow");
  });

  for (const place of ["in the browser", "on the server"]) {
    const placed = async (t, flow) =>
      place === "on the server" ? onServer(flow, await mock(t, TAKEN)) : flow;

    test(`${name}, ${place}: unfinished answers have no sensitive value, and give way to the result`, async (t) => {
      const hook = await mock(t, TAKEN);
      const steps = [asking("q", [SITE, IBAN, GUESTS, NOTE], { allowExit: true })];
      const flow = await placed(t, desk({ partial: true, webhook: { url: hook.url } }, { steps }));
      const server = await serve(t, [flow], { store: newStore() });
      const chat = await visit(server, ["Lyon", AN_IBAN, "4"]);
      const partial = await until(async () =>
        (await unfinished(server)).find(({ answers }) => answers.q.guests),
      );
      assert.deepEqual([partial.rows.map(({ display }) => display), partial.deliveries], [["Lyon", "4"], []]);
      assert.doesNotMatch(JSON.stringify(partial), /3704/);
      assert.deepEqual(await listed(server), []);
      assertRefused(
        await server.call(`${server.base}/results/${partial.id}/deliveries/webhook`, ""),
        400,
        "invalid_request",
      );

      await chat.reply("by the window");
      assert.deepEqual([await unfinished(server), (await listed(server))[0].id], [[], partial.id]);
      const quitter = await visit(server, ["Paris"]);
      await until(async () => (await unfinished(server)).length === 1);
      await quitter.reply("cancel");
      await until(async () => (await unfinished(server)).length === 0);
      assert.deepEqual(
        (await until(() => hook.requests.length && hook.requests)).map(({ json }) => json.type),
        ["result.completed"],
      );
    });

    test(`${name}, ${place}: a visitor who is stuck sends an incomplete result`, async (t) => {
      const hook = await mock(t, TAKEN);
      const flow = await placed(
        t,
        desk({ webhook: { url: hook.url } }, { steps: [asking("q", [SITE, GUESTS])] }),
      );
      const server = await serve(t, [flow], { store: newStore() });
      await visit(server, ["Lyon", "blorp", "blorp", "blorp", { action: "send" }]);
      const { type, data } = (await until(() => hook.requests[0])).json;
      assert.deepEqual([type, data.outcome, data.answers.q.site], ["result.incomplete", "incomplete", "lys"]);
      assert.deepEqual(
        [(await listed(server, "outcome=incomplete")).length, await unfinished(server)],
        [1, []],
      );
      assert.equal((await read(server, "funnel")).incomplete, 1);
    });
  }

  test(`${name}: late posts of unfinished answers change nothing, and old ones are erased`, async (t) => {
    const flow = desk({ partial: true }, { steps: [asking("q", [SITE, GUESTS, NOTE], { allowExit: true })] });
    const server = await serve(t, [flow], { store: newStore() });
    const posted = intercept(t, "unfinished");
    const sendLate = async (chat) => {
      const late = posted.find(({ id, log }) => log && id === chat.id);
      assert.equal((await server.visit(`${server.base}/unfinished`, late)).status, 204);
    };
    async function begin() {
      const known = (await unfinished(server)).map(({ id }) => id);
      const chat = await visit(server, ["Lyon"]);
      chat.id = (
        await until(async () => (await unfinished(server)).find(({ id }) => !known.includes(id)))
      ).id;
      return chat;
    }
    const [waiting, finished, quit] = [await begin(), await begin(), await begin()];
    for (const chat of [waiting, finished]) await chat.reply("4");
    await finished.reply("by the window");
    await quit.reply("cancel");
    await until(async () => guests(await unfinished(server)).join() === "4");
    for (const chat of [waiting, finished, quit]) await sendLate(chat);
    assert.deepEqual([guests(await unfinished(server)), guests(await listed(server))], [[4], [4]]);

    await server.stop();
    const later = await serve(t, [flow], { store: server.store, flags: ["--unfinished-retention", "1ms"] });
    await until(async () => (await unfinished(later)).length === 0);
    assert.equal((await listed(later)).length, 1);
  });
}

test("two replicas that get different answers at once keep both, one after the other", async (t) => {
  const store = postgres.store();
  const start = () => serve(t, [desk(true, CONFIRMED)], { store, flags: UNLIMITED });
  const replicas = [await start(), await start()];
  intercept(t, "results", (body) => Object.assign(body, { sentAt: 1 }));
  const snapshot = (await visit(replicas[0], ["1"])).snapshot();
  const finish = (count) =>
    visit(replicas[count % 2], [{ values: { guests: count }, step: "q" }, "yes"], { snapshot });
  await Promise.all([2, 3, 4, 5].map(finish));
  const results = await listed(replicas[0]);
  assert.deepEqual(guests(results).sort(), [2, 3, 4, 5]);
  assert.deepEqual(
    results.map(({ replaces }) => replaces),
    [...results.slice(1).map(({ id }) => id), undefined],
  );
});

// fixtures/migration-3.sqlite was left by the last server that had three migrations. Its flow "desk" has a list of
// children whose second was skipped, and a hand-over. Its flow "run" has a result and that result's run.
test("results from before conversations had several are listed whole, and a retry adds none", async (t) => {
  const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
  const { flow, posted } = JSON.parse(fixture("migration-3.json"));
  const folder = folderOf(t, { "store.db": fixture("migration-3.sqlite") });
  const flags = ["--retention", "99y", "--results-retention", "99y"];
  const server = await serve(t, [flow], { store: `sqlite:${folder}/store.db`, flags });
  assert.equal((await server.visit(`${server.base}/results`, posted)).json.id, posted.id);
  const [handoff, completed, ...others] = await listed(server);
  assert.deepEqual([others, completed.conversationId, completed.remarks], [[], posted.id, []]);
  assert.deepEqual(await listed(server, "outcome=handoff"), [handoff]);
  assert.equal((await sheet(server))[1].allergy, "1: nuts\n2:\n3: milk");

  assert.ok(storedText(server.store).includes("FORGET-ME"));
  assert.deepEqual(
    (await server.call("/v1/flows/run/results?all=true", undefined, { method: "DELETE" })).json,
    { erased: 1 },
  );
  await until(() => !storedText(server.store).includes("FORGET-ME"));
  assertPrivate(folder);
});

function assertPrivate(folder) {
  const modes = readdirSync(folder).map((name) => [name, statSync(join(folder, name)).mode & 0o777]);
  assert.deepEqual(
    modes.sort(),
    ["store.db", "store.db-shm", "store.db-wal"].map((name) => [name, 0o600]),
  );
}

test("only its owner can read a new store's files", async (t) => {
  const server = await serve(t, [desk()]);
  await visit(server, ["Lyon", "by the window"]);
  assertPrivate(dirname(server.store.slice("sqlite:".length)));
});

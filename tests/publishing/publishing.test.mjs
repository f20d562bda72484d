// Publishing and withdrawing flows, on both stores.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createConversation } from "../../dist/index.js";
import { startPostgres } from "../server/support/postgres.mjs";
import { mock } from "../support/mocks.mjs";
import { assertRefused, until } from "../support/server.mjs";
import { edited, live, table } from "./support.mjs";

const postgres = await startPostgres();
const STORES = { SQLite: () => undefined, PostgreSQL: () => postgres.store() };

async function begin(server, ...replies) {
  const chat = await createConversation({ endpoint: server.url, flowId: "table" });
  await chat.start();
  for (const reply of replies) await chat.reply(reply);
  return chat;
}

for (const [name, newStore] of Object.entries(STORES)) {
  test(`${name}: a published flow is live at once, and after a crash`, async (t) => {
    const { server, owner, question } = await live(t, { store: newStore() });
    const { version } = await owner.publish(table("Where?", { name: "Tables" }));
    assert.equal(await question(), "Where?");
    await server.crash();
    assert.equal(await question(), "Where?");
    const [{ publishedAt, ...listed }] = (await owner.get("/v1/flows")).json.flows;
    assert.deepEqual(listed, {
      id: "table",
      name: "Tables",
      version,
      from: "store",
      hasResults: true,
      hasPage: true,
    });
    assert.ok(Date.parse(publishedAt) <= Date.now());
  });

  test(`${name}: a conversation finishes on the version that it began with`, async (t) => {
    const { server, owner } = await live(t, { store: newStore() });
    await owner.publish(table());
    const chat = await begin(server, "Lyon");
    await server.call("/v1/flows/table/execute", { session_id: "s", payload: {} });
    await owner.publish(edited(table(), (flow) => (flow.steps[0].fields[0].enum = ["Rome", "Milan"])));
    assert.equal((await chat.reply("4")).outcome, "completed");
    const reply = { session_id: "s", payload: { user_message: "Paris, 2 guests" } };
    assert.equal((await server.call("/v1/flows/table/execute", reply)).json.status, "completed");
    const { results } = (await owner.get("/v1/flows/table/results")).json;
    assert.deepEqual(results.map(({ output }) => output.site).sort(), ["Lyon", "Paris"]);
  });

  test(`${name}: the source is as it was written, and an earlier version can be published again`, async (t) => {
    const { owner, question } = await live(t, { store: newStore() });
    const text = JSON.stringify(table("Où ?"), null, 3);
    const first = (await owner.send("PUT", "/v1/flows/table", text)).json.version;
    const second = (await owner.publish(table("Which site?"))).version;
    const earlier = await owner.get(`/v1/flows/table/source?version=${first}`);
    assert.deepEqual([earlier.text, earlier.headers.get("etag")], [text, `"${first}"`]);
    await owner.send("PUT", "/v1/flows/table", earlier.text);
    assert.equal(await question(), "Où ?");
    const { versions } = (await owner.get("/v1/flows/table/versions")).json;
    assert.deepEqual(
      versions.map(({ version, by, live }) => [version, by, live]),
      [
        [first, "owner", true],
        [second, "owner", false],
      ],
    );
    assertRefused(await owner.get("/v1/flows/table/source?version=%00"), 404, "not_found");
  });

  test(`${name}: withdrawing a flow revokes its keys, and keeps its results`, async (t) => {
    const { server, owner } = await live(t, { store: newStore() });
    await owner.publish(table());
    const client = await owner.client();
    await begin(server, "Lyon", "4");
    assert.equal((await owner.send("DELETE", "/v1/flows/table")).status, 204);
    await server.crash();
    assertRefused(await server.visit("/v1/flows/table"), 404, "unknown_flow");
    assertRefused(await owner.send("DELETE", "/v1/flows/table"), 404, "unknown_flow");
    assert.deepEqual((await owner.get("/v1/flows")).json.flows, []);
    assert.equal((await owner.get("/v1/flows/table/results")).json.results.length, 1);
    await owner.publish(table(), { "if-none-match": "*" });
    assertRefused(await client.get("/v1/flows/table/results"), 401, "unauthorized");
  });
}

test("replicas follow each other, and of editors who began with one version only one publishes", async (t) => {
  const store = postgres.store();
  const [first, second] = [
    await live(t, { store }),
    await live(t, { store, flags: ["--turns-per-minute", "99999"] }),
  ];
  const { version } = await first.owner.publish(table());
  await until(async () => (await second.question()) === "Where?");
  const edits = Array.from({ length: 8 }, (_, index) =>
    [first, second][index % 2].owner.put(table(`Edit ${index}?`), { "if-match": `"${version}"` }),
  );
  const statuses = (await Promise.all(edits)).map(({ status }) => status);
  assert.deepEqual(statuses.toSorted(), [200, ...Array(7).fill(412)]);
  const winner = `Edit ${statuses.indexOf(200)}?`;
  for (const replica of [first, second]) {
    assert.equal((await replica.owner.get("/v1/flows/table/source")).json.steps[0].question, winner);
  }
  await second.owner.send("DELETE", "/v1/flows/table");
  await until(async () => (await first.server.visit("/v1/flows/table")).status === 404);
});

test("a refused change leaves the live flow", async (t) => {
  const { owner, question } = await live(t, { files: [table("From a file?", { id: "filed" })] });
  const { version } = await owner.publish(table());
  const broken = await owner.put(edited(table("New?"), (flow) => (flow.steps[0].fields[1].type = "whole")));
  assertRefused(broken, 400, "invalid_flow");
  assert.equal(broken.json.error.path, "steps[0].fields[1].type");
  assert.equal((await owner.send("PUT", "/v1/flows/other", table("New?"))).json.error.path, "id");
  for (const body of ["", "{", "[]"]) {
    assertRefused(await owner.send("PUT", "/v1/flows/table", body), 400, "invalid_flow");
  }
  assertRefused(await owner.put(table("New?", { description: "x".repeat(3 << 20) })), 413, "too_large");
  assertRefused(await owner.put(table("New?"), { "if-none-match": "*" }), 412, "edit_conflict");
  assertRefused(await owner.put(table("New?"), { "if-match": '"0000"' }), 412, "edit_conflict");
  assertRefused(
    await owner.send("DELETE", "/v1/flows/table", undefined, { "if-match": '"0"' }),
    412,
    "edit_conflict",
  );
  assertRefused(await owner.put(table("New?", { id: "filed" })), 409, "flow_in_file");
  assertRefused(await owner.send("DELETE", "/v1/flows/filed"), 409, "flow_in_file");
  assert.deepEqual([await question(), await question("filed")], ["Where?", "From a file?"]);
  await owner.publish(table("New?"), { "if-match": `W/"${version}"` });
});

test("a flow that Windows saved, with a byte order mark, is the same flow", async (t) => {
  const { server, owner } = await live(t);
  const { version } = await owner.publish(table("Où ?"));
  for (const encoding of ["utf8", "utf16le"]) {
    const body = Buffer.from(`\ufeff${JSON.stringify(table("Où ?"))}\r\n`, encoding);
    assert.equal(
      (await server.call("/v1/flows/table", undefined, { method: "PUT", body })).json.version,
      version,
    );
  }
});

test("a published flow reads only the variables of --allow-env", async (t) => {
  const hook = await mock(t, () => ({ body: {} }));
  const variable = (name) => `\${${name}}`;
  const flags = ["--allow-env", "HOOK"];
  const { server, owner } = await live(t, { flags, env: { HOOK: hook.url, OTHER: "x" } });
  const other = variable("OTHER");
  for (const [path, more] of Object.entries({
    "tools[0].url": { tools: [{ name: "t", url: `${variable("HOOK")}/${other}` }] },
    "tools[0].headers.k": { tools: [{ name: "t", url: hook.url, headers: { k: `Bearer ${other}` } }] },
    "results.webhook.secret": { results: { webhook: { url: hook.url, secret: other } } },
    "results.email.to[1]": { results: { email: { to: ["a@example.org", other] } } },
  })) {
    const { error } = (await owner.put(table("Where?", more))).json;
    assert.deepEqual([error.code, error.path], ["invalid_flow", path]);
    assert.match(error.message, /--allow-env OTHER/);
  }
  await owner.publish(table(`Is ${other} a text?`, { results: { webhook: { url: variable("HOOK") } } }));
  await begin(server, "Lyon", "4");
  await until(() => hook.requests.length === 1);

  flags.length = 0;
  await server.crash();
  assertRefused(await server.visit("/v1/flows/table"), 404, "unknown_flow");
  assert.match((await owner.get("/v1/flows")).json.flows[0].problem, /--allow-env HOOK/);
  await owner.publish(table());
  assert.equal((await server.visit("/v1/flows/table")).status, 200);
});

test("a flow's origins open that flow alone", async (t) => {
  const { server, owner } = await live(t, { files: [table("?", { id: "other" })] });
  await owner.publish(table("Where?", { origins: ["HTTPS://WWW.Example.org:443/", "https://café.example"] }));
  const from = async (origin, id = "table", method = "GET") => {
    const { status, headers } = await server.visit(`/v1/flows/${id}/opening`, undefined, {
      method,
      headers: { origin },
    });
    return [status, headers.get("access-control-allow-origin") === origin];
  };
  assert.deepEqual(await from("https://www.example.org"), [200, true]);
  assert.deepEqual(await from("https://www.example.org", "table", "OPTIONS"), [204, true]);
  assert.deepEqual(await from("https://xn--caf-dma.example"), [200, true]);
  assert.deepEqual(await from("https://example.org"), [403, false]);
  assert.deepEqual(await from("https://www.example.org", "other"), [403, false]);
  assert.equal((await server.visit("/v1/flows/table")).json.flow.origins, undefined);
});

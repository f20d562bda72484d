// A store that is full, read-only, silent or not to be trusted.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { postgresFolder } from "../../scripts/setup/postgres.mjs";
import { askback, assertRefused, BINARY, folderOf, launch, serve, until } from "../support/server.mjs";
import { form } from "./support/flows.mjs";
import { startPostgres } from "./support/postgres.mjs";
import { relayTo } from "./support/relay.mjs";
import { psql } from "./support/stored.mjs";

const postgres = await startPostgres();
const health = async (server) => (await server.visit("/healthz")).status;
const LONG = { values: { name: "long ".repeat(3000) } };

/** A launcher under which no file can grow past `bytes`, as on a full disk. */
const cramped = (bytes) => [
  "/bin/sh",
  "-c",
  `trap '' XFSZ; exec prlimit --fsize=${bytes}:unlimited "$@"`,
  "sh",
  BINARY,
];
const onLinux = { skip: process.platform !== "linux" && "prlimit is Linux's" };

test(
  "SQLite: on a full disk health fails with the turns, and both come back with the room",
  onLinux,
  async (t) => {
    const server = await serve(t, [form()], { command: cramped(400_000) });
    assert.equal(await health(server), 200);
    let [sessions, reply] = [0, undefined];
    do reply = await server.execute(undefined, { session_id: `s${sessions++}`, ...LONG });
    while (reply.status === 200 && sessions < 100);
    assertRefused(reply, 503, "store_unavailable", true);
    assertRefused(await server.visit("/healthz"), 503, "store_unavailable", true);
    execFileSync("prlimit", ["--pid", String(server.pid()), "--fsize=unlimited"]);
    assert.equal(await health(server), 200);
    assert.equal((await server.say("30", { session_id: "s0" })).status, "completed");
  },
);

test(
  "SQLite: on a nearly full disk the server starts, and a sweep that fails is tried again",
  onLinux,
  async (t) => {
    const roomy = await serve(t, [form()]);
    for (let index = 0; index < 20; index++) await roomy.say(undefined, { session_id: `s${index}`, ...LONG });
    await roomy.stop("SIGTERM");
    const { store } = roomy;
    assert.ok(statSync(store.slice("sqlite:".length)).size > 600_000);
    const server = await serve(t, [form()], {
      store,
      flags: ["--retention", "1ms"],
      command: cramped(200_000),
    });
    await until(() => server.log().includes("cannot erase idle runs"));
    assert.equal((await server.visit(server.base)).status, 200);
    execFileSync("prlimit", ["--pid", String(server.pid()), "--fsize=unlimited"]);
    await until(async () => (await server.session("s19")).error?.code === "unknown_run");
  },
);

/** A launcher with a disk of its own at `folder`, which lasts as long as the test. Linux lends that to any user. */
async function smallDisk(t, folder, megabytes) {
  const mount = `mount -t tmpfs -o size=${megabytes}m disk "$0" && echo ready && exec sleep 600`;
  const holder = launch("unshare", ["-rm", "sh", "-c", mount, folder], { env: process.env });
  t.after(() => holder.stop());
  await until(() => holder.stdout || holder.child.exitCode !== null);
  const enter = ["nsenter", "--preserve-credentials", "-U", "-m", "-t", String(holder.child.pid)];
  return holder.stdout ? [...enter, BINARY] : undefined;
}

test(
  "SQLite: on a disk that it has filled, a delete works and makes room, after a restart too",
  onLinux,
  async (t) => {
    const folder = folderOf(t);
    const command = await smallDisk(t, folder, 6);
    if (!command) return t.skip("this system lets no user mount a disk");
    const server = await serve(t, [form()], { command, store: `sqlite:${folder}/store.db` });
    const begin = (index) => server.execute(undefined, { session_id: `s${index}`, ...LONG });
    let sessions = 0;
    while ((await begin(sessions)).status === 200) assert.ok(++sessions < 1000);
    assert.ok(sessions > 20);
    await server.crash();
    for (let index = 0; index < 20; index++) {
      const erased = await server.call(`${server.base}/sessions/s${index}`, undefined, { method: "DELETE" });
      assert.equal(erased.status, 204, erased.text);
    }
    assert.equal((await begin(sessions)).status, 200);
    await until(async () => (await health(server)) === 200);
  },
);

test("PostgreSQL: a start that waits for another's migration gives up, and says so", async (t) => {
  const store = postgres.store();
  const holding = `SELECT pg_advisory_lock(x'61736b6261636b'::bigint), pg_sleep(600)`;
  const holder = launch(join(postgresFolder(), "psql"), ["-c", holding, store]);
  t.after(() => holder.stop());
  await until(() => psql(store, "SELECT 1 FROM pg_locks WHERE locktype = 'advisory'"));
  const flags = ["--flows", "flows", "--listen", "127.0.0.1:0", "--store", store, "--store-timeout", "2s"];
  const { code, stderr } = await askback(["serve", ...flags], {
    cwd: folderOf(t, { "flows/form.json": form() }),
  });
  assert.match(`${code} ${stderr}`, /^1 .*has held a lock on its tables/s);
});

test("PostgreSQL: health fails while the database is read-only", async (t) => {
  const server = await serve(t, [form()], { store: postgres.store() });
  const readOnly = (state) => {
    psql(server.store, `ALTER SYSTEM SET default_transaction_read_only = ${state}`);
    psql(server.store, "SELECT pg_reload_conf()");
  };
  readOnly("on");
  await until(async () => (await health(server)) === 503).finally(() => readOnly("off"));
  await until(async () => (await health(server)) === 200);
});

test("PostgreSQL: connections that go silent in a statement are given up, and replaced", async (t) => {
  const relay = await relayTo(t, postgres.store());
  const server = await serve(t, [form()], { store: relay.store, flags: ["--store-timeout", "2s"] });
  await server.say(undefined, { session_id: "SILENCED", values: { name: "Sam" } });
  relay.swallow("SILENCED");
  // More than the server has connections.
  const replies = Array.from({ length: 12 }, () => server.execute("30", { session_id: "SILENCED" }));
  for (const refused of await Promise.all(replies)) assertRefused(refused, 503, "store_unavailable", true);
  relay.swallow(undefined);
  await until(async () => (await health(server)) === 200);
  assert.equal((await server.say("30", { session_id: "SILENCED" })).output.values.age, 30);
});

test("PostgreSQL: sslmode=verify-full trusts the system's certificates, and no others", async (t) => {
  const certificate = await postgres.serveTls();
  const store = `${postgres.store()}?sslmode=verify-full`;
  const cwd = folderOf(t, { "flows/form.json": form() });
  const refused = await askback(["serve", "--flows", "flows", "--listen", "127.0.0.1:0", "--store", store], {
    cwd,
  });
  assert.match(refused.stderr, /cannot open the store.*UnknownIssuer/);
  const server = await serve(t, [form()], { store, env: { SSL_CERT_FILE: certificate } });
  assert.equal(await health(server), 200);
});

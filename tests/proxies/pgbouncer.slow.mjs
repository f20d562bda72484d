// The store behind the real PgBouncer, with nothing set but its mode.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { test } from "node:test";
import { desk, listed, UNLIMITED, visit } from "../results/support.mjs";
import { form } from "../server/support/flows.mjs";
import { startPostgres } from "../server/support/postgres.mjs";
import { psql } from "../server/support/stored.mjs";
import { askback, folderOf, freePort, serve } from "../support/server.mjs";
import { listening, program } from "./programs.mjs";

const postgres = await startPostgres();
const PGBOUNCER = program("pgbouncer");
const minorVersion = Number(
  execFileSync(PGBOUNCER, ["--version"], { encoding: "utf8" }).match(/ 1\.(\d+)/)[1],
);

/** Gives the `--store` through PgBouncer, and the `direct` one of the same database. */
async function startPgBouncer(t, settings) {
  const [direct, port] = [postgres.store(), await freePort()];
  const ini = `[databases]\n* = host=127.0.0.1 port=${new URL(direct).port}
[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\nauth_file = users\n${settings}\n`;
  const cwd = folderOf(t, { "pgbouncer.ini": ini, users: '"askback" "secret"\n' });
  chmodSync(cwd, 0o755);
  // PgBouncer refuses to run as root; 65534 is "nobody".
  await listening(t, port, PGBOUNCER, ["pgbouncer.ini"], {
    cwd,
    ...(process.getuid() === 0 && { uid: 65534, gid: 65534 }),
  });
  return { direct, store: Object.assign(new URL(direct), { port, password: "secret" }).href };
}

async function assertServes(t, settings) {
  const { store, direct } = await startPgBouncer(t, settings);
  const start = () => serve(t, [desk(), form()], { store, flags: UNLIMITED });
  // Two replicas find the database empty at once, and one of them starts again.
  const replicas = await Promise.all([start(), start()]);
  await replicas[1].crash();
  const visits = replicas.flatMap((server) =>
    Array.from({ length: 12 }, () => visit(server, ["Lyon", "près du 窗"])),
  );
  await Promise.all(visits);
  const notes = (await listed(replicas[0])).map(({ answers }) => answers.q.note);
  assert.deepEqual(notes, Array(24).fill("près du 窗"));
  await replicas[1].stop();
  assert.equal(psql(direct, "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'"), "0\n");
  assert.equal(psql(store, "SHOW idle_in_transaction_session_timeout"), "0\n");
  assert.equal((await askback(["doctor", "--store", store])).code, 0);
}

test("with its defaults", (t) => assertServes(t, ""));

const isTooOld = minorVersion < 21 && "prepared statements came with PgBouncer 1.21; set PGBOUNCER_BIN";
test("in transaction mode", { skip: isTooOld }, (t) =>
  assertServes(t, `pool_mode = transaction\n${minorVersion < 24 ? "max_prepared_statements = 200" : ""}`),
);

test("in transaction mode without prepared statements, every start fails and says what to set", async (t) => {
  const { store } = await startPgBouncer(
    t,
    `pool_mode = transaction\n${isTooOld ? "" : "max_prepared_statements = 0"}`,
  );
  const cwd = folderOf(t, { "flows/form.json": form() });
  for (const _ of ["first", "second"]) {
    const { code, stderr } = await askback(
      ["serve", "--flows", "flows", "--listen", "127.0.0.1:0", "--store", store],
      { cwd },
    );
    assert.match(`${code} ${stderr}`, /^1 .*max_prepared_statements/s);
  }
});

// A PostgreSQL of the tests' own, on loopback, with a new database for each test.
import { execFileSync } from "node:child_process";
import { appendFileSync, chownSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { postgresFolder } from "../../../scripts/setup/postgres.mjs";
import { freePort, launch, until } from "../../support/server.mjs";

/** Starts it for the rest of the test file, or of `scope`. Unless `durable`, a commit does not wait for the disk. */
export async function startPostgres({ scope = { after }, durable = false } = {}) {
  const [programs, data, port] = [
    postgresFolder(),
    mkdtempSync(join(tmpdir(), "askback-pg-")),
    await freePort(),
  ];
  // PostgreSQL refuses to run as root; 65534 is "nobody".
  const options = { cwd: data, ...(process.getuid() === 0 && { uid: 65534, gid: 65534 }) };
  if (options.uid) chownSync(data, options.uid, options.gid);
  const init = ["-D", data, "-U", "askback", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"];
  execFileSync(join(programs, "initdb"), init, { ...options, stdio: "pipe" });

  let running;
  let databases = 0;
  const postgres = {
    async start() {
      running = launch(
        join(programs, "postgres"),
        ["-D", data, "-h", "127.0.0.1", "-p", port, "-k", "", "-c", `fsync=${durable}`],
        options,
      );
      await until(() => {
        if (running.child.exitCode !== null) throw new Error(running.stderr);
        return running.stderr.includes("ready to accept connections");
      });
    },
    stop: () => running.stop("SIGINT"),
    /** Restarts it with a self-signed certificate, and gives that file. */
    async serveTls() {
      const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=askback-test
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE -keyout server.key -out server.crt`;
      execFileSync("openssl", request.split(/\s+/), { ...options, stdio: "pipe" });
      appendFileSync(join(data, "postgresql.conf"), "ssl = on\n");
      await postgres.stop();
      await postgres.start();
      return join(data, "server.crt");
    },
    /** The `--store` of a new database. */
    store() {
      const name = `test${databases++}`;
      execFileSync(join(programs, "createdb"), [
        "-h",
        "127.0.0.1",
        "-p",
        String(port),
        "-U",
        "askback",
        name,
      ]);
      return `postgres://askback@127.0.0.1:${port}/${name}`;
    },
  };
  scope.after(async () => {
    await postgres.stop();
    rmSync(data, { recursive: true, force: true });
  });
  await postgres.start();
  return postgres;
}

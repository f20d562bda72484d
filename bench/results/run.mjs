// `npm run bench:results`: the first page, the funnel and the export with 100,000 results, beside 1,000.
// Both stores are filled through `POST /results`, on loopback. It runs on Linux, whose /proc gives the memory.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { mock } from "node:test";
import { parseArgs } from "node:util";
import { run } from "../../scripts/shell.mjs";

const { values: flags } = parseArgs({
  options: {
    "no-build": { type: "boolean" },
    results: { type: "string", default: "100000" },
    // Two empty PostgreSQL databases, in place of SQLite.
    store: { type: "string", multiple: true, default: [] },
  },
});
if (!flags["no-build"]) run(process.execPath, ["scripts/build.mjs"]);
// These load the package, which has only now been built.
const { asking, desk, intercept, NOTE, SITE, UNLIMITED, visit } = await import(
  "../../tests/results/support.mjs"
);
const { API_KEY, serve } = await import("../../tests/support/server.mjs");

const [FEW, MANY] = [1000, Number(flags.results)];
const [WRITERS, SAMPLES] = [16, 201];
const [MOST_RATIO, MOST_MEGABYTES] = [2, 30];
const GUESTS = { name: "guests", label: "guests", type: "integer", min: 1, max: 12 };
const EMAIL = { name: "email", label: "e-mail address", format: "email" };
const FLOW = desk(true, { steps: [asking("q", [SITE, GUESTS, EMAIL, NOTE])] });
const REPLIES = [
  "Lyon",
  "4",
  "sam@example.org",
  "A desk by the window, with two screens if that can be done.",
];

/** @typedef {Awaited<ReturnType<typeof serve>>} Server */

/** @type {(() => unknown)[]} */
const cleanups = [];
const scope = { mock, after: (/** @type {() => unknown} */ cleanup) => cleanups.unshift(cleanup) };

/** @type {(count: number, store: string | undefined) => Promise<Server>} */
async function filled(count, store) {
  const limits = [...UNLIMITED, "--client-bytes-per-day", "100000000000"];
  const server = await serve(scope, [FLOW], { store, flags: limits, env: { ASKBACK_LOG: "warn" } });
  const posted = intercept(scope, "results");
  await visit(server, REPLIES);
  mock.restoreAll();
  let kept = 1;
  async function write() {
    while (kept++ < count) {
      const { status, text } = await server.visit(`${server.base}/results`, {
        ...posted[0],
        id: crypto.randomUUID(),
      });
      assert.equal(status, 200, text);
    }
  }
  await Promise.all(Array.from({ length: WRITERS }, write));
  return server;
}

/** @type {(servers: Server[], path: string) => Promise<number[]>} Median milliseconds, asking the servers in turn. */
async function medians(servers, path) {
  /** @type {number[][]} */
  const times = servers.map(() => []);
  for (let sample = 0; sample < SAMPLES; sample++) {
    for (const [index, server] of servers.entries()) {
      const began = performance.now();
      assert.equal((await server.call(`${server.base}/${path}`)).status, 200);
      times[index].push(performance.now() - began);
    }
  }
  return times.map((samples) => samples.sort((a, b) => a - b)[SAMPLES >> 1]);
}

/** @type {(server: Server, name: "VmRSS" | "VmHWM") => number} */
const megabytes = (server, name) =>
  Number(readFileSync(`/proc/${server.pid()}/status`, "utf8").match(`${name}:\\s*(\\d+)`)?.[1]) / 1000;

try {
  const servers = [await filled(FEW, flags.store[0]), await filled(MANY, flags.store[1])];
  // Afresh, so that memory which the filling has left free cannot hide what the export takes.
  for (const server of servers) await server.crash();
  console.log(`${cpus().length} × ${cpus()[0].model}; ${FEW} and ${MANY} results`);

  const large = servers[1];
  const [before, began] = [megabytes(large, "VmRSS"), performance.now()];
  const headers = { authorization: `Bearer ${API_KEY}` };
  let [bytes, lines] = [0, 0];
  for await (const chunk of (await fetch(`${large.url}${large.base}/results?format=csv`, { headers })).body) {
    bytes += chunk.length;
    for (const byte of chunk) lines += byte === 10 ? 1 : 0;
  }
  assert.equal(lines, MANY + 1);
  const [added, seconds] = [megabytes(large, "VmHWM") - before, (performance.now() - began) / 1000];
  console.log(
    `export: ${(bytes / 1e6).toFixed(1)} MB in ${seconds.toFixed(1)} s, adding ${added.toFixed(1)} MB at the peak`,
  );
  if (added >= MOST_MEGABYTES) process.exitCode = 1;

  for (const path of ["results", "funnel"]) {
    const [few, many] = await medians(servers, path);
    console.log(
      `GET /${path}: ${few.toFixed(2)} ms and ${many.toFixed(2)} ms, a ratio of ${(many / few).toFixed(2)}`,
    );
    if (many / few > MOST_RATIO) process.exitCode = 1;
  }
} finally {
  for (const cleanup of cleanups) await cleanup();
}

// The programs that the load benchmarks run, all on loopback.
import { execFile } from "node:child_process";
import { openSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs, promisify } from "node:util";
import { installDebian } from "../../scripts/setup/debian.mjs";
import { stop, target, which } from "../../scripts/shell.mjs";
import { folderOf, launch, modelEnv } from "../../tests/support/server.mjs";

export const { values: options, positionals: parts } = parseArgs({
  allowPositionals: true,
  options: { "no-build": { type: "boolean" }, binary: { type: "string" } },
});
export const [ROUNDS, SECONDS, CONNECTIONS] = [3, 4, 64];
const ORIGIN = "https://shop.example.org";
export const HEADERS = { "content-type": "application/json", origin: ORIGIN, "x-forwarded-for": "192.0.2.1" };

/** What is to be stopped at the end, the latest first. @type {(() => unknown)[]} */
export const cleanups = [];
export const scope = { after: (/** @type {() => unknown} */ cleanup) => cleanups.unshift(cleanup) };

process.env.PATH += ":/usr/sbin";

/** The path of a program, which is installed if it is missing. @param {string} name */
export function program(name) {
  if (!which(name)) installDebian(name);
  return which(name) ?? stop(`The benchmark needs ${name}.`);
}

/** @param {number[]} numbers */
export const median = (numbers) => [...numbers].sort((a, b) => a - b)[numbers.length >> 1] ?? 0;

/**
 * Every guard is on, with its limit raised, and the log is at its default level.
 * @param {{ id: string }} flow
 * @param {{ llm?: { url: string }, store?: string }} using
 */
export async function startAskback(flow, { llm, store = "sqlite:askback.db" }) {
  const cwd = folderOf(scope, { "flows/flow.json": flow });
  const flags = `--flows flows --listen 127.0.0.1:0 --allow-origin ${ORIGIN} --trust-proxy 127.0.0.1
    --tasks-per-minute 100000000 --turns-per-minute 100000000 --runs-per-minute 100000000
    --max-model-calls 1000 --client-model-calls 1000
    --tokens-per-day 1000000000000 --client-bytes-per-day 1000000000000`;
  const stdio = ["ignore", "pipe", openSync(join(cwd, "log"), "w")];
  const binary = options.binary ?? join(target, "production/askback");
  const args = ["serve", "--store", store, ...flags.split(/\s+/)];
  const running = launch(resolve(binary), args, { cwd, env: modelEnv(llm), stdio });
  const stop = () => running.stop("SIGTERM");
  scope.after(stop);
  const log = () => readFileSync(join(cwd, "log"), "utf8");
  return { base: `${await running.address()}/v1/flows/${flow.id}`, pid: running.child.pid, log, stop };
}

/**
 * Runs wrk with a Lua script, and gives the requests a second.
 * @type {(url: string, lua: string, ...more: string[]) => Promise<number>}
 */
export async function load(url, lua, ...more) {
  const script = join(folderOf(scope, { lua: `wrk.method = "POST"\n${lua}` }), "lua");
  const headers = Object.entries(HEADERS).flatMap(([name, value]) => ["-H", `${name}: ${value}`]);
  const flags = ["-t1", `-c${CONNECTIONS}`, `-d${SECONDS}s`, "-s", script, ...more];
  const { stdout } = await promisify(execFile)(program("wrk"), [...flags, ...headers, url]);
  if (/Non-2xx|Socket errors/.test(stdout)) throw new Error(`some requests failed:\n${stdout}`);
  return Number(stdout.match(/Requests\/sec: +([\d.]+)/)?.[1]);
}

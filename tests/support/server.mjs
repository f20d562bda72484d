// The real binary, as a command and as a server.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { binary } from "../../scripts/shell.mjs";

export const BINARY = binary;
export const API_KEY = "test-api-key-5f1c9a7e3b";
export const MODEL_KEY = "test-model-key-8d2e6b4a0c";

/** Waits until `probe` gives something, and returns that. */
export async function until(probe) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(10)) {
    const found = await probe();
    if (found) return found;
  }
  assert.fail(`never true: ${probe}`);
}

/** A port that was free a moment ago, for a program that cannot choose its own. */
export async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** A temporary folder with these files; a value that is no text or buffer is written as JSON. */
export function folderOf(t, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "askback-"));
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(join(folder, name, ".."), { recursive: true });
    const isRaw = typeof content === "string" || Buffer.isBuffer(content);
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content));
  }
  return folder;
}

/** The environment that points the binary at a mock model. */
export const modelEnv = (llm) =>
  llm ? { ASKBACK_LLM_URL: `${llm.url}/v1`, ASKBACK_LLM_MODEL: "small", ASKBACK_LLM_KEY: MODEL_KEY } : {};

/** Starts a program with only this environment, and collects what it writes. */
export function launch(program, args, options = {}) {
  const child = spawn(program, args, { env: {}, ...options });
  const running = {
    child,
    stdout: "",
    stderr: "",
    ended: once(child, "close").then(([code]) => code),
    stop(signal = "SIGKILL") {
      child.kill(signal);
      return running.ended;
    },
    address: () =>
      until(() => {
        assert.equal(child.exitCode, null, running.stderr);
        return running.stdout.match(/listening on (\S+)\n/)?.[1];
      }),
  };
  for (const stream of ["stdout", "stderr"]) {
    child[stream]?.setEncoding("utf8").on("data", (text) => {
      running[stream] += text;
    });
  }
  return running;
}

/** Runs a command to its end. */
export async function askback(args, { input = "", ...options } = {}) {
  const running = launch(BINARY, args, { timeout: 60_000, ...options });
  running.child.stdin.on("error", () => {}).end(input);
  return { code: await running.ended, stdout: running.stdout, stderr: running.stderr };
}

/**
 * Starts `askback serve`, or another `command` with its arguments. `start` starts it again on the same store, with
 * the same flows or others.
 */
export async function serve(t, flows, { llm, flags = [], env = {}, store, command = [BINARY] } = {}) {
  let running;
  t.after(() => running?.stop());
  const server = {
    store: store ?? `sqlite:${folderOf(t)}/store.db`,
    async start(served = flows) {
      const folder = folderOf(t, Object.fromEntries(served.map((flow) => [`${flow.id}.json`, flow])));
      const args = ["serve", "--flows", folder, "--listen", "127.0.0.1:0", "--store", server.store, ...flags];
      running = launch(command[0], [...command.slice(1), ...args], {
        env: { ASKBACK_API_KEY: API_KEY, ...modelEnv(llm), ...env },
      });
      server.url = await running.address();
    },
    stop: (signal) => running.stop(signal),
    signal: (signal) => running.child.kill(signal),
    crash: (served) => running.stop().then(() => server.start(served)),
    pid: () => running.child.pid,
    stdout: () => running.stdout,
    log: () => running.stderr,

    /** A request as a browser makes it: a GET, or a POST of `body`. */
    async visit(path, body, { key, headers, ...options } = {}) {
      const response = await fetch(server.url + path, {
        method: body === undefined ? "GET" : "POST",
        body: typeof body === "object" ? JSON.stringify(body) : body,
        headers: { "content-type": "application/json", ...(key && { "idempotency-key": key }), ...headers },
        ...options,
      });
      const text = await response.text();
      const json = response.headers.get("content-type") === "application/json" ? JSON.parse(text) : undefined;
      return { status: response.status, headers: response.headers, text, json };
    },
    /** A request with the bearer key. */
    call: (path, body, options = {}) =>
      server.visit(path, body, {
        ...options,
        headers: { authorization: `Bearer ${API_KEY}`, ...options.headers },
      }),

    // The rest are about the first flow.
    base: `/v1/flows/${flows[0]?.id}`,
    execute(message, { key, signal, ...more } = {}) {
      const body = { session_id: "s", payload: { user_message: message }, ...more };
      return server.call(`${server.base}/execute`, body, { key, signal });
    },
    async say(message, more) {
      const { status, text, json } = await server.execute(message, more);
      assert.equal(status, 200, text);
      return json;
    },
    chat: (body, options) => server.visit(`${server.base}/chat`, body, options),
    session: async (id = "s") => (await server.call(`${server.base}/sessions/${id}`)).json,
    /** Sends an `extract` task for the step "q". */
    async task(more, options) {
      const flowVersion = (await server.visit(server.base)).json.version;
      const task = { kind: "extract", step: "q", flowVersion, reply: "People call me Sam", ...more };
      return server.visit(`${server.base}/tasks`, task, options);
    },
  };
  await server.start();
  return server;
}

/** Asserts a refusal's status, code and whether it may be retried. */
export function assertRefused({ status, json, text }, expectedStatus, code, retryable = false) {
  assert.deepEqual(
    [status, json?.error?.code, json?.error?.retryable],
    [expectedStatus, code, retryable],
    text,
  );
  assert.equal(json.error.retryAfterMs > 0, retryable);
}

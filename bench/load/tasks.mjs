// /tasks against a mock model, beside nginx proxying the same mock.
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { root } from "../../scripts/shell.mjs";
import { mock, says } from "../../tests/support/mocks.mjs";
import { folderOf, freePort, launch, until } from "../../tests/support/server.mjs";
import { CONNECTIONS, HEADERS, load, median, program, ROUNDS, scope, startAskback } from "./setup.mjs";

const [WAITING_TASKS, WAIT_MS] = [1000, 2000];
const [LEAST_RATIO, MOST_MEGABYTES] = [0.25, 200];
const FIELDS = [
  { name: "name", label: "name" },
  { name: "guests", label: "guests", type: "integer", min: 1, max: 12 },
  { name: "area", label: "area", enum: ["terrace", "dining room", "bar"] },
];
const FLOW = {
  id: "table",
  steps: [{ id: "q", type: "questioner", question: "Your booking?", fields: FIELDS }],
};
const REPLY = says({
  quotes: { name: "Sam", guests: "4" },
  values: { name: "Sam", guests: 4 },
  intent: "answer",
});

/** @type {(workers: number, http: (port: number) => string) => Promise<string>} */
async function startNginx(workers, http) {
  const port = await freePort();
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  const config = `daemon off; pid pid; worker_processes ${workers}; events { worker_connections 4096; }
    http { ${paths.join(" ")} keepalive_requests 100000000; ${http(port)} }`;
  const running = launch(program("nginx"), [
    "-p",
    folderOf(scope, { conf: config }),
    "-c",
    "conf",
    "-e",
    "stderr",
  ]);
  scope.after(() => running.stop("SIGTERM"));
  const url = `http://127.0.0.1:${port}`;
  await until(() => fetch(url).catch(() => false));
  return url;
}

/** @param {{ url: string }} llm */
async function serveTasks(llm) {
  const { base, pid } = await startAskback(FLOW, { llm });
  const { version } = await (await fetch(base)).json();
  const body = JSON.stringify({
    kind: "extract",
    step: "q",
    flowVersion: version,
    now: "2026-03-08 09:00:00",
    reply: "We will be 4, and you can put it under Sam",
    history: [{ role: "assistant", text: "Your booking?" }],
    asked: FIELDS.map(({ name }) => name),
  });
  const url = `${base}/tasks`;
  const send = async () =>
    (await (await fetch(url, { method: "POST", headers: HEADERS, body })).json()).values?.name === "Sam";
  return { url, body, send, pid };
}

/** A model that reads each request and answers at once. */
async function nodeModel() {
  const running = launch(process.execPath, [join(root, "bench/load/model.mjs"), JSON.stringify(REPLY.body)]);
  scope.after(() => running.stop());
  return running.address();
}

/** A fixed reply from nginx. It costs next to nothing, so it shows the two proxies' own work most starkly. */
function fixedModel() {
  const answer = JSON.stringify(REPLY.body).replaceAll("\\", "\\\\");
  return startNginx(
    1,
    (port) =>
      `access_log off; server { listen 127.0.0.1:${port}; default_type application/json; return 200 '${answer}'; }`,
  );
}

/** The median ratio of askback's rate to nginx's. @type {(name: string, model: string) => Promise<number>} */
async function throughput(name, model) {
  console.log(`\n${name}:`);
  const proxy = await startNginx(
    cpus().length,
    (port) => `access_log log;
    upstream model { server ${new URL(model).host}; keepalive ${CONNECTIONS}; keepalive_requests 100000000; }
    server { listen 127.0.0.1:${port} reuseport;
      location / { proxy_pass http://model; proxy_http_version 1.1; proxy_set_header Connection ""; } }`,
  );
  const askback = await serveTasks({ url: model });
  if (!(await askback.send())) throw new Error("a task did not get its result");
  const lua = `wrk.body = [==[${askback.body}]==]`;
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const [theirs, ours] = [await load(proxy, lua), await load(askback.url, lua)];
    rounds.push(ours / theirs);
    console.log(
      `nginx ${theirs.toFixed(0)} requests/s, askback ${ours.toFixed(0)} tasks/s: ${(ours / theirs).toFixed(2)}`,
    );
  }
  const ratio = median(rounds);
  console.log(`median ratio: ${ratio.toFixed(2)}`);
  return ratio;
}

async function memory() {
  let [waiting, most] = [0, 0];
  const llm = await mock(scope, async () => {
    most = Math.max(most, ++waiting);
    // The wait starts once all have come, so that they are all in flight together however slow this client is.
    await until(() => most === WAITING_TASKS);
    await new Promise((waited) => setTimeout(waited, WAIT_MS));
    waiting--;
    return REPLY;
  });
  const askback = await serveTasks(llm);
  const done = (await Promise.all(Array.from({ length: WAITING_TASKS }, askback.send))).filter(
    Boolean,
  ).length;
  const megabytes =
    (Number(readFileSync(`/proc/${askback.pid}/status`, "utf8").match(/VmHWM:\s+(\d+)/)?.[1]) * 1024) / 1e6;
  console.log(
    `\n${done} of ${WAITING_TASKS} tasks done, ${most} at once, each waiting ${WAIT_MS} ms on the model`,
  );
  console.log(`peak resident memory: ${megabytes.toFixed(0)} MB (target: under ${MOST_MEGABYTES})`);
  return done === WAITING_TASKS && megabytes < MOST_MEGABYTES;
}

/** Whether the targets are met. */
export async function tasks() {
  await throughput("A mock model in Node", await nodeModel());
  const ratio = await throughput("A fixed reply from nginx", await fixedModel());
  console.log(`target: at least ${LEAST_RATIO}`);
  return (await memory()) && ratio >= LEAST_RATIO;
}

// /chat on both stores: turns a second, and how long a turn waits while idle runs are swept.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { startPostgres } from "../../tests/server/support/postgres.mjs";
import { psql } from "../../tests/server/support/stored.mjs";
import { folderOf } from "../../tests/support/server.mjs";
import { HEADERS, load, median, program, ROUNDS, scope, startAskback } from "./setup.mjs";

const [IDLE_RUNS, MOST_DELAY_MS, SWEEP_DEADLINE_MS] = [50_000, 100, 180_000];
const FIELDS = ["adults", "children", "rooms", "nights"].map((name) => ({
  name,
  label: name,
  type: "integer",
}));
/** An opening and four replies, none of which needs a model. */
const FLOW = { id: "stay", public: true, steps: [{ id: "q", type: "questioner", fields: FIELDS }] };

/** Each request opens a conversation or answers a waiting one, with a key and a cursor as the widget sends them. */
const conversations = () => `
  local waiting, count = {}, 0
  function request()
    count = count + 1
    wrk.headers["idempotency-key"] = "${randomUUID()}-" .. count
    return wrk.format(nil, nil, nil, table.remove(waiting) or '{"cursor":""}')
  end
  function response(status, _, body)
    if status ~= 200 or body:find('"state":"done"', 1, true) then return end
    table.insert(waiting, "{" .. body:match('"token":"%x+"') .. "," .. body:match('"cursor":"[^"]+"') .. ',"message":"2"}')
  end`;

/** An empty store of each kind, both of which wait for the disk at each commit. */
async function stores() {
  const postgres = (await startPostgres({ scope, durable: true })).store();
  const file = `${folderOf(scope)}/store.db`;
  return [
    {
      name: "SQLite",
      store: `sqlite:${file}`,
      sql: (/** @type {string} */ text) => execFileSync(program("sqlite3"), [file, text]),
    },
    { name: "PostgreSQL", store: postgres, sql: (/** @type {string} */ text) => psql(postgres, text) },
  ];
}

/** Has one whole conversation, and gives the milliseconds of each turn. @param {string} base */
async function converse(base) {
  const times = [];
  let answer;
  for (let turn = 0; turn <= FIELDS.length; turn++) {
    const began = performance.now();
    /** @type {string} */
    const body = JSON.stringify(answer ? { token: answer.token, message: "2" } : {});
    const headers = { ...HEADERS, "idempotency-key": randomUUID() };
    answer = await (await fetch(`${base}/chat`, { method: "POST", headers, body })).json();
    times.push(performance.now() - began);
  }
  if (answer.turn?.output?.nights !== 2)
    throw new Error(`a conversation went wrong: ${JSON.stringify(answer)}`);
  return times;
}

export async function chat() {
  console.log("\n/chat, in conversations of five turns:");
  for (const { name, store } of await stores()) {
    const askback = await startAskback(FLOW, { store });
    await converse(askback.base);
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++)
      rounds.push(await load(`${askback.base}/chat`, conversations(), "--timeout", "10s"));
    console.log(
      `${name}: ${median(rounds).toFixed(0)} turns/s, the median of ${rounds.map(Math.round).join(", ")}`,
    );
    await askback.stop();
  }
  return true;
}

/** Copies the store's one run with its replies, under ids that are scattered as real ones are, and long idle. */
function copies() {
  const numbers = `WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${IDLE_RUNS})`;
  const id = "CAST(n * 7919 % 100003 AS TEXT) || session_id";
  return `${numbers} INSERT INTO askback_runs (flow_id, session_id, token_digest, opening_digest, state, record, stamp, leased_until, active_at)
      SELECT flow_id, ${id}, ${id} || 't', ${id} || 'o', state, record, stamp, 0, n FROM askback_runs, numbers;
    ${numbers} INSERT INTO askback_replies (flow_id, session_id, key_digest, request_digest, outcome, sent_at)
      SELECT flow_id, ${id}, key_digest, request_digest, outcome, n FROM numbers CROSS JOIN askback_replies;
    ANALYZE`;
}

/** Whether the target is met. */
export async function sweep() {
  console.log(
    `\nOne visitor's turns while ${IDLE_RUNS} idle runs are erased (target: none delayed by over ${MOST_DELAY_MS} ms):`,
  );
  let isMet = true;
  for (const { name, store, sql } of await stores()) {
    const first = await startAskback(FLOW, { store });
    await converse(first.base);
    await first.stop();
    sql(copies());

    const askback = await startAskback(FLOW, { store });
    const began = performance.now();
    const during = [];
    while (!askback.log().includes(`"runs":${IDLE_RUNS}`)) {
      if (performance.now() - began > SWEEP_DEADLINE_MS) throw new Error(`${name}: the sweep did not end`);
      during.push(...(await converse(askback.base)));
    }
    const seconds = (performance.now() - began) / 1000;
    const after = [];
    while (after.length < 200) after.push(...(await converse(askback.base)));
    await askback.stop();

    const [slowest, usual] = [Math.max(...during), median(after)];
    console.log(
      `${name}: swept in ${seconds.toFixed(0)} s; the slowest of ${during.length} turns took ${slowest.toFixed(0)} ms, ` +
        `and a turn usually takes ${usual.toFixed(1)} ms`,
    );
    isMet &&= slowest - usual <= MOST_DELAY_MS;
  }
  return isMet;
}

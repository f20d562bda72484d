// Whether a long conversation costs more for each answer than a short one. usage: npm run bench:lists
//
// Each figure is the least of three rounds. It fails if one is over three times that of a flow a tenth as long.
import { setTimeout as pause } from "node:timers/promises";
import { createConversation } from "../../dist/index.js";
import { serve } from "../../tests/support/server.mjs";

const [ROUNDS, MOST_RATIO] = [3, 3];
const PRODUCTS = Array.from({ length: 2000 }, (_, index) => `product ${index}`);

/** @type {(id: string, ...fields: object[]) => object} */
const asking = (id, ...fields) => ({ id, type: "questioner", question: `${id}?`, fields });
const amount = { name: "amount", label: "amount", type: "integer" };

/** @type {(times: number, ...fields: object[]) => object[]} */
const list = (times, ...fields) => [
  { id: "each", type: "repeat", times, outputs: { n: { ref: "q.amount" } }, steps: [asking("q", ...fields)] },
];

/**
 * @typedef {object} Shape
 * @property {number} length The answers of the long flow.
 * @property {(length: number) => object} flow
 * @property {string} first The name of its first answer's step.
 * @property {import("../../dist/index.js").Reply} reply
 */

/** @type {Record<string, Shape>} */
const SHAPES = {
  passes: { length: 1000, flow: (length) => ({ steps: list(length, amount) }), first: "q.1", reply: "4" },
  steps: {
    length: 200,
    flow: (length) => ({ steps: Array.from({ length }, (_, index) => asking(`q${index}`, amount)) }),
    first: "q0",
    reply: "4",
  },
  "passes with 2,000 choices": {
    length: 1000,
    flow: (length) => ({
      inputs: { products: { default: PRODUCTS } },
      steps: list(length, amount, { name: "product", label: "product", enum: { ref: "inputs.products" } }),
    }),
    first: "q.1",
    reply: { values: { amount: 4, product: "product 7" } },
  },
};

/** A run of replies never lets Node look at its sockets, and the server closes an idle one meanwhile. */
const noticeClosedSockets = () => pause(10);

/** @type {(work: () => Promise<unknown>) => Promise<number>} */
async function microseconds(work) {
  const began = performance.now();
  await work();
  return (performance.now() - began) * 1000;
}

/**
 * The costs of one conversation, each divided by its answers.
 * @type {(endpoint: string, flowId: string, shape: Shape, length: number) => Promise<Record<string, number>>}
 */
async function measure(endpoint, flowId, { flow, first, reply }, length) {
  const chat = await createConversation({ flow: { id: flowId, ...flow(length) } });
  await chat.start();
  const replies = await microseconds(async () => {
    for (let answer = 1; answer < length; answer++) await chat.reply(reply);
  });
  const correction = await microseconds(() => chat.reply({ step: first, values: { amount: 5 } }));
  const bytes = chat.snapshot().length;
  chat.dispose();

  await noticeClosedSockets();
  const served = await createConversation({ endpoint, flowId });
  await served.start();
  for (let answer = 1; answer < length; answer++) await served.reply(reply);
  await noticeClosedSockets();
  const result = await microseconds(() => served.reply(reply));
  served.dispose();
  const costs = {
    "reply, µs": replies,
    "correction, µs": correction,
    "result, µs": result,
    "snapshot, B": bytes,
  };
  return Object.fromEntries(Object.entries(costs).map(([name, cost]) => [name, cost / length]));
}

const cases = Object.entries(SHAPES).map(([name, shape], index) => ({
  name,
  shape,
  sizes: [shape.length / 10, shape.length].map((length) => ({ length, id: `flow-${index}-${length}` })),
}));
const flows = cases.flatMap(({ shape, sizes }) =>
  sizes.map(({ id, length }) => ({ id, results: true, ...shape.flow(length) })),
);
/** @type {(() => unknown)[]} */
const cleanups = [];
const flags = ["--results-per-minute", "1000000", "--counts-per-minute", "1000000"];
const server = await serve(
  { after: (/** @type {() => unknown} */ cleanup) => cleanups.push(cleanup) },
  flows,
  { flags },
);
const rows = [];
try {
  for (const { name, shape, sizes } of cases) {
    /** @type {Record<string, number>[][]} */
    const rounds = sizes.map(() => []);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, { id, length }] of sizes.entries()) {
        rounds[index]?.push(await measure(server.url, id, shape, length));
      }
    }
    for (const cost of Object.keys(rounds[0]?.[0] ?? {})) {
      const [short = 0, long = 0] = rounds.map((all) => Math.min(...all.map((costs) => costs[cost] ?? 0)));
      const ratio = Number((long / short).toFixed(2));
      rows.push({
        flow: `${shape.length} ${name}`,
        cost,
        tenth: Math.round(short),
        whole: Math.round(long),
        ratio,
      });
    }
  }
} finally {
  for (const cleanup of cleanups.reverse()) await cleanup();
}
console.table(rows);
process.exitCode = rows.every(({ ratio }) => ratio <= MOST_RATIO) ? 0 : 1;

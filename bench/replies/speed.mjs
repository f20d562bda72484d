// The time of a reply, beside Bot Framework's recognisers and chrono-node.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { timeReply } from "./product.mjs";
import { quantile, timed } from "./timing.mjs";

/** @import { Case } from "./product.mjs" */

/** Untimed passes, so that each engine is measured as compiled and not as interpreted. */
const WARM_UP_REPLIES = 1500;

/** How many times as fast as Bot Framework's recognisers `reply()` must be. */
const LEAST_SPEED_RATIO = 20;

const here = fileURLToPath(new URL(".", import.meta.url));
if (!existsSync(`${here}node_modules`))
  execFileSync("npm", ["ci", "--ignore-scripts"], { cwd: here, stdio: "inherit" });
const { botFramework, chronoNode } = await import("./peers.mjs");

/**
 * Microseconds for each case, by engine. The engines take turns, so that a busy moment slows all alike.
 * @param {Case[]} cases
 * @param {((one: Case) => number | Promise<number>)[]} engines
 * @param {number} warmUp
 */
async function sample(cases, engines, warmUp) {
  /** @type {number[][]} */
  const times = engines.map(() => []);
  for (let done = 0; done < warmUp + cases.length; done++) {
    for (const [index, time] of engines.entries()) {
      const took = await time(cases[done % cases.length]);
      if (done >= warmUp) times[index].push(took);
    }
  }
  return times;
}

/**
 * Measures one suite. If it is too slow, the benchmark goes on, and fails at its end.
 * @param {Case[]} cases
 */
export async function compareSpeed(cases) {
  const timeChrono = (/** @type {Case} */ one) => timed(() => chronoNode(one));
  const [ours, chrono] = await sample(cases, [timeReply, timeChrono], WARM_UP_REPLIES);
  // Its best case, which reply() cannot have: a conversation must be opened before each one.
  const [chronoAlone] = await sample(cases, [timeChrono], WARM_UP_REPLIES);
  // Alone, since its milliseconds would leave the others to start from cold caches.
  const [bot] = await sample(cases, [(one) => timed(() => botFramework(one))], WARM_UP_REPLIES / 10);
  const [median, botMedian, chronoMedian] = [ours, bot, chrono].map((times) => quantile(times, 0.5));
  const isFastEnough = botMedian >= LEAST_SPEED_RATIO * median;
  if (!isFastEnough) process.exitCode = 1;
  return {
    cases: cases.length,
    "reply() µs": Math.round(median),
    "p99 µs": Math.round(quantile(ours, 0.99)),
    "Bot Framework µs": Math.round(botMedian),
    "× faster": +(botMedian / median).toFixed(1),
    [`at least ${LEAST_SPEED_RATIO}×`]: isFastEnough,
    "chrono-node µs": Math.round(chronoMedian),
    "× as fast": +(chronoMedian / median).toFixed(2),
    "chrono-node alone µs": Math.round(quantile(chronoAlone, 0.5)),
  };
}

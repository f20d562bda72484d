// The longest replies, the longest list of choices, and memory over many conversations.
import { memoryBytes, timeReply } from "./product.mjs";
import { quantile } from "./timing.mjs";

/** @import { Case } from "./product.mjs" */

const CONVERSATIONS = 100_000;

/** @type {Case} */
const BOOKING = {
  locale: "en",
  now: "2026-03-11T10:00:00+00:00",
  question: "When, where and for how many?",
  fields: [
    { name: "at", label: "time", type: "datetime" },
    { name: "site", label: "site", enum: ["Oslo", "Porto"] },
    { name: "people", label: "people", type: "integer" },
    { name: "phone", label: "phone", format: "phone", required: false },
  ],
  reply: "Porto, next Friday at 7 pm, for 4 people",
};

/**
 * The median of several runs, in milliseconds.
 * @param {Partial<Case>} change
 */
async function milliseconds(change) {
  const times = [];
  for (let run = 0; run < 31; run++) times.push(await timeReply({ ...BOOKING, ...change }));
  return +(quantile(times, 0.5) / 1000).toFixed(2);
}

async function longReplies() {
  const texts = {
    prose: "on Friday at 7 pm if my two friends can, ",
    digits: "12 ",
    "one word": "a",
    Chinese: "下周三两个人",
  };
  /** @type {Record<string, Record<string, number>>} */
  const rows = {};
  for (const [name, text] of Object.entries(texts)) {
    rows[name] = {};
    for (const length of [1000, 2000, 4000, 8000, 16_000]) {
      const locale = name === "Chinese" ? "zh" : "en";
      rows[name][`${length} characters, ms`] = await milliseconds({ locale, reply: "".padEnd(length, text) });
    }
  }
  return rows;
}

async function manyChoices() {
  const names = Array.from({ length: 5000 }, (_, index) => `North Road depot ${index}`);
  const fields = [{ name: "depot", label: "depot", enum: names }];
  const replies = {
    exact: names[4999],
    "in a sentence": "I'd like north road depot 4999",
    unlisted: "the one by the river",
  };
  /** @type {Record<string, object>} */
  const rows = {};
  for (const [name, reply] of Object.entries(replies)) {
    rows[name] = { "5,000 choices, ms": await milliseconds({ question: "Which depot?", fields, reply }) };
  }
  return rows;
}

async function memoryGrowth() {
  /** @type {Record<string, object>} */
  const rows = {};
  for (let count = 1; count <= CONVERSATIONS; count++) {
    await timeReply({ ...BOOKING, reply: count % 2 ? BOOKING.reply : `perhaps ${count}` });
    if (Number.isInteger(Math.log10(count)) && count >= 100) {
      rows[`${count} conversations`] = { "wasm memory, KiB": memoryBytes() / 1024 };
    }
  }
  return rows;
}

export async function measureLimits() {
  // Memory first: it never shrinks, so a leak could hide in the room that the large cases leave.
  for (const measure of [memoryGrowth, longReplies, manyChoices]) console.table(await measure());
}

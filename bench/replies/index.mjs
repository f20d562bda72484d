// Scores and times the replies of suite files, and measures the limits. docs/performance.md explains each.
// usage: npm run bench -- [--only score|speed|limits] [--show GRADE] [SUITE.jsonl]...   (after `npm run build`)
import { readdirSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { measureLimits } from "./limits.mjs";
import { GRADES, grade, shares } from "./score.mjs";

/** @import { Case } from "./product.mjs" */

const PARTS = ["score", "speed", "limits"];
const SUITES = join(import.meta.dirname, "suites");

/**
 * @param {string} message
 * @returns {never}
 */
function stop(message) {
  console.error(message);
  process.exit(1);
}

/**
 * @param {string} file
 * @returns {Case[]}
 */
function readSuite(file) {
  return readFileSync(file, "utf8")
    .split("\n")
    .flatMap((line, index) => {
      try {
        return line.trim() ? [JSON.parse(line.trim())] : [];
      } catch (error) {
        return stop(`${file}:${index + 1}: ${error}`);
      }
    });
}

/**
 * Prints a table with a row for each suite that has cases.
 * @param {string} title
 * @param {[string, Case[]][]} suites
 * @param {(cases: Case[]) => Promise<object>} measure
 */
async function tabulate(title, suites, measure) {
  console.log(title);
  /** @type {Record<string, object>} */
  const rows = {};
  for (const [name, cases] of suites) if (cases.length > 0) rows[name] = await measure(cases);
  console.table(rows);
}

/**
 * @param {Case[]} cases
 * @param {boolean} hasModel
 */
async function score(cases, hasModel) {
  const grades = [];
  for (const one of cases) {
    const { grade: given, taken } = await grade(one, hasModel);
    if (given === flags.show)
      console.log(JSON.stringify({ id: one.id, reply: one.reply, ...one.expect, taken }));
    grades.push(given);
  }
  return { cases: cases.length, ...shares(grades) };
}

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string" }, show: { type: "string" } },
});
if (flags.only && !PARTS.includes(flags.only)) stop(`--only takes one of: ${PARTS.join(", ")}`);
if (flags.show && !GRADES.includes(flags.show)) stop(`--show takes one of: ${GRADES.join(", ")}`);
const parts = flags.only ? [flags.only] : PARTS;
const files = positionals.length > 0 ? positionals : readdirSync(SUITES).map((name) => join(SUITES, name));
/** @type {[string, Case[]][]} */
const suites = files.map((file) => [basename(file, ".jsonl"), readSuite(file)]);

if (parts.includes("score")) {
  /** @type {typeof suites} */
  const labelled = suites.map(([name, cases]) => [name, cases.filter((one) => one.expect)]);
  await tabulate("With a model that finds nothing, in percent:", labelled, (cases) => score(cases, true));
  await tabulate("With no model, in percent:", labelled, (cases) => score(cases, false));
}
if (parts.includes("speed")) {
  const { compareSpeed } = await import("./speed.mjs");
  const machine = `${cpus()[0]?.model}, ${cpus().length} cores, Node ${process.version}`;
  await tabulate(`Median times on ${machine}:`, suites, compareSpeed);
}
if (parts.includes("limits")) await measureLimits();

// Installs the packed package in a project outside the checkout, as a user would get it.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { promisify } from "node:util";
import { freePort, launch, until } from "../support/server.mjs";
import { open } from "../widget/visit.mjs";

const PROJECTS = join(import.meta.dirname, "projects");
const ANSWER = { question: "Where would you like to sit?", area: "Terrace", guests: 4, name: "okafor" };
/** What `converse` gives, on the lean build and on the full one. */
export const CONVERSED = [ANSWER, ANSWER];
/** What `askForSeats` gives. */
export const ASKED = { action: "accept", content: 4 };

/** No tool reports home, and none takes this checkout for its project from the variables that npm set. */
const ENVIRONMENT = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_config_local_prefix|NODE_TEST_CONTEXT)$/.test(name),
    ),
  ),
  NEXT_TELEMETRY_DISABLED: "1",
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_HIDE_BANNER: "true",
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_update_notifier: "false",
};

const scratch = mkdtempSync(join(tmpdir(), "askback-consumers-"));
after(() => rmSync(scratch, { recursive: true, force: true }));

/** Runs a program to its end, and returns its output. */
export async function run(folder, program, ...args) {
  const options = { cwd: folder, env: ENVIRONMENT, maxBuffer: 2 ** 26 };
  const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

let tarball;
async function pack() {
  const listing = await run(".", "npm", "pack", "--ignore-scripts", "--pack-destination", scratch);
  return join(scratch, listing.trim().split("\n").at(-1));
}

/** A copy of one of the projects, with nothing installed. */
export function project(name) {
  const folder = mkdtempSync(join(scratch, `${name}-`));
  cpSync(join(PROJECTS, name), folder, { recursive: true });
  for (const file of ["conversation.js", "asking.js"]) cpSync(join(PROJECTS, file), join(folder, file));
  return folder;
}

/** A copy with the tarball installed, and any other `packages`. */
export async function install(name, ...packages) {
  const folder = project(name);
  tarball ??= pack();
  await run(folder, "npm", "install", await tarball, ...packages);
  return folder;
}

/** Starts one of a project's tools as a server. `argsFor` is given a free port. Returns its URL once it answers. */
export async function start(t, folder, tool, argsFor) {
  const port = await freePort();
  const options = { cwd: folder, env: ENVIRONMENT, detached: true };
  const running = launch(join(folder, "node_modules/.bin", tool), argsFor(`${port}`), options);
  // Its whole group, since these tools start workers.
  t.after(() => running.child.exitCode === null && process.kill(-running.child.pid, "SIGKILL"));
  const url = `http://127.0.0.1:${port}`;
  await until(() => {
    assert.equal(running.child.exitCode, null, running.stdout + running.stderr);
    return fetch(url).catch(() => false);
  });
  return url;
}

/** Checks what a page got from `converse`, then completes the flow in its widget. */
export async function assertPageWorks(t, url, outputs = ["result"]) {
  const chat = await open(t, url);
  for (const id of outputs) {
    assert.deepEqual(JSON.parse(await chat.page.locator(`#${id}:not(:empty)`).textContent()), CONVERSED, id);
  }
  await chat.pick("Terrace");
  await chat.type("four");
  assert.deepEqual(await chat.output(), { area: "Terrace", guests: 4, STATUS: 0, USER_RESPONSE: "four" });
}

/** Checks what a page got from `askForSeats`. */
export async function assertPageAsks(t, url) {
  const { page } = await open(t, url);
  assert.deepEqual(await (await page.waitForFunction(() => window.asked)).jsonValue(), ASKED);
  // Its other conversations may still be loading, which would fail once the test has closed the site.
  await page.close();
}

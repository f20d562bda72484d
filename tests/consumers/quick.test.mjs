import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { serveSite } from "../widget/site.mjs";
import { snippet } from "../widget/snippets.mjs";
import { open } from "../widget/visit.mjs";
import { assertPageAsks, assertPageWorks, CONVERSED, install, run } from "./consumer.mjs";
import { converse, flow } from "./projects/conversation.js";

const folder = await install("node");
const installed = join(folder, "node_modules/askback");
const node = async (...args) => JSON.parse(await run(folder, process.execPath, ...args));

test("Node, by the package's name", async () => {
  assert.deepEqual(await node("default.js"), CONVERSED);
});

test("Node, by the path of the file that pages load", async () => {
  const { createConversation } = await import(pathToFileURL(join(installed, "dist/index.js")));
  assert.deepEqual(await converse(createConversation), CONVERSED);
});

test("a plain page, and a Web Worker", async (t) => {
  await assertPageWorks(t, (await serveSite(t, { root: await install("page") })).url, ["result", "worker"]);
});

test("esbuild bundles askback/ask with nothing copied by hand", async (t) => {
  const stdin = {
    contents: 'import { askForSeats } from "./asking.js"; window.asked = askForSeats();',
    resolveDir: folder,
  };
  const { outputFiles } = await build({ stdin, bundle: true, format: "esm", write: false });
  const files = {
    "/index.html": '<!doctype html><script type="module" src="app.js"></script>',
    "/app.js": outputFiles[0].text,
  };
  await assertPageAsks(t, (await serveSite(t, { root: "no files", files })).url);
});

test("askback/slim takes a URL, bytes or a module", async (t) => {
  const { url } = await serveSite(t, { root: join(installed, "dist") });
  for (const form of [url, "bytes", "module"])
    assert.deepEqual(await node("slim.js", form, "lean", "full"), CONVERSED);
  assert.deepEqual(await node("slim.js", "bytes", "full"), CONVERSED);
  const refusal = await node("slim.js", "bytes", "lean");
  assert.equal(refusal.code, "wasm_missing");
  assert.match(refusal.message, /setWasm\(\{ full \}\)/);
});

test("importing any entry on a server touches no DOM", async () => {
  const exported = await node("import-all.js");
  assert.deepEqual(exported.askback, ["AskbackError", "answersIn", "createConversation", "matchChoice"]);
  assert.deepEqual(exported["askback/slim"], [...exported.askback, "setWasm"]);
  assert.deepEqual(exported["askback/ask"], ["AskbackError", "ask", "askTool", "flowFor", "verifyAnswer"]);
  assert.deepEqual(exported["askback/widget"], ["AskbackChat"]);
  assert.ok(exported["askback/authoring"].includes("verify"));
});

test("the types compile in a strict project", async () => {
  const tsc = [
    resolve("node_modules/typescript/bin/tsc"),
    "--noEmit",
    "--strict",
    "--target",
    "es2022",
    "typed.ts",
  ];
  assert.equal(await run(folder, process.execPath, ...tsc, "--module", "nodenext"), "");
  assert.equal(await run(folder, process.execPath, ...tsc, "--module", "preserve"), "");
});

test("every file that package.json names is packed", () => {
  const { exports, types, customElements } = JSON.parse(
    readFileSync(join(installed, "package.json"), "utf8"),
  );
  const files = Object.values(exports).flatMap((target) => (target.default ? Object.values(target) : target));
  assert.deepEqual(
    [...files, types, customElements].filter((file) => !existsSync(join(installed, file))),
    [],
  );
});

test("the manual's slim snippet", async () => {
  writeFileSync(join(folder, "manual-slim.js"), snippet("slim"));
  assert.equal(await run(folder, process.execPath, "manual-slim.js"), "Hello\n");
});

test("the manual's snippets carry a result to a backend, which refuses a forged one", async (t) => {
  writeFileSync(join(folder, "backend.js"), snippet("verify"));
  const { checkedBooking } = await import(pathToFileURL(join(folder, "backend.js")));
  const site = await serveSite(t, { root: join(installed, "dist") });
  site.files["/bookings"] = (_, response) => response.end();
  site.files["/index.html"] = `<!doctype html><askback-chat inline></askback-chat><script type="module">
    import "/widget.js"; document.querySelector("askback-chat").flow = ${JSON.stringify(flow)}; ${snippet("post")}</script>`;
  const chat = await open(t, site.url);
  await chat.pick("Terrace");
  const [request] = await Promise.all([chat.page.waitForRequest("**/bookings"), chat.type("four")]);
  assert.deepEqual(await checkedBooking(flow, request.postDataJSON()), { area: "Terrace", guests: 4 });
  await assert.rejects(checkedBooking(flow, { area: "Kitchen", guests: 4 }), /one of the choices/);
});

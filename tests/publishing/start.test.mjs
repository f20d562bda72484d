// `askback start`, the files of --flows, and the pages that the server holds.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { askback, folderOf, until } from "../support/server.mjs";
import { live, start, table } from "./support.mjs";

const post = (url, body) => fetch(url, { method: "POST", body: JSON.stringify(body) });

test("start makes its folder and key once, and its link signs in once", async (t) => {
  const { running, url, cwd, signInLink } = await start(t);
  const keyFile = join(cwd, "askback-data/owner.key");
  const key = readFileSync(keyFile, "utf8").trim();
  assert.deepEqual([readdirSync(cwd), statSync(keyFile).mode & 0o777], [["askback-data"], 0o600]);
  const code = signInLink.split("=")[1];
  assert.equal(
    (await fetch(`${url}/v1/flows`, { headers: { authorization: `Bearer ${code}` } })).status,
    401,
  );
  const { token } = await (await post(`${url}/v1/sign-ins`, { code })).json();
  assert.equal((await post(`${url}/v1/sign-ins`, { code })).status, 401);
  assert.equal((await fetch(url)).url, `${url}/preview/`);
  await running.stop("SIGTERM");
  assert.ok(!(running.stdout + running.stderr).includes(key));
  const stored = readFileSync(join(cwd, "askback-data/askback.db"), "latin1");
  assert.ok(![key, token].some((secret) => stored.includes(secret)));

  const again = await start(t, { cwd });
  for (const bearer of [key, token]) {
    assert.equal(
      (await fetch(`${again.url}/v1/flows`, { headers: { authorization: `Bearer ${bearer}` } })).status,
      200,
    );
  }
});

test("start takes ASKBACK_API_KEY and --public-url", async (t) => {
  const args = ["my data", "--public-url", "https://example.org/forms/"];
  const { url, cwd, signInLink } = await start(t, { args, env: { ASKBACK_API_KEY: "given" } });
  assert.match(signInLink, /^https:\/\/example.org\/forms\/preview\/#/);
  assert.ok(!readdirSync(join(cwd, "my data")).includes("owner.key"));
  const settings = await fetch(`${url}/v1/server`, { headers: { authorization: "Bearer given" } });
  assert.equal((await settings.json()).publicUrl, "https://example.org/forms");
});

test("start refuses a folder that it cannot use, or that --static would give away", async (t) => {
  const cwd = folderOf(t, { file: "", "blank/owner.key": "\n" });
  const elsewhere = `sqlite:${folderOf(t)}/store.db`;
  for (const [args, expected] of [
    [["file"], /cannot make the folder file/],
    [["blank"], /owner.key: it must hold one key/],
    [["data", "--static", ".", "--store", elsewhere], /it holds the owner's key/],
    [["data", "--public-url", "example.org"], /such as https:/],
  ]) {
    const { code, stderr } = await askback(["start", ...args, "--listen", "127.0.0.1:0"], { cwd });
    assert.notEqual(code, 0);
    assert.match(stderr, expected);
  }
});

test("files are read again, and neither a broken one, a copy nor a saved test stops a flow", async (t) => {
  const savedTest = readFileSync("tests/transcript/format-1.json");
  const flows = folderOf(t, { "table.json": table("First?"), "table.test.json": savedTest });
  const { running, url } = await start(t, { args: ["--flows", flows, "--turns-per-minute", "99999"] });
  const write = (name, flow) => writeFileSync(join(flows, name), JSON.stringify(flow));
  const question = async (id) =>
    (await (await fetch(`${url}/v1/flows/${id}/opening`)).json()).turn?.messages[0];
  const { version } = await (await fetch(`${url}/v1/flows/table`)).json();

  write("table.json", table("Second?"));
  write("new.json", table("New?", { id: "new" }));
  await until(async () => (await question("table")) === "Second?" && (await question("new")) === "New?");
  const earlier = await (await fetch(`${url}/v1/flows/table?version=${version}`)).json();
  assert.equal(earlier.flow.steps[0].question, "First?");

  write("table.json", { ...table("Broken?"), steps: 3 });
  write("a copy.json", table("Copy?"));
  rmSync(join(flows, "new.json"));
  await until(
    () =>
      /table.json: steps: must be a list/.test(running.stderr) && /is also the id of/.test(running.stderr),
  );
  await until(async () => (await question("new")) === undefined);
  assert.equal(await question("table"), "Second?");

  write("table.json", table("Mended?"));
  await until(async () => (await question("table")) === "Mended?");
  assert.doesNotMatch(running.stderr, /table.test.json/);
});

test("a file hides the published flow of its id, until it is removed", async (t) => {
  const { server, owner, question } = await live(t);
  await owner.publish(table("Published?"));
  await server.crash([table("From a file?")]);
  assert.equal(await question(), "From a file?");
  await server.crash([]);
  assert.equal(await question(), "Published?");
});

test("the widget goes to any site, and the editor into no frame", async (t) => {
  const { server } = await live(t);
  const headers = { origin: "https://www.example.org", "accept-encoding": "br" };
  const widget = await server.visit("/widget.js", undefined, { headers });
  assert.equal(widget.text, readFileSync("dist/widget.js", "utf8"));
  assert.deepEqual(
    ["access-control-allow-origin", "content-encoding", "cache-control"].map((name) =>
      widget.headers.get(name),
    ),
    ["*", "br", "no-cache"],
  );
  const hash = readFileSync("dist/lean.wasm.hash", "utf8");
  const wasm = await server.visit(`/lean.wasm?v=${hash}`, undefined, { method: "HEAD", headers });
  assert.match(wasm.headers.get("cache-control"), /immutable/);
  assert.equal((await server.visit("/preview")).headers.get("x-frame-options"), "DENY");
  assert.deepEqual((await server.visit("/preview/server.json")).json, { publishing: true });
  for (const path of ["/widget.js", "/preview/", "/results/"]) {
    const known = { "if-none-match": (await server.visit(path)).headers.get("etag") };
    assert.equal((await server.visit(path, undefined, { headers: known })).status, 304, path);
  }
});

test("a file that changes but keeps its size and time, as in an npm upgrade, is sent again", async (t) => {
  const site = folderOf(t);
  const install = (content) => {
    writeFileSync(join(site, "widget.js"), content);
    utimesSync(join(site, "widget.js"), 499162500, 499162500);
  };
  install("// old");
  const { server } = await live(t, { flags: ["--static", site] });
  const old = await server.visit("/widget.js");
  install("// new");
  for (const headers of [
    { "if-none-match": old.headers.get("etag") },
    { "if-modified-since": new Date().toUTCString() },
  ]) {
    assert.equal((await server.visit("/widget.js", undefined, { headers })).text, "// new");
  }
});

// Files from the upload to their erasure, on both stores.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "csv-parse/sync";
import { createConversation } from "../../dist/index.js";
import { asking, listed, mailServer, visit } from "../results/support.mjs";
import { startPostgres } from "../server/support/postgres.mjs";
import { scripted } from "../support/mocks.mjs";
import { API_KEY, askback, assertRefused, folderOf, serve, until } from "../support/server.mjs";
import { bytesOf, download, namesIn, PHOTO, photo, png, pngOfSize, quote, upload } from "./support.mjs";

const postgres = await startPostgres();
const BRIEFLY = ["--unclaimed-file-retention", "3s"];
const erase = (server, path) => server.call(`${server.base}/${path}`, undefined, { method: "DELETE" });

/** A flow that runs on the server, and gives its photo to a tool. */
function withTool(tool, more) {
  const flow = quote(
    undefined,
    {},
    { results: undefined, public: true, tools: [{ name: "save", url: tool.url }], ...more },
  );
  flow.steps.push({ id: "saved", type: "tool", tool: "save", inputs: { picture: { ref: "p.photo" } } });
  return flow;
}

for (const [name, newStore] of Object.entries({ SQLite: () => undefined, PostgreSQL: postgres.store })) {
  async function serveFiles(t, flow, { flags = [], env } = {}) {
    const folder = join(folderOf(t), "files");
    return {
      folder,
      server: await serve(t, [flow], { store: newStore(), env, flags: ["--files", folder, ...flags] }),
    };
  }

  test(`${name}: a file is kept while its result is, and one that nothing claims goes`, async (t) => {
    const { server, folder } = await serveFiles(t, quote(), { flags: BRIEFLY });
    await visit(server, [{ files: [photo("../fuite d'été.png")] }, "Under the sink"]);
    const stray = (await upload(server, png())).json;
    const [result] = await listed(server);
    const { id, ...facts } = result.answers.p.photo;
    assert.deepEqual(facts, { name: "../fuite d'été.png", type: "image/png", size: png().length });
    await until(() => !namesIn(folder).includes(stray.id));
    assert.deepEqual([namesIn(folder), statSync(folder).mode & 0o77], [[id], 0]);
    assert.deepEqual(await bytesOf(download(server, id)), png());

    await erase(server, `results/${result.id}`);
    assert.equal((await download(server, id)).status, 404);
    await until(() => namesIn(folder).length === 0);
  });

  test(`${name}: a visitor who returns after their file has gone is asked for it alone`, async (t) => {
    const { server, folder } = await serveFiles(t, quote(true, {}, { locale: "fr" }), { flags: BRIEFLY });
    const left = await visit(server, [{ files: [photo()] }]);
    await until(() => namesIn(folder).length === 0);
    const back = await visit(server, ["Sous l'évier"], { snapshot: left.snapshot() });
    assert.match(back.last.messages[0], /renvoyer/);
    assert.deepEqual([back.last.step, await listed(server)], ["p", []]);
    assert.equal((await back.reply({ files: [photo()] })).outcome, "completed");
    assert.equal((await listed(server))[0].answers.q.note, "Sous l'évier");
  });

  test(`${name}: a tool gets a link, and the file goes with its run`, async (t) => {
    const tool = await scripted(t, { body: {} });
    const { server, folder } = await serveFiles(t, withTool(tool), { flags: BRIEFLY });
    const chat = await visit(server, [{ files: [photo()] }]);
    // A run's file outlasts one that nothing claims.
    const stray = (await upload(server, png())).json;
    await until(() => !namesIn(folder).includes(stray.id));
    assert.equal((await chat.reply("Under the sink")).outcome, "completed");
    const { url, id } = tool.requests[0].json.picture;
    assert.deepEqual(await bytesOf(fetch(url)), png());
    const [{ session_id }] = (await server.call(`${server.base}/sessions?state=COMPLETED`)).json.sessions;
    await erase(server, `sessions/${session_id}`);
    assert.equal((await download(server, id)).status, 404);
  });

  test(`${name}: the server's total is kept to`, async (t) => {
    const { server, folder } = await serveFiles(t, quote(), { flags: ["--max-file-bytes", "70000"] });
    assert.equal((await upload(server, pngOfSize(40_000))).status, 200);
    assertRefused(await upload(server, pngOfSize(40_000)), 503, "store_unavailable", true);
    assert.deepEqual([(await upload(server, png())).status, namesIn(folder).length], [200, 2]);
  });
}

test("a file that is too large, of the wrong type or one too many gets its reason, and other answers stay", async (t) => {
  const steps = [
    asking("p", [
      { name: "n", label: "n", type: "integer" },
      { ...PHOTO, multiple: true },
    ]),
  ];
  const server = await serve(t, [quote(true, {}, { steps })]);
  const chat = await visit(server, ["4"]);
  for (const [reply, reason] of [
    [{ files: [photo(), photo("big.png", pngOfSize(50_001))] }, /at most 50 kB/],
    [{ files: [photo("page.png", "<html><p>a page</p></html>")] }, /kind of file/],
    [{ files: [photo("empty.png", "")] }, /kind of file/],
    [{ files: Array(11).fill(photo()) }, /at most 10 files/],
  ]) {
    const { messages, values } = await chat.reply(reply);
    assert.match(messages.join(" "), reason);
    assert.deepEqual(values, { n: 4 });
  }
  const { output } = await chat.reply({ files: [photo("a.png"), photo("b.png", pngOfSize(50_000))] });
  assert.deepEqual(
    output.photo.map(({ name }) => name),
    ["a.png", "b.png"],
  );
});

test("an upload is refused by its size, its content, its field and its client's share", async (t) => {
  const server = await serve(t, [quote()], { flags: ["--client-file-bytes-per-day", "500000"] });
  assertRefused(await upload(server, pngOfSize(50_001)), 413, "too_large");
  assertRefused(await upload(server, new Blob([pngOfSize(50_001)]).stream()), 413, "too_large");
  assertRefused(await upload(server, '<svg onload="alert(1)"/>', { name: "a.svg" }), 415, "unsupported_type");
  assertRefused(await server.visit(`${server.base}/files?step=q&field=note`, "text"), 400, "invalid_request");
  let reply;
  do reply = await upload(server, png());
  while (reply.status === 200);
  assertRefused(reply, 429, "rate_limited", true);
});

test("only a key or a link reads a file, and nothing but a picture is shown", async (t) => {
  const server = await serve(t, [quote(true, { accept: undefined })]);
  const page = (await upload(server, "<html><script>alert(1)</script>", { name: 'a"\r\nb/é.html' })).json;
  assert.deepEqual([page.name, page.type], ['a"b/é.html', "text/html"]);
  const { headers } = await download(server, page.id);
  assert.deepEqual(
    ["content-type", "content-disposition", "x-content-type-options", "content-security-policy"].map((name) =>
      headers.get(name),
    ),
    [
      "application/octet-stream",
      "attachment; filename*=UTF-8''a%22b_%C3%A9.html",
      "nosniff",
      "default-src 'none'; sandbox",
    ],
  );
  for (const key of ["", "wrong"]) assert.equal((await download(server, page.id, key)).status, 401);
  const picture = await download(server, (await upload(server, png())).json.id);
  assert.equal(picture.headers.get("content-type"), "image/png");
});

test("the webhook, the mail and the CSV get links under --public-url, which open that file alone", async (t) => {
  const [hook, inbox] = [await scripted(t, { body: {} }), await mailServer(t)];
  const flow = quote({ webhook: { url: hook.url }, email: { to: "desk@example.org" } }, { multiple: true });
  const server = await serve(t, [flow], {
    env: inbox.env,
    flags: ["--public-url", "https://forms.example.org/chat"],
  });
  await visit(server, [{ files: [photo("a.png"), photo("=b.png")] }, "Under the sink"]);
  await until(() => hook.requests.length && inbox.mails.length);
  const [first, second] = hook.requests[0].json.data.answers.p.photo;
  const lines = `a.png ${first.url}\n=b.png ${second.url}`;
  assert.ok(inbox.mails[0].text.includes(`a.png ${first.url}`), inbox.mails[0].text);
  assert.ok(parse((await server.call(`${server.base}/results?format=csv`)).text)[1].includes(lines));

  await server.crash();
  const local = first.url.replace("https://forms.example.org/chat", server.url);
  assert.deepEqual(await bytesOf(fetch(local)), png());
  for (const changed of [local.replace(first.id, second.id), `${local}0`])
    assert.equal((await fetch(changed)).status, 401);
});

test("a value that misdescribes its file is asked for again, in the page and on the server", async (t) => {
  const tool = await scripted(t, { body: {} });
  for (const flow of [quote(), withTool(tool)]) {
    const server = await serve(t, [flow]);
    const forged = { ...(await upload(server, png())).json, name: "other.png" };
    const chat = await visit(server, [{ values: { photo: forged } }]);
    const turn = chat.last.step === "p" ? chat.last : await chat.reply("Under the sink");
    assert.match(`${turn.step} ${turn.messages[0]}`, /^p .*send it again/);
  }
  assert.deepEqual(tool.requests, []);
});

test("a flow that is closed to browsers takes files only with the key", async (t) => {
  const server = await serve(t, [withTool(await scripted(t, { body: {} }), { public: false })]);
  assertRefused(await upload(server, png()), 401, "unauthorized");
  const { json } = await upload(server, png(), { headers: { authorization: `Bearer ${API_KEY}` } });
  await server.say(undefined, { values: { photo: json } });
  assert.equal((await server.say("Under the sink")).status, "completed");
});

test("a flow with nowhere to put a file is refused, and so is a folder that anyone could read", async (t) => {
  await assert.rejects(createConversation({ flow: quote(false) }), {
    code: "invalid_flow",
    path: "steps[0].fields[0].type",
  });
  const cwd = folderOf(t, { "flows/desk.json": quote(), "site/index.html": "Hello" });
  for (const [flags, cause] of [
    [["--store", postgres.store()], /file field.*--files/],
    [["--static", "site", "--files", "site/files"], /holds visitors' files/],
    [["--files", "ftp://127.0.0.1/files"], /--files must be/],
  ]) {
    const { code, stderr } = await askback(
      ["serve", "--flows", "flows", "--listen", "127.0.0.1:0", ...flags],
      { cwd },
    );
    assert.deepEqual([code, cause.test(stderr)], [1, true], stderr);
  }
});

// The release's tarballs, installed outside the checkout and run with nothing on PATH but Node.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { quick, root } from "../../scripts/shell.mjs";
import { run } from "../consumers/consumer.mjs";
import { openPreview } from "../preview/page.mjs";
import { start } from "../publishing/support.mjs";
import { folderOf, launch } from "../support/server.mjs";
import { serveSite } from "../widget/site.mjs";
import { open, PHONE } from "../widget/visit.mjs";

const scratch = folderOf({ after }, { "project/package.json": {} });
const [release, project, onlyNode] = ["release", "project", "path"].map((name) => join(scratch, name));
// The profile that `npm run build` has just used, so that nothing is compiled again.
const profile = quick ? "dev" : "release";
await run(
  root,
  process.execPath,
  "scripts/release.mjs",
  "--profile",
  profile,
  "--out",
  release,
  "server",
  "package",
);
const tarballs = readdirSync(release).filter((name) => name.endsWith(".tgz"));
await run(project, "npm", "install", "--offline", ...tarballs.map((name) => join(release, name)));
mkdirSync(onlyNode);
symlinkSync(process.execPath, join(onlyNode, "node"));
const installed = { command: join(project, "node_modules/.bin/askback"), env: { PATH: onlyNode } };

test("the tarballs give the command and the library", async () => {
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  assert.equal(await run(project, "npx", "--no", "--", "askback", "--version"), `askback ${version}\n`);
  writeFileSync(
    join(project, "hello.mjs"),
    `import { createConversation } from "askback";
    const chat = await createConversation({ flow: { id: "a", steps: [{ id: "b", type: "end", text: "Hello" }] } });
    console.log((await chat.start()).messages[0]);`,
  );
  assert.equal(await run(project, process.execPath, "hello.mjs"), "Hello\n");
  assert.equal(await launch(installed.command, ["check", "missing.json"], installed).ended, 1);
});

test("without its platform's package, the command says what to install", async (t) => {
  const copy = folderOf(t);
  cpSync(join(project, "node_modules/askback/bin"), copy, { recursive: true });
  const running = launch(process.execPath, [join(copy, "askback.mjs")]);
  assert.equal(await running.ended, 1);
  assert.match(
    running.stderr,
    new RegExp(`@askback/${process.platform}-${process.arch}, which is not installed`),
  );
});

test("the binary alone holds the pages, compressed", async (t) => {
  const { url, running } = await start(t, { command: join(release, "askback") });
  // Only the embedded files have a gzip copy, whose length is known before it is sent.
  for (const [path, file] of [
    ["/widget.js", "dist/widget.js"],
    ["/preview/main.js", "site/preview/main.js"],
  ]) {
    for (const encoding of ["br", "gzip"]) {
      const response = await fetch(url + path, { headers: { "accept-encoding": encoding } });
      assert.deepEqual(
        [response.headers.get("content-encoding"), response.headers.has("content-length")],
        [encoding, true],
      );
      assert.equal(await response.text(), readFileSync(join(root, file), "utf8"));
    }
  }
  assert.equal(await running.stop("SIGTERM"), 0);
});

test("from an empty folder, through the editor's forms, to a link, a site and their results", async (t) => {
  const { signInLink, running } = await start(t, installed);
  const site = await serveSite(t, { root: folderOf(t) });
  const { page, click, choose, control, fill, dialog, stands } = await openPreview(t, { url: signInLink });
  await click("Add a questioner");
  await fill("Question", "How many of you?");
  await click("Add a field");
  await fill("Label", "guests");
  await control("Type").selectOption("Integer");
  await click("Publish");
  await fill("Name of the chat", "Book a table", dialog);
  await click("Publish", dialog);
  const link = await control("Link for visitors", dialog).inputValue();
  await fill("Your site’s address", site.url, dialog);
  await click("Get the code", dialog);
  await choose("In the page", dialog);
  const snippet = await control("Paste this into your page’s HTML", dialog).inputValue();
  site.files["/index.html"] = `<!doctype html><title>Restaurant</title>${snippet}`;

  async function answer(url, device, question, reply) {
    const chat = await open(t, url, device);
    await chat.page.locator('[part~="assistant"]', { hasText: question }).waitFor();
    await chat.type(reply);
    await chat.page.locator('[part~="ending"]').waitFor();
  }
  await answer(link, PHONE, "How many of you?", "we are 17");
  await answer(site.url, {}, "How many of you?", "twenty-three");
  const [results] = await Promise.all([
    page.context().waitForEvent("page"),
    dialog.getByRole("link", { name: "See the results" }).click(),
  ]);
  for (const name of ["17", "23"]) await results.getByRole("cell", { name, exact: true }).waitFor();

  await click("Close", dialog);
  await fill("Question", "A table for how many?");
  await click("Publish");
  await stands("Live");
  await answer(site.url, {}, "A table for how many?", "2");
  assert.equal(await running.stop("SIGTERM"), 0);
});

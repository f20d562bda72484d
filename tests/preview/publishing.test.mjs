// The editor as the server serves it: signing in, publishing, and what a live flow is shared by.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: ${NAME} is how a flow names a variable.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import jsQR from "jsqr";
import { says, scripted } from "../support/mocks.mjs";
import { API_KEY, BINARY, folderOf, launch, serve, until } from "../support/server.mjs";
import { openPreview, order } from "./page.mjs";

const asking = (question, flow) => order({ question }, { name: "Tea", results: true, ...flow });
const put = (server, flow) => server.call(`/v1/flows/${flow.id}`, flow, { method: "PUT" });
const live = async (server) => JSON.parse((await server.call("/v1/flows/order/source")).text);

async function signedIn(t, server, key = API_KEY, options = {}) {
  const preview = await openPreview(t, { url: `${server.url}/preview/`, ...options });
  await preview.click("Sign in");
  await preview.fill("Key", key, preview.dialog);
  await preview.click("Sign in", preview.dialog);
  await preview.dialog.waitFor({ state: "detached" });
  return preview;
}

/** A server that holds the flow, and its owner with that flow open. */
async function editing(t, flow, options) {
  const server = await serve(t, [order({}, { id: "filed" })], options);
  await put(server, flow);
  const preview = await signedIn(t, server);
  await preview.click("Tea", preview.editor);
  await preview.stands("Live");
  return { server, ...preview };
}

/** A site on another origin than the server's, whose one page holds `site.html`. */
async function siteOf(t) {
  const host = createServer((_, response) =>
    response.setHeader("content-type", "text/html").end(`<!doctype html><title>Shop</title>${site.html}`),
  );
  await once(host.listen(0, "127.0.0.1"), "listening");
  t.after(() => host.close().closeAllConnections());
  const site = { url: `http://127.0.0.1:${host.address().port}`, html: "" };
  return site;
}

async function start(t, args, cwd) {
  const running = launch(BINARY, [...args, "--listen", "127.0.0.1:0"], { cwd });
  t.after(() => running.stop());
  return until(() => running.stdout.match(/http\S+#sign-in=\S+/)?.[0]);
}

async function scanned(image) {
  const pixels = await image.evaluate(async (image) => {
    await image.decode();
    const canvas = new OffscreenCanvas(264, 264).getContext("2d");
    canvas.drawImage(image, 0, 0, 264, 264);
    return btoa(
      Array.from(canvas.getImageData(0, 0, 264, 264).data, (byte) => String.fromCharCode(byte)).join(""),
    );
  });
  return jsQR(Uint8ClampedArray.from(Buffer.from(pixels, "base64")), 264, 264)?.data;
}

test("from an empty folder, the forms alone lead to a link, a chat on another site and its result", async (t) => {
  const [url, site] = await Promise.all([start(t, ["start", "data"], folderOf(t)), siteOf(t)]);
  const { page, click, choose, control, fill, dialog, sees, stands } = await openPreview(t, { url });
  assert.equal(page.url(), url.split("#")[0]);
  await click("Add a questioner");
  await fill("Question", "How many of you?");
  await click("Add a field");
  await fill("Label", "guests");
  await control("Type").selectOption("Integer");
  await stands("Not published");
  await click("Publish");
  await fill("Name of the chat", "Book a table", dialog);
  await click("Publish", dialog);

  await sees("“Book a table” is live.", dialog);
  const link = await control("Link for visitors", dialog).inputValue();
  assert.equal(link, new URL("/f/book-a-table", url).href);
  assert.equal(await scanned(dialog.getByRole("img", { name: "QR code" })), link);
  for (const notice of ["on this computer only", "no mail set up", "no model set up"])
    await sees(notice, dialog);

  await fill("Your site’s address", `${site.url}/contact`, dialog);
  await click("Get the code", dialog);
  await choose("In the page", dialog);
  site.html = await control("Paste this into your page’s HTML", dialog).inputValue();
  const visitor = await page.context().newPage();
  await visitor.goto(site.url);
  await sees("How many of you?", visitor);
  await visitor.locator("askback-chat [part~=input]").fill("we are 17");
  const posted = visitor.waitForResponse(
    (response) =>
      response.url().endsWith("/results") &&
      response.status() < 300 &&
      response.request().method() === "POST",
  );
  await visitor.keyboard.press("Enter");
  await posted;

  const [results] = await Promise.all([
    page.context().waitForEvent("page"),
    dialog.getByRole("link", { name: "See the results" }).click(),
  ]);
  await results.getByRole("cell", { name: "17", exact: true }).waitFor();

  await click("Close", dialog);
  await fill("Question", "A table for how many?");
  await stands("Unpublished changes");
  await click("Publish");
  await sees("is live.", dialog);
  await visitor.goto(link);
  await sees("A table for how many?", visitor);
});

test("on a static host, Share's command and snippet give a chat on the author's site", async (t) => {
  const site = await siteOf(t);
  const { page, click, choose, control, fill, unfold, dialog, sees } = await openPreview(t, {
    flow: order(),
  });
  await click("Share");
  await unfold("Or serve the file from a folder", dialog);
  await fill("Your site’s address", site.url, dialog);
  const [, ...args] = (await control("Command", dialog).inputValue()).split(" ");
  const url = await start(t, args, folderOf(t, { "flows/order.json": order() }));
  await fill("Server address", new URL(url).origin, dialog);
  await choose("In the page", dialog);
  site.html = await control("Paste this into your page’s HTML", dialog).inputValue();
  await page.goto(site.url);
  await sees("What would you like?");
});

test("a flow that the core or the server refuses is not published, and its place is shown", async (t) => {
  const { server, click, control, fill, select, dialog, sees } = await editing(t, asking("Tea?"));
  await fill("Most replies", "0");
  await click("Publish");
  await sees("visitors still get the live version", dialog);
  await click(/maxRounds/, dialog);
  await fill("Most replies", "");
  await select("Flow settings");
  await control("Send it to a webhook").check();
  await fill("Signing secret", "${WEBHOOK_SECRET}");
  await click("Publish");
  await sees("WEBHOOK_SECRET", dialog);
  assert.deepEqual(await live(server), asking("Tea?"));
});

test("allowing a site publishes no other change", async (t) => {
  const { server, click, fill, flow, dialog, sees, stands } = await editing(t, asking("Tea?"));
  await fill("Question", "Not ready");
  await click("Share");
  await fill("Your site’s address", "my shop", dialog);
  await click("Get the code", dialog);
  await sees("such as www.example.org", dialog);
  await fill("Your site’s address", "example.org", dialog);
  await click("Get the code", dialog);
  await click("Remove https://example.org", dialog);
  await dialog.getByText("https://example.org").waitFor({ state: "detached" });
  await click("Close", dialog);
  const origins = ["https://www.example.org"];
  assert.deepEqual(
    [await live(server), await flow()],
    [asking("Tea?", { origins }), asking("Not ready", { origins })],
  );
  await fill("Question", "Tea?");
  await stands("Live");
});

test("a conflict keeps both sides, whichever way it is settled", async (t) => {
  const { server, click, fill, flow, dialog, sees, stands } = await editing(t, asking("Tea?"));
  const clash = async (mine, theirs) => {
    await fill("Question", mine);
    await put(server, theirs);
    await click("Publish");
    await sees(mine, dialog.getByRole("region", { name: "Your changes" }));
  };
  await clash("Some tea?", asking("Tea?", { description: "Theirs" }));
  await click("Publish both", dialog);
  await sees("is live.", dialog);
  await click("Close", dialog);
  const merged = asking("Some tea?", { description: "Theirs" });
  assert.deepEqual([await live(server), await flow()], [merged, merged]);

  await clash("Green tea?", asking("Black tea?"));
  await sees("cannot be combined", dialog);
  await click("Take theirs", dialog);
  await stands("Live");
  assert.deepEqual(await flow(), asking("Black tea?"));

  await clash("White tea?", asking("Red tea?"));
  await click("Publish only mine", dialog);
  await sees("is live.", dialog);
  await click("Close", dialog);
  await click("Live");
  await dialog.getByRole("button", { name: "Compare with the live one" }).first().click();
  await sees("Red tea?", dialog);
  await click("Close", dialog);
  await click(/\(Flows\)$/);
  await click("Tea (2)");
  assert.equal((await flow()).steps[0].question, "Green tea?");
});

test("a browser with no changes takes a newer version, goes back to an earlier one, and takes the flow offline", async (t) => {
  const { server, page, click, flow, editor, dialog, sees, stands } = await editing(t, asking("Tea?"));
  const origins = ["https://example.org"];
  await put(server, asking("Coffee?", { origins }));
  await page.reload();
  await sees("Coffee?", editor);
  await click("Live");
  await click("Compare with the live one", dialog);
  await click("Go back to this version", dialog);
  await sees("That version is live again.");
  assert.deepEqual([await live(server), await flow()], Array(2).fill(asking("Tea?", { origins })));

  await click("Live");
  page.once("dialog", (question) => question.accept());
  await click("Take offline…", dialog);
  await stands("Not published");
  assert.equal((await server.visit("/f/order")).status, 404);
});

test("a new flow replaces none on the server unasked", async (t) => {
  const { server, open, click, control, fill, dialog, sees } = await editing(t, asking("Tea?"));
  await open(asking("Coffee?"));
  await click("Publish");
  assert.equal(await control("End of the link", dialog).inputValue(), "order-2");
  await fill("End of the link", "filed", dialog);
  await sees("A flow file on the server has this link", dialog);
  await fill("End of the link", "order", dialog);
  assert.deepEqual(await live(server), asking("Tea?"));
  await click("Replace it", dialog);
  await sees("is live.", dialog);
  assert.deepEqual(await live(server), asking("Coffee?"));
});

test("a client's key opens its flow, changes its texts and nothing else, and can be revoked", async (t) => {
  const results = { webhook: { url: "https://hooks.example.org/tea" } };
  const { server, ...owner } = await editing(t, asking("Tea?", { results }));
  await owner.click("Share");
  await owner.unfold("Keys for a client", owner.dialog);
  await owner.fill("Whom it is for", "The tea shop", owner.dialog);
  await owner.click("Make a key", owner.dialog);

  const client = await signedIn(t, server, await owner.control("The new key", owner.dialog).inputValue());
  await client.stands("Live");
  assert.doesNotMatch(await client.saved("Export"), /hooks\.example/);
  await client.fill("Question", "A cup of tea?");
  await client.click("Publish");
  await client.sees("is live.", client.dialog);
  await client.click("Close", client.dialog);
  await client.select("Flow settings");
  await client.fill("Webhook URL", "https://other.example.org/");
  await client.click("Publish");
  await client.sees("Your key may not make this change", client.dialog);
  await client.click("Close", client.dialog);
  assert.deepEqual(await live(server), asking("A cup of tea?", { results }));

  owner.page.once("dialog", (question) => question.accept());
  await owner.click("Revoke…", owner.dialog);
  await owner.control("The new key", owner.dialog).waitFor({ state: "detached" });
  await client.click("Publish");
  await client.control("Key", client.dialog).waitFor();
});

test("Publish asks for the key and goes on, and signing out leaves only unpublished work", async (t) => {
  const server = await serve(t, [order({}, { id: "filed" })]);
  const { page, open, click, fill, dialog, sees } = await openPreview(t, {
    url: `${server.url}/preview/#sign-in=used`,
  });
  await sees("already used");
  await click("Close", dialog);
  await open(order({}, { id: "draft" }));
  await open(asking("Tea?"));
  await click("Publish");
  await fill("Key", "not the key", dialog);
  await click("Sign in", dialog);
  await sees("does not know this key", dialog);
  await fill("Key", ` ${API_KEY} `, dialog);
  await click("Sign in", dialog);
  await click("Publish", dialog);
  await sees("is live.", dialog);
  await click("Close", dialog);
  const stored = () => page.evaluate(() => JSON.stringify({ ...localStorage, ...sessionStorage }));
  assert.ok(!(await stored()).includes(API_KEY));

  await click("Account");
  await click("Sign out");
  await page.getByRole("button", { name: "Sign in" }).waitFor();
  assert.match(await stored(), /draft/);
  assert.doesNotMatch(await stored(), /Tea\?|askback:sign-in/);
});

test("the owner's sign-in lends the server's model, and an untrusted proxy is named", async (t) => {
  const llm = await scripted(t, says({ values: { drink: "oolong" } }));
  const flow = order({ mode: "speed", constraints: "tea only" }, { name: "Tea" });
  const { server, page, choose, click, reply, turn, sees } = await editing(t, flow, { llm });
  await choose("Server");
  await click("Start again", page.locator(".banner"));
  await reply(1, "oolong, I think");
  await sees("Relayed to the model", turn(2));

  await server.visit("/v1/flows/order", undefined, { headers: { "x-forwarded-for": "203.0.113.9" } });
  await page.reload();
  await sees("--trust-proxy 127.0.0.1");
});

test("axe finds nothing in the header, the link's dialog or the versions, which fit a phone", async (t) => {
  const { page, click, fill, sees, dialog, violations } = await editing(
    t,
    asking("Tea?", { origins: ["https://example.org"] }),
  );
  await page.setViewportSize({ width: 360, height: 740 });
  await fill("Question", "Coffee?");
  for (const [button, text] of [
    ["Share", "It works on"],
    ["Unpublished changes", "by the owner"],
  ]) {
    await click(button);
    await sees(text, dialog);
    assert.deepEqual(await violations(), []);
    await click("Close", dialog);
  }
  assert.deepEqual(await violations(), []);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

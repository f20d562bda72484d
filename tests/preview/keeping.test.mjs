import assert from "node:assert/strict";
import { test } from "node:test";
import { openPreview, order } from "./page.mjs";

test("work survives a reload, with the conditions it was tried under", async (t) => {
  const { page, fill, unfold, trial, flow, turn, sees } = await openPreview(t, { flow: order() });
  await fill("Most replies", "9");
  await unfold("Inputs and clock", trial);
  await fill("Opening message", "large", trial);
  await page.reload();
  assert.deepEqual(await flow(), order({ maxRounds: 9 }));
  await sees("large", turn(1));
});

test("two tabs see each other's edits", async (t) => {
  const { page, fill, sees } = await openPreview(t, { flow: order() });
  const other = await page.context().newPage();
  await other.goto(page.url());
  await sees("What would you like?", other);
  await fill("Question", "Thirsty?");
  await sees("Thirsty?", other);
});

test("blocked storage is said, and the page still works", async (t) => {
  const prepare = () => {
    for (const area of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, area, {
        get() {
          throw new DOMException("blocked", "SecurityError");
        },
      });
    }
  };
  const { sees, hears } = await openPreview(t, { prepare, flow: order() });
  await sees("storage is full or blocked");
  await hears("What would you like?");
});

test("a shared link opens beside the visitor's own flow, runs no script and loads only the page", async (t) => {
  const markup = `<img src="x" onerror="document.title='ran'">`;
  const shared = order({ name: markup, question: `你好 ${markup}` }, { name: markup });
  const link = await (await openPreview(t, { flow: shared })).link();

  const { page, hears, flow, click, requests } = await openPreview(t, { flow: order({ maxRounds: 5 }) });
  await page.goto("about:blank");
  await page.goto(link);
  await hears(`你好 ${markup}`);
  assert.deepEqual(await flow(), shared);
  assert.equal(await page.locator("img[onerror]").count(), 0);
  assert.equal(page.url(), link.split("#")[0]);
  assert.deepEqual(
    requests.filter((url) => !url.startsWith(page.url())),
    [],
  );

  await click(/\(Flows\)$/);
  await click("order");
  assert.deepEqual(await flow(), order({ maxRounds: 5 }));
});

test("a link that is cut short says so, and changes nothing", async (t) => {
  const { page, link, sees, flow } = await openPreview(t, { flow: order() });
  await page.goto((await link()).slice(0, -20));
  await sees("cut short or damaged");
  assert.deepEqual(await flow(), order());
});

test("sharing gives the embed snippet and the schema, and warns of a written-out key", async (t) => {
  const tools = [
    { name: "pay", url: "https://api.example.org/pay", headers: { Authorization: "Bearer abc" } },
  ];
  const { page, click, control, dialog, sees } = await openPreview(t, { flow: order({}, { tools }) });
  await click("Share");
  assert.match(
    await control("Embed in a page", dialog).inputValue(),
    /widget\.js"><\/script>\n<askback-chat endpoint="[^"]+" flow-id="order">/,
  );
  await sees("header written out", dialog);
  const schema = await page.request.get(await dialog.getByRole("link").evaluate(({ href }) => href));
  assert.ok("steps" in (await schema.json()).properties);
});

test("a flow is deleted only after a yes", async (t) => {
  const { page, click, flow } = await openPreview(t, { flow: order() });
  for (const [answer, left] of [
    ["dismiss", "order"],
    ["accept", "my-flow"],
  ]) {
    page.once("dialog", (question) => question[answer]());
    await click(/\(Flows\)$/);
    await click("Delete this flow…");
    assert.equal((await flow()).id, left);
  }
});

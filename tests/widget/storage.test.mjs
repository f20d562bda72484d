// What the browser's storage holds, and which widget finds it there.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { scripted } from "../support/mocks.mjs";
import { AREA, asking, GUESTS, TABLE } from "./flows.mjs";
import { served } from "./served.mjs";
import { visit } from "./visit.mjs";

const SHOP = { ...TABLE, inputs: { product: { default: "" } } };
const IBAN = "GB82WEST12345698765432";
const REFUND = asking([AREA, { name: "iban", label: "IBAN", format: "iban", sensitive: true }, GUESTS]);

const dump = ({ page }, area) => page.evaluate((name) => JSON.stringify(window[name]), area);

async function goToProduct(chat, product) {
  chat.redeploy({ properties: { inputs: { product } } });
  await chat.reload();
}

test("each product's page has a conversation of its own, and reset() forgets them all", async (t) => {
  const chat = await visit(t, { flow: SHOP, properties: { inputs: { product: "sofa" } } });
  await chat.pick("Bar");
  await chat.asked("Guests");
  await goToProduct(chat, "lamp");
  assert.deepEqual(await chat.said(), []);
  await chat.pick("Inside");
  await chat.asked("Guests");
  for (const product of ["rug", "desk", "sofa"]) await goToProduct(chat, product);
  assert.deepEqual(await chat.said(), ["Bar"]);
  assert.equal(await chat.page.evaluate(() => sessionStorage.length), 2);

  await chat.part("restart").click();
  await chat.page.getByRole("alert").getByRole("button", { name: "Start again" }).click();
  await goToProduct(chat, "lamp");
  assert.deepEqual(await chat.said(), ["Inside"]);
  await goToProduct(chat, "sofa");
  await chat.host.evaluate((host) => host.reset());
  await goToProduct(chat, "lamp");
  assert.deepEqual(await chat.said(), []);
});

test("two widgets of one flow, with no id, keep their own conversations", async (t) => {
  const script = `document.querySelectorAll("askback-chat")[1].flow = chat.flow;`;
  const chat = await visit(t, { flow: TABLE, after: "<askback-chat inline></askback-chat>", script });
  for (const [index, name] of ["Bar", "Terrace"].entries()) {
    await chat.host.nth(index).getByRole("button", { name }).click();
    await chat.host.nth(index).getByText("Guests").first().waitFor();
  }
  await chat.page.reload();
  await chat.page.waitForFunction(() => window.events.length === 2);
  assert.deepEqual(await chat.said(), ["Bar", "Terrace"]);
});

test("a conversation with inputs that version 0.1.0 stored goes on, on its own page only", async (t) => {
  const kept = readFileSync("tests/widget/storage-1-inputs.json", "utf8");
  const script = `if (!sessionStorage.length) Object.assign(sessionStorage, ${kept});`;
  const properties = { inputs: { product: "lamp" } };
  const chat = await visit(t, { flow: SHOP, script, properties, lateScript: true });
  await chat.asked("First question");
  assert.deepEqual(await chat.said(), []);
  await goToProduct(chat, "sofa");
  await chat.type("3");
  assert.equal((await chat.output()).area, "Bar");
});

for (const persist of ["session", "local"]) {
  test(`with persist="${persist}", a sensitive value outlasts a reload, but not the end`, async (t) => {
    const chat = await visit(t, { flow: REFUND, attributes: `inline persist="${persist}"` });
    await chat.pick("Bar");
    await chat.page.locator("[type=password]").waitFor();
    await chat.type(IBAN);
    await chat.asked("Guests");
    await chat.part("input").fill(`is ${IBAN} right?`);
    assert.doesNotMatch(await dump(chat, "localStorage"), /WEST/);
    await chat.reload();
    await chat.type("3");
    assert.equal((await chat.output()).iban, IBAN);
    for (const area of ["localStorage", "sessionStorage"])
      assert.doesNotMatch(await dump(chat, area), /WEST/);
  });
}

test("a flow on the server keeps a draft out of localStorage before its sensitive step too", async (t) => {
  const [payment] = asking([{ name: "iban", label: "IBAN", format: "iban" }], { id: "payment" }).steps;
  const flow = {
    ...TABLE,
    public: true,
    tools: [{ name: "refund", url: (await scripted(t, { body: {} })).url }],
    steps: [...TABLE.steps, payment, { id: "refund", type: "tool", tool: "refund" }],
  };
  const { chat } = await served(t, flow, undefined, { attributes: 'inline persist="local"' });
  await chat.pick("Bar");
  await chat.asked("Guests");
  await chat.part("input").fill(`2, and please refund ${IBAN}`);
  assert.match(await dump(chat, "sessionStorage"), /WEST/);
  assert.doesNotMatch(await dump(chat, "localStorage"), /WEST/);
});

test("another tab goes on from localStorage, and asks for the sensitive value again", async (t) => {
  const chat = await visit(t, { flow: REFUND, attributes: 'inline persist="local"' });
  await chat.pick("Bar");
  await chat.page.locator("[type=password]").waitFor();
  await chat.type(IBAN);
  await chat.asked("Guests");
  const other = await chat.inNewTab();
  await other.page.locator("[type=password]").waitFor();
  await other.type(IBAN);
  await other.type("3");
  const { area, iban, guests } = await other.output();
  assert.deepEqual([area, iban, guests], ["Bar", IBAN, 3]);
});

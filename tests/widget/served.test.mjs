// The widget on one origin, and the real server with a mock model on another.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ASK_CITY, ASK_DAY, helpdesk } from "../server/support/flows.mjs";
import { calls, fails, says, scripted } from "../support/mocks.mjs";
import { AREA, asking, GUESTS, MENU, NOTE } from "./flows.mjs";
import { served, underToken } from "./served.mjs";

const FORM = asking([AREA, NOTE, GUESTS], { mode: "speed" });
const NOTED = says({ values: { note: "birthday" } });

test("free text goes through the proxy to the model, and the rest is settled in the browser", async (t) => {
  const { chat, llm, posts } = await served(t, FORM, [NOTED]);
  await chat.type("the second one");
  await chat.asked("Note");
  await chat.type("it is for a birthday");
  await chat.asked("Guests");
  await chat.type("six");
  assert.deepEqual(await chat.output(), {
    area: "Terrace",
    note: "birthday",
    guests: 6,
    STATUS: 0,
    USER_RESPONSE: "six",
  });
  assert.deepEqual(
    posts.map((request) => request.postDataJSON().reply),
    ["it is for a birthday"],
  );
  assert.equal(llm.requests.length, 1);
  assert.match(llm.requests[0].text, /it is for a birthday/);
  assert.deepEqual(await chat.events("violation"), []);
});

test("a lost connection is mended by a retry", async (t) => {
  const { chat } = await served(t, FORM, [NOTED]);
  await chat.pick("Bar");
  await chat.asked("Note");
  await chat.page.context().setOffline(true);
  await chat.type("a birthday");
  assert.equal((await chat.error()).code, "unavailable");
  await chat.page.context().setOffline(false);
  await chat.part("retry").click();
  await chat.asked("Guests");
  assert.deepEqual(await chat.said(), ["Bar", "a birthday"]);
});

test("a limit says how long to wait, and what the browser can settle goes on", async (t) => {
  const { chat } = await served(t, FORM, [NOTED], { flags: ["--tasks-per-minute", "1"] });
  await chat.type("a birthday");
  await chat.asked("Area");
  await chat.type("whichever is warmer");
  await chat.error();
  assert.match(await chat.part("error").innerText(), /try again in \d+ s/);
  assert.equal(await chat.part("input").inputValue(), "whichever is warmer");
  await chat.pick("Bar");
  await chat.asked("Guests");
});

test("a site that is not allowed shows its fallback", async (t) => {
  const { chat } = await served(t, FORM, [NOTED], { allowed: false });
  assert.equal((await chat.error()).code, "origin_not_allowed");
  assert.match(await chat.part("error").innerText(), /not enabled for this site/);
  assert.ok(await chat.page.getByText("Call us").isVisible());
});

test("when the server's flow is edited, the visitor finishes the earlier one, through a reload too", async (t) => {
  const { chat, redeploy } = await served(t, FORM, [NOTED]);
  await chat.pick("Bar");
  await chat.asked("Note");
  await redeploy([asking([MENU])]);
  await chat.reload();
  await chat.type("a birthday");
  await chat.asked("Guests");
  await chat.type("4");
  const { area, note, guests } = await chat.output();
  assert.deepEqual([area, note, guests], ["Bar", "birthday", 4]);
});

test("once that version is closed, every step's answers carry over, even to a flow that now runs on the server", async (t) => {
  const tool = await scripted(t, { body: {} });
  const first = { id: "first", type: "questioner", fields: [MENU] };
  const flow = { ...FORM, steps: [first, ...FORM.steps] };
  const { chat, redeploy } = await served(t, flow, [NOTED], { flags: ["--version-grace", "1ms"] });
  await chat.pick("Dinner");
  await chat.pick("Bar");
  await chat.asked("Note");
  const inputs = { menu: { ref: "first.menu" }, area: { ref: "ask.area" } };
  const steps = [...flow.steps, { id: "saved", type: "tool", tool: "save", inputs }];
  await redeploy([{ ...flow, public: true, tools: [{ name: "save", url: tool.url }], steps }]);
  await chat.type("a birthday");
  assert.equal((await chat.error()).code, "flow_changed");
  await chat.part("retry").click();
  await chat.asked("First question");
  await chat.part("send").click();
  await chat.asked("Guests");
  await chat.type("4");
  await chat.output();
  assert.deepEqual(tool.requests[0].json, { menu: "Dinner", area: "Bar" });
});

test("when the server's flow changes, the visitor goes on with their values and their text", async (t) => {
  const { chat, redeploy } = await served(t, FORM, [NOTED], { flags: ["--version-grace", "1ms"] });
  await chat.pick("Bar");
  await chat.asked("Note");
  await redeploy([asking([AREA, NOTE, MENU], { mode: "speed", question: "New question?" })]);
  await chat.type("a birthday");
  assert.equal((await chat.error()).code, "flow_changed");
  await chat.part("retry").click();
  await chat.asked("New question");
  await chat.part("send").click();
  await chat.pick("Lunch");
  const { area, note, menu } = await chat.output();
  assert.deepEqual([area, note, menu], ["Bar", "birthday", "Lunch"]);
});

test("an agent asks, refuses an unlisted answer with no request, survives a reload and answers in Markdown", async (t) => {
  const { chat, posts } = await served(t, helpdesk(), [
    calls(ASK_CITY),
    says("See **Oslo** at [the map](https://example.org)."),
  ]);
  await chat.type("Hello");
  await chat.asked("Which city?");
  const before = posts.length;
  await chat.type("Rome");
  await chat.asked("Oslo, Bergen");
  assert.equal(posts.length, before);
  assert.equal(await chat.part("input").inputValue(), "");
  await chat.reload();
  await chat.pick("Oslo");
  await chat.part("ending").waitFor();
  assert.deepEqual(await chat.said(), ["Hello", "Rome", "Oslo"]);
  assert.equal(await chat.part("assistant").locator("strong").innerText(), "Oslo");
  assert.equal(
    await chat.page.getByRole("link", { name: "the map" }).getAttribute("href"),
    "https://example.org",
  );
});

test("a run that the server has forgotten can be continued in a new one", async (t) => {
  const { chat } = await served(t, helpdesk(), [calls(ASK_DAY), says("Booked.")]);
  await chat.type("Hello");
  await chat.asked("Which day?");
  const forget = (route) =>
    route.continue({ postData: { ...route.request().postDataJSON(), token: "0".repeat(32) } });
  await chat.page.route("**/chat", forget, { times: 1 });
  await chat.type("Monday");
  assert.equal((await chat.error()).code, "unknown_run");
  await chat.part("retry").click();
  await chat.part("assistant").nth(2).waitFor();
  await chat.part("send").click();
  await chat.asked("Booked.");
  assert.deepEqual(await chat.said(), ["Hello", "Monday"]);
});

test("an answer that another tab has overtaken stays in the box", async (t) => {
  const prepare = underToken();
  const { chat } = await served(t, helpdesk(), [calls(ASK_DAY)], { prepare });
  await chat.asked("How can I help");
  const other = await chat.inNewTab();
  await other.type("A refund");
  await other.asked("Which day?");
  await chat.type("An exchange");
  await chat.asked("Which day?");
  assert.deepEqual(await chat.said(), ["A refund"]);
  assert.equal(await chat.part("input").inputValue(), "An exchange");
});

test("a held answer appears once it is approved", async (t) => {
  const prepare = underToken();
  const { chat, server } = await served(
    t,
    helpdesk(undefined, { publish: "approval" }),
    [says("Refund agreed.")],
    { prepare },
  );
  await chat.type("Hello");
  await chat.asked("being reviewed");
  assert.equal(await chat.part("input").isEditable(), false);
  assert.equal(await chat.part("restart").isVisible(), false);
  assert.equal(
    (await server.call(`${server.base}/sessions/${prepare.session.session_id}/approval`, { approved: true }))
      .status,
    200,
  );
  await chat.asked("Refund agreed.");
  await chat.part("ending").waitFor();
});

test("a run that fails apologises, and reports an error instead of a result", async (t) => {
  const { chat } = await served(t, helpdesk(), [fails(400)]);
  await chat.type("Hello");
  assert.equal((await chat.error()).code, "model_failed");
  await chat.asked("Sorry");
  assert.deepEqual(await chat.events("done"), []);
});

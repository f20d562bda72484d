// Turns that take time on the server: streams, tools, failures, reloads and held answers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ASK_CITY, helpdesk, LOOKUP } from "../server/support/flows.mjs";
import { STOP, streams, words } from "../server/support/streams.mjs";
import { calls, fails, gated, says, scripted } from "../support/mocks.mjs";
import { until } from "../support/server.mjs";
import { served, underToken } from "./served.mjs";
import { assertAccessible } from "./visit.mjs";

const LISTEN = `window.heard = [];
  new MutationObserver((changes) => {
    for (const { target, addedNodes } of changes) {
      if (target.ariaLive === "polite") heard.push(...[...addedNodes].map((node) => node.textContent));
    }
  }).observe(chat.shadowRoot, { childList: true, subtree: true });`;

/** A server holds back a model's first answer until it is whole, so this one has had that answer already. */
async function streaming(t, flow, stream, options) {
  const opened = await served(t, flow, [says("Hello."), stream], {
    ...options,
    prepare: (server) => server.say("Hello").then(() => ({})),
  });
  opened.llm.requests.length = 0;
  return opened;
}

test("a streamed answer is painted as it comes, and announced once when it is whole", async (t) => {
  const rest = gated();
  const stream = streams(words("Your **room**"), rest, words(" is ready."), STOP);
  const { chat } = await streaming(t, helpdesk(undefined, { conversation: true }), stream, {
    script: LISTEN,
  });
  await chat.type("Hello");
  const bubble = await chat
    .part("assistant")
    .filter({ has: chat.page.locator("strong") })
    .elementHandle();
  assert.equal(await bubble.innerText(), "Your room");
  rest.open();
  await chat.part("typing").waitFor({ state: "hidden" });
  assert.equal(await bubble.innerText(), "Your room is ready.");
  assert.deepEqual(await chat.page.evaluate(() => window.heard), [
    "How can I help you?",
    "Your room is ready.",
  ]);
  assert.ok(await chat.part("input").isEditable());
});

test("a reload in the middle of a stream ends with the whole answer, once, and an empty box", async (t) => {
  const rest = gated();
  const { chat, llm } = await streaming(
    t,
    helpdesk(),
    streams(words("Your room"), rest, words(" is ready."), STOP),
  );
  await chat.type("Hello");
  await chat.asked("Your room");
  await Promise.all([chat.page.waitForRequest("**/chat"), chat.page.reload()]);
  assert.deepEqual([await chat.said(), await chat.part("input").inputValue()], [["Hello"], ""]);
  rest.open();
  await chat.output();
  assert.deepEqual((await chat.part("message").allInnerTexts()).slice(1), ["Hello", "Your room is ready."]);
  assert.deepEqual([await chat.part("input").inputValue(), llm.requests.length], ["", 1]);
});

test("a tool at work is shown, starting again warns of it, and a failure after it can be retried", async (t) => {
  const found = gated({ body: {} });
  const tool = await scripted(t, found);
  let isDown = true;
  const answer = () => (isDown ? fails(503, {}, { "retry-after": "0" }) : says("Booked."));
  const { chat } = await served(t, helpdesk(tool), [calls(LOOKUP), answer]);
  await chat.type("Book it");
  await chat.part("typing").getByText("Working on it").waitFor();
  await assertAccessible(chat);
  await chat.part("restart").click();
  assert.match(await chat.page.getByRole("alert").innerText(), /still being carried out/);
  await chat.page.getByRole("button", { name: "Cancel" }).click();
  found.open();
  await chat.part("retry").waitFor();
  assert.deepEqual([await chat.part("ending").count(), await chat.part("input").isEditable()], [0, false]);
  await chat.reload();
  isDown = false;
  await chat.part("retry").click();
  await chat.asked("Booked.");
  await chat.output();
  assert.deepEqual([await chat.said(), tool.requests.length], [["Book it"], 1]);
  assert.equal(await chat.part("error").count(), 0);
});

test("an answer that an earlier one has overtaken is told so, and the right choice is ticked", async (t) => {
  const question = ["ask_user", { ...ASK_CITY[1], question: "Which **city**?" }];
  const { chat } = await served(t, helpdesk(), [calls(question), says("Noted.")]);
  await chat.type("Hello");
  await chat.part("assistant").locator("strong").waitFor();
  await chat.page.route("**/chat", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await chat.pick("Oslo");
  await chat.error();
  await chat.pick("Bergen");
  await chat.page.getByRole("alert").getByText("already been taken").waitFor();
  assert.deepEqual(await chat.said(), ["Hello", "Oslo"]);
  const ticked = chat.part("suggestion").filter({ has: chat.page.locator("svg:visible") });
  assert.deepEqual(await ticked.allInnerTexts(), ["Oslo"]);
});

test("a held answer shows no typing, and a closed launcher signals it, also on the next page", async (t) => {
  const prepare = underToken();
  const flow = helpdesk(undefined, { publish: "approval" });
  const { chat, server } = await served(t, flow, [says("Refund agreed.")], { prepare, attributes: "" });
  await chat.part("launcher").click();
  await chat.type("Hello");
  await chat.asked("being reviewed");
  assert.equal(await chat.part("typing").isVisible(), false);
  await chat.reload();
  assert.equal(await chat.part("launcher").getAttribute("aria-label"), "Chat");
  await server.call(`${server.base}/sessions/${prepare.session.session_id}/approval`, { approved: false });
  await chat.page.getByRole("button", { name: "Chat, new message" }).click();
  await chat.part("ending").getByText("Declined").waitFor();
  assert.equal(await chat.part("launcher").getAttribute("aria-label"), "Chat");
});

test("a token whose run was erased offers the site's fallback, until the site sets a new one", async (t) => {
  const prepare = underToken();
  const { chat, server } = await served(t, helpdesk(), [says("Hi.")], { prepare });
  await until(async () => (await chat.events("turn")).length);
  await server.call(`${server.base}/sessions/${prepare.session.session_id}`, undefined, { method: "DELETE" });
  await chat.type("Hello");
  assert.equal((await chat.error()).code, "unknown_run");
  assert.ok(await chat.page.getByText("Call us").isVisible());
  assert.equal(await chat.part("retry").count(), 0);
  await chat.host.evaluate((host, properties) => Object.assign(host, properties), await prepare(server));
  await chat.type("Hello again");
  await chat.asked("Hi.");
});

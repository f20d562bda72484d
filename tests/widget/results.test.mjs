// Results of conversations in the page, through a real browser and the real server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { listed, UNLIMITED } from "../results/support.mjs";
import { seeded } from "../server/support/random.mjs";
import { scripted } from "../support/mocks.mjs";
import { until } from "../support/server.mjs";
import { AREA, asking, DAY, GUESTS } from "./flows.mjs";
import { served } from "./served.mjs";
import { assertAccessible, visit } from "./visit.mjs";

const YES = "Yes, that's correct";
const CHILDREN = { name: "children", label: "Children", type: "integer" };
const kept = (fields, step, results = true) => ({
  ...asking(fields, { maxRounds: undefined, ...step }),
  results,
});

/** Lets the next post to `route` reach the server, and drops its response. */
const loseResponse = ({ page }, route) =>
  page.route(`**/${route}`, (request) => request.fetch().then(() => request.abort()), { times: 1 });

async function change(chat, label, value) {
  const summary = chat.part("summary").last();
  await summary.getByRole("button", { name: `Change ${label}` }).click();
  await summary.getByLabel(label, { exact: true }).fill(`${value}`);
  await summary.getByRole("button", { name: "OK" }).click();
}

async function afterThreeMisses(t) {
  const opened = await served(t, kept([AREA, GUESTS]));
  await opened.chat.pick("Bar");
  for (let miss = 0; miss < 3; miss++) await opened.chat.type("blorp");
  await opened.chat.part("stop").waitFor();
  return opened;
}

test("after three misses the field has a control of its own", async (t) => {
  const { chat } = await afterThreeMisses(t);
  await assertAccessible(chat);
  await chat.page.getByRole("spinbutton", { name: "Guests" }).fill("4");
  await chat.part("submit").click();
  assert.equal((await chat.output()).guests, 4);
});

test("after three misses the visitor can send the answers so far, or stop", async (t) => {
  const { chat, server } = await afterThreeMisses(t);
  await chat.part("finish").click();
  await chat.output();
  await chat.part("ending").getByRole("button").click();
  await chat.pick("Inside");
  for (let miss = 0; miss < 3; miss++) await chat.type("blorp");
  await chat.part("stop").click();
  await chat.part("ending").getByText("Conversation ended").waitFor();
  assert.deepEqual(
    (await listed(server)).map(({ outcome, answers }) => [outcome, answers.ask.area]),
    [["incomplete", "Bar"]],
  );
});

test("a correction after a lost response is a result that replaces the first", async (t) => {
  const { chat, server } = await served(t, kept([GUESTS], { confirm: true }));
  await chat.type("2");
  await loseResponse(chat, "results");
  await chat.pick(YES);
  await chat.error();
  await change(chat, "Guests", 6);
  await chat.part("summary").nth(1).waitFor();
  await chat.pick(YES);
  await chat.output();
  const [newer, older] = await listed(server);
  assert.deepEqual([newer.answers.ask.guests, older.answers.ask.guests, newer.replaces], [6, 2, older.id]);
});

test("a result names the page on which its conversation began, and the visitor's zone", async (t) => {
  const device = { timezoneId: "Asia/Tokyo" };
  const { chat, server } = await served(t, kept([AREA, GUESTS]), undefined, { device });
  await chat.page.evaluate(() => sessionStorage.clear());
  await chat.page.goto(`${chat.site.url}/?utm_source=flyer&token=secret#top`, {
    referer: "http://127.0.0.1:1/a?b",
  });
  await chat.pick("Bar");
  await chat.asked("Guests");
  await chat.page.goto(`${chat.site.url}/index.html`);
  await chat.type("2");
  await chat.output();
  const [{ source, timeZone }] = await listed(server);
  assert.deepEqual(source, {
    page: `${chat.site.url}/`,
    referrer: "http://127.0.0.1:1",
    utm_source: "flyer",
  });
  assert.equal(timeZone, "Asia/Tokyo");
});

test("unfinished answers are kept if the flow asks, and a quit erases them", async (t) => {
  const { chat, server } = await served(t, kept([AREA, GUESTS], { allowExit: true }, { partial: true }));
  const unfinished = () => listed(server, "outcome=unfinished");
  await chat.pick("Bar");
  assert.equal((await until(async () => (await unfinished())[0])).answers.ask.area, "Bar");
  await chat.type("cancel");
  await chat.output();
  await until(async () => (await unfinished()).length === 0);
});

test("a date that only the visitor's slow clock allows is asked for again", async (t) => {
  const { chat, server } = await served(t, kept([{ ...DAY, min: "now" }, GUESTS]));
  const inDays = (days) => new Date(Date.now() + days * 86_400_000);
  const day = (days) => inDays(days).toISOString().slice(0, 10);
  await chat.page.clock.setSystemTime(inDays(-30));
  await chat.reload();
  await chat.type(day(-20));
  await chat.type("2");
  await chat.part("picker").last().fill(day(3));
  await chat.part("submit").last().click();
  await chat.output();
  assert.deepEqual(
    (await listed(server)).map(({ answers }) => answers.ask),
    [{ day: day(3), guests: 2 }],
  );
  assert.deepEqual(await chat.events("error"), []);
});

test("a flow that the page holds cannot keep results, and says so", async (t) => {
  const chat = await visit(t, { flow: kept([AREA]) });
  const { code, message } = await chat.error();
  assert.equal(code, "invalid_flow");
  assert.match(message, /results/);
  assert.equal(await chat.part("input").isEditable(), false);
});

/** The values of the summary that a tab last showed, which is as text once the conversation has moved on. */
async function lastShown(tab) {
  const texts = await tab.part("assistant").allInnerTexts();
  const summary = texts.findLast((text) => /Guests\W+\d/.test(text) && /Children\W+\d/.test(text));
  return { guests: +/Guests\W+(\d+)/.exec(summary)[1], children: +/Children\W+(\d+)/.exec(summary)[1] };
}

/** Waits until a tab has nothing under way, and says whether its conversation is over. */
async function settled(tab) {
  await tab.page.waitForFunction(() => window.events.length);
  await tab.part("typing").waitFor({ state: "hidden" });
  return (await tab.part("ending").count()) > 0;
}

for (const runs of ["browser", "server"]) {
  test(`in the ${runs}: whenever a visitor is thanked, the newest result has the values last shown`, async (t) => {
    const random = seeded(runs === "browser" ? 22 : 23);
    const pick = (items) => items[Math.floor(random() * items.length)];
    const flow = kept([GUESTS, CHILDREN], { confirm: true });
    if (runs === "server") {
      Object.assign(flow, {
        public: true,
        tools: [{ name: "book", url: (await scripted(t, { body: {} })).url }],
      });
      flow.steps.push({ id: "save", type: "tool", tool: "book" });
    }
    const options = { flags: UNLIMITED, attributes: 'inline persist="local"' };
    const { chat, server } = await served(t, flow, undefined, options);
    const other = await chat.inNewTab();
    const tabs = [chat, other];

    // Each request that decides a result may be dropped, lose its response, or reach the server after later ones.
    let fault;
    const late = [];
    await chat.page.context().route(/\/(results|chat)$/, async (route) => {
      const request = route.request();
      const now = fault;
      fault = undefined;
      if (!now) return route.continue();
      if (now === "lost response") await (await route.fetch()).body();
      if (now === "late request") late.push([new URL(request.url()).pathname, request.postData()]);
      return route.abort();
    });

    const thanked = [];
    for (let round = 0; round < 5; round++) {
      await chat.host.evaluate((host) => host.reset());
      await chat.asked("First question");
      await chat.type("2");
      await chat.type("1");
      await chat.part("summary").waitFor();
      await other.reload();
      const steps = [];
      for (let open = [...tabs]; open.length; ) {
        const tab = pick(open);
        const action =
          steps.length > 12 ? "confirm" : pick(["change", "change", "confirm", "confirm", "reload"]);
        fault =
          steps.length > 12 || action === "reload"
            ? undefined
            : pick([undefined, undefined, "dropped", "lost response", "late request"]);
        steps.push(`tab ${tabs.indexOf(tab)}: ${action} ${fault ?? ""}`);
        if (action === "reload") await tab.reload();
        else if (action === "confirm") await tab.type("yes");
        else await tab.type(`${1 + Math.floor(random() * 9)} ${pick(["guests", "children"])}`);
        const isOver = await settled(tab);
        fault = undefined;
        if (!isOver) continue;
        open = open.filter((one) => one !== tab);
        for (const [path, body] of late.splice(0)) await server.visit(path, body);
        const [newest] = await listed(server);
        assert.deepEqual(newest.answers.ask, await lastShown(tab), steps.join("\n"));
        thanked.push(newest);
      }
    }
    assert.equal(thanked.length, 10);
    if (runs === "browser")
      assert.ok(
        thanked.some(({ replaces }) => replaces),
        "no result was replaced",
      );
  });
}

test("a redirect is followed once the result is stored, and not again when the visitor comes back", async (t) => {
  const shop = await scripted(t, { body: {} });
  const flow = kept([AREA]);
  flow.steps.push({ id: "end", type: "end", text: "Thank you.", redirect: `${shop.url}/paid` });
  const { chat, server } = await served(t, flow);
  await loseResponse(chat, "results");
  await chat.pick("Bar");
  await chat.part("retry").click();
  await chat.page.waitForURL(`${shop.url}/paid`);
  assert.equal((await listed(server)).length, 1);
  await chat.page.clock.install();
  await chat.page.goto(chat.site.url);
  await chat.part("ending").waitFor();
  await chat.page.clock.runFor(5000);
  assert.equal(chat.page.url(), `${chat.site.url}/`);
});

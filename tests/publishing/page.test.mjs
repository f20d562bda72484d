// A flow's own page, at /f/ID.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, open, PHONE } from "../widget/visit.mjs";
import { edited, live, table } from "./support.mjs";

/** A flow that shows its input "who" in the first question, and in its last message. */
const greeting = (question, more) =>
  edited(table(question, { inputs: { who: {} }, ...more }), ({ steps }) => {
    steps[0].inputs = { who: { ref: "inputs.who" } };
    steps.push({ id: "bye", type: "end", inputs: steps[0].inputs, text: `Again: ${question}` });
  });

test("a visitor on a phone answers in their language, within the page's policy", async (t) => {
  const { server, owner } = await live(t);
  const name = { en: "Book a table", fr: "Réserver une table" };
  await owner.publish(table({ en: "Where?", fr: "Où ?" }, { name, locales: ["en", "fr"] }));
  const chat = await open(t, "about:blank", { ...PHONE, locale: "fr-CH" });
  const complaints = [];
  chat.page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  await chat.page.goto(`${server.url}/f/table?utm_source=flyer&fbclid=1`);
  assert.equal(await chat.page.title(), name.fr);
  await chat.pick("Lyon");
  const panel = await chat.page.locator('[part~="panel"]').boundingBox();
  assert.deepEqual(panel, { x: 0, y: 0, ...PHONE.viewport });
  await chat.type("quatre");
  await chat.page.locator('[part~="ending"]').waitFor();
  assert.deepEqual(complaints, []);
  await assertAccessible(chat);
  const [result] = (await owner.get("/v1/flows/table/results")).json.results;
  assert.deepEqual([result.locale, result.output.guests], ["fr", 4]);
  assert.deepEqual(result.source, { page: `${server.url}/f/table`, utm_source: "flyer" });
});

test("the language is the most wanted one that the flow has", async (t) => {
  const flow = table({ en: "Where?", fr: "Où ?", zh: "哪里？" }, { locales: ["en", "fr", "zh"] });
  const { server } = await live(t, { files: [flow] });
  for (const [accepted, expected] of Object.entries({
    "de-DE,de;q=0.9,fr;q=0.8,en;q=0.7": "fr",
    "en;q=0.1, zh-Hans-CN": "zh",
    "fr;q=0, de": "en",
    ";;q=x,,": "en",
  })) {
    const { text } = await server.visit("/f/table", undefined, { headers: { "accept-language": accepted } });
    assert.ok(
      text.includes(`<html lang="${expected}">`) &&
        text.includes(`<p dir="auto">${flow.steps[0].question[expected]}</p>`),
    );
  }
});

test("a name and a query's value stay text, in the page and its card", async (t) => {
  const markup = `"><b>&amp;</script><!--`;
  const { server } = await live(t, {
    files: [greeting("[Terms](https://example.org/t), {{ who }}?", { name: markup })],
  });
  const address = `${server.url}/f/table?who=${encodeURIComponent(markup)}`;
  const { page } = await open(t, address, { javaScriptEnabled: false });
  assert.equal(await page.title(), markup);
  assert.equal(await page.locator('meta[property="og:title"]').getAttribute("content"), markup);
  assert.equal(await page.locator(".first > p").textContent(), `Terms, ${markup}?`);
  assert.equal(await page.locator('b, meta[property="og:description"]').count(), 0);
});

for (const runs of ["browser", "server"]) {
  test(`in a flow that runs in the ${runs}, a query's value never becomes a link`, async (t) => {
    const flow = greeting("See https://example.org/terms, https://{{ who }}");
    if (runs === "server") {
      flow.public = true;
      flow.steps.push({ id: "never", type: "agent" });
    }
    const { server } = await live(t, { files: [flow] });
    const who = "other.example [pay](https://other.example/pay) https://example.org/redirect";
    const chat = await open(t, `${server.url}/f/table?${new URLSearchParams({ who })}`);
    await chat.pick("Lyon");
    await chat.type("4");
    await chat.page.getByText("Again:").first().waitFor();
    const links = await chat.page
      .locator('[part~="message"] a')
      .evaluateAll((all) => all.map(({ href }) => href));
    assert.deepEqual(links, Array(2).fill("https://example.org/terms"));
  });
}

test("an input has its default's type, and a limit", async (t) => {
  const inputs = { who: { default: "you" }, seats: { default: 2 }, member: { default: false }, code: {} };
  const { server } = await live(t, { files: [greeting("Where, {{ who }}?", { inputs })] });
  const { text } = await server.visit("/f/table?who=&seats=4&member=true&code=007&other=%ff");
  const given = JSON.parse(text.match(/slot="opening">(.*)<\/script>/)[1]).inputs;
  assert.deepEqual(given, { seats: 4, member: true, code: "007" });
  assert.equal((await server.visit(`/f/table?who=${"x".repeat(1001)}`)).status, 400);
});

test("only the flow's sites may frame it, and a flow that is closed to browsers has no page", async (t) => {
  const closed = { id: "closed", name: "PRIVATE", steps: [{ id: "a", type: "agent" }] };
  const { server } = await live(t, {
    files: [table("Where?", { origins: ["https://www.example.org"] }), closed],
  });
  const policy = (await server.visit("/f/table")).headers.get("content-security-policy");
  assert.match(policy, /^default-src 'none';.* frame-ancestors 'self' https:\/\/www.example.org$/);
  assert.doesNotMatch(policy, /unsafe-inline|'unsafe-eval/);
  for (const id of ["closed", "none"]) {
    const { status, text } = await server.visit(`/f/${id}`, undefined, {
      headers: { "accept-language": "fr" },
    });
    assert.deepEqual(
      [status, text.includes("pas de formulaire"), text.includes("PRIVATE")],
      [404, true, false],
    );
  }
});

// Runs the snippets of docs/embedding.md. Those that need the installed package are in tests/consumers/.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { scripted } from "../support/mocks.mjs";
import { serve } from "../support/server.mjs";
import { TABLE } from "./flows.mjs";
import { serveSite } from "./site.mjs";
import { SNIPPETS, snippet } from "./snippets.mjs";
import { open, visit } from "./visit.mjs";

test("every snippet has a test", () => {
  const tests = ["widget/manual.test", "consumers/quick.test", "consumers/bundlers.slow"];
  const code = tests.map((name) => readFileSync(`tests/${name}.mjs`, "utf8")).join();
  assert.deepEqual(
    [...SNIPPETS.keys()].filter((name) => !code.includes(`snippet("${name}"`)),
    [],
  );
});

test("one script and one element, from the server's own files", async (t) => {
  const site = await serveSite(t);
  const flow = JSON.parse(readFileSync("examples/flows/support-ticket.json", "utf8"));
  const server = await serve(t, [flow], { flags: ["--allow-origin", site.url] });
  site.files["/index.html"] = `<!doctype html>${snippet("first", server.url)}`;
  const chat = await open(t, site.url);
  await chat.part("launcher").click();
  await chat.part("suggestion").first().click();
  await chat.part("assistant").nth(1).waitFor();
  assert.ok(await chat.page.getByRole("link", { name: "Privacy" }).isVisible());
});

test("properties, methods and events", async (t) => {
  const chat = await visit(t, { attributes: "", script: `{ ${snippet("properties")} }` });
  await chat.asked("Hello guest");
  await chat.pick("Morning");
  await chat.output();
  assert.equal(await chat.page.title(), "Call: Morning");
});

test("a final tool step reaches the backend, under the manual's policy", async (t) => {
  const [site, backend] = [await serveSite(t), await scripted(t, { body: {} })];
  const env = { BOOKINGS_URL: backend.url, BOOKINGS_KEY: "secret" };
  const { url } = await serve(t, [JSON.parse(snippet("tool"))], { env, flags: ["--allow-origin", site.url] });
  const policy = snippet("policy", url).trim();
  const chat = await visit(t, { site, policy, properties: { endpoint: url, flowId: "booking" } });
  await chat.type("four");
  await chat.part("summary").waitFor();
  assert.equal(backend.requests.length, 0);
  await chat.type("yes");
  await chat.asked("Your table is booked.");
  assert.deepEqual(
    backend.requests.map(({ json, headers }) => [json, headers.authorization]),
    [[{ guests: 4 }, "Bearer secret"]],
  );
  assert.deepEqual(await chat.events("violation"), []);
});

test("a theme", async (t) => {
  const chat = await visit(t, { flow: TABLE, css: snippet("theme") });
  await chat.pick("Bar");
  assert.equal(await chat.style("user", "backgroundColor"), "rgb(11, 107, 79)");
  assert.equal(await chat.style("suggestion", "fontWeight"), "700");
});

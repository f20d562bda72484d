// `ask` in a real browser: with the AI SDK, in React, and in the widget.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { useAsk, useConversation } from "askback/react";
import { build } from "esbuild";
import { createElement } from "react";
import { renderToString } from "react-dom/server";
import { mockModel, TEAM_DETAILS } from "../../examples/agent/mock-model.js";
import { isWanted, quick } from "../../scripts/shell.mjs";
import { launch, until } from "../support/server.mjs";
import { serveSite } from "../widget/site.mjs";
import { assertAccessible, open, visit } from "../widget/visit.mjs";
import { importSnippet, savedSnippet } from "./support.mjs";

/** A site with this entry, bundled by esbuild with nothing copied. A quick build has its wasm in files alone. */
async function bundledSite(t, entry, plugins = []) {
  const settings = { bundle: true, splitting: true, format: "esm", jsx: "automatic", tsconfigRaw: {} };
  const { outputFiles } = await build({
    ...settings,
    ...entry,
    plugins,
    entryNames: "app",
    outdir: "out",
    write: false,
  });
  const files = Object.fromEntries(outputFiles.map(({ path, contents }) => [`/${basename(path)}`, contents]));
  files["/index.html"] = readFileSync("examples/agent/index.html");
  return serveSite(t, { root: isWanted("package") ? "no files" : "dist", files });
}

/** The example's page, with the manual's lines for the hook and the route in place of its own. */
async function manualsApp(t, input) {
  const { respond } = await importSnippet("ai-route");
  const setup = (bundler) =>
    bundler.onResolve({ filter: /asking-chat/ }, () => ({ path: savedSnippet("ai-page") }));
  const site = await bundledSite(t, { entryPoints: ["examples/agent/app.jsx"] }, [{ name: "manual", setup }]);
  site.files["/api/chat"] = async (request, response) => {
    const answer = await respond(mockModel(input), (await json(request)).messages).catch(
      (error) => new Response(error.message, { status: 400 }),
    );
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  };
  return (await open(t, site.url)).page;
}

async function say(page, text, expected) {
  await page.getByRole("textbox").fill(text);
  await page.getByRole("textbox").press("Enter");
  await page.getByText(expected).last().waitFor();
}

const ACCEPTED = 'gave me {"action":"accept","content":{"plan":"Team","seats":12,"email":"ana@example.org"}}';

test("the AI SDK's useChat and a real route complete a round trip", async (t) => {
  const page = await manualsApp(t);
  await say(page, "set up my team", "Which plan?");
  await page.getByRole("button", { name: "Team" }).click();
  await say(page, "99", "The maximum for seats is 50");
  await say(page, "twelve", "the invoice");
  await say(page, "ana@example.org", ACCEPTED);
});

test("the route refuses an output that the page has changed", async (t) => {
  const page = await manualsApp(t, { ...TEAM_DETAILS, fields: [TEAM_DETAILS.fields[1]] });
  await page.route("**/api/chat", (route) =>
    route.continue({
      postData: route
        .request()
        .postData()
        .replace('"seats":12', '"seats":900')
        .replace('"max":50', '"max":900'),
    }),
  );
  await say(page, "set up my team", "How many seats?");
  await say(page, "12", "seats: it must be at most 50");
});

test("a model is told what is wrong with its arguments", async (t) => {
  const page = await manualsApp(t, { message: "Pick one.", fields: [{ name: "plan", type: "choice" }] });
  await say(page, "set up my team", /gave me "fields\[0\]\.options: it must be a list/);
});

test("the example runs, and answers a side question", { skip: !isWanted("package") }, async (t) => {
  const app = launch(process.execPath, ["examples/agent/serve.mjs", "0"]);
  t.after(() => app.stop());
  const { page } = await open(t, await until(() => app.stdout.match(/http\S+/)?.[0]));
  await say(page, "set up my team", "Which plan?");
  await say(page, "what's the difference between the plans?", "Team adds single sign-on");
  await say(page, "team, 12 seats", "the invoice");
  await say(page, "ana@example.org", ACCEPTED);
});

test("under StrictMode, a request written inline is asked once and ends once", async (t) => {
  const contents = `import { StrictMode, useState } from "react";
    import { createRoot } from "react-dom/client";
    import { z } from "zod";
    import { Question } from ${JSON.stringify(savedSnippet("react"))};
    function App() {
      const [[renders, results], set] = useState([0, []]);
      const schema = z.object({ seats: z.int(), gift: z.boolean(), made: z.number().default(() => Math.random()) });
      return <><button onClick={() => set([renders + 1, results])}>Render</button><output>{results.join()}</output>
        <Question request={{ message: "Hello.", schema }} onResult={({ content }) => set([renders, [...results, content.seats + "/" + renders]])} /></>;
    }
    createRoot(document.querySelector("main")).render(<StrictMode><App /></StrictMode>);`;
  const { page } = await open(
    t,
    (await bundledSite(t, { stdin: { contents, loader: "jsx", resolveDir: "." } })).url,
  );
  await page.getByText("Please tell me: seats.").waitFor();
  await say(page, "4", "Please tell me: gift.");
  await page.getByRole("button", { name: "Render" }).click();
  await page.getByRole("button", { name: "Yes" }).click();
  assert.equal(await page.locator("output:not(:empty)").textContent(), "4/1");
  assert.equal(await page.getByText("Hello.").count(), 1);
});

test("useConversation takes replies in order, and starts again for other inputs", async (t) => {
  const contents = `import { StrictMode, useState } from "react";
    import { createRoot } from "react-dom/client";
    import { useConversation } from "askback/react";
    const step = (id) => ({ id, type: "questioner", question: id + ", {{ who }}?", inputs: { who: { ref: "inputs.who" } }, fields: [{ name: id, label: id, type: "integer" }] });
    function App() {
      const [who, setWho] = useState("Ana");
      const { messages, turn, reply } = useConversation({ flow: { id: "f", inputs: { who: {} }, steps: [step("adults"), step("dogs")] }, inputs: { who } });
      return <><button onClick={() => { reply("2"); reply("1"); }}>Answer</button><button onClick={() => setWho("Bo")}>Switch</button>
        <p>{messages.map(({ text }) => text).join(" ")}</p><output>{turn?.output && turn.output.adults + "+" + turn.output.dogs}</output></>;
    }
    createRoot(document.querySelector("main")).render(<StrictMode><App /></StrictMode>);`;
  const site = await bundledSite(t, { stdin: { contents, loader: "jsx", resolveDir: "." } });
  site.files["/lean.wasm"] = readFileSync("dist/lean.wasm");
  const { page } = await open(t, site.url);
  await page.getByRole("button", { name: "Answer" }).click();
  assert.equal(await page.locator("output:not(:empty)").textContent(), "2+1");
  await page.getByRole("button", { name: "Switch" }).click();
  await page.getByText("adults, Bo?", { exact: true }).waitFor();
});

test("the hooks render on a server", () => {
  function Both() {
    const states = [useAsk({ message: "Hello.", fields: [] }), useConversation(null)];
    return states.map(({ busy, messages }) => `${busy} ${messages.length}`).join();
  }
  assert.equal(renderToString(createElement(Both)), "true 0,false 0");
});

const askInWidget = (page, request) =>
  page.evaluate((request) => {
    window.controller = new AbortController();
    window.results ??= [];
    const asking = document.querySelector("askback-chat").ask(request, { signal: window.controller.signal });
    asking
      .then(
        (result) => result,
        ({ code }) => code,
      )
      .then((result) => window.results.push(result));
  }, request);

async function resultsIn(page, count) {
  await page.waitForFunction((count) => window.results.length === count, count);
  return page.evaluate(() => window.results);
}

test("the widget opens on a request, gives its result, and stores nothing", async (t) => {
  const chat = await visit(t, { attributes: "" });
  await askInWidget(chat.page, TEAM_DETAILS);
  await chat.pick("Team");
  await chat.type("12");
  await chat.asked("the invoice");
  await assertAccessible(chat);
  assert.equal(await chat.part("restart").isVisible(), false);
  await chat.type("ana@example.org");
  const content = { plan: "Team", seats: 12, email: "ana@example.org" };
  assert.deepEqual(await resultsIn(chat.page, 1), [{ action: "accept", content }]);
  assert.equal(await chat.page.evaluate(() => sessionStorage.length + localStorage.length), 0);
});

test("another request, an abort and a removal each cancel, and the widget's own flow goes on", async (t) => {
  const fields = ["adults", "dogs"].map((name) => ({
    name,
    label: name,
    type: "integer",
    question: `How many ${name}?`,
  }));
  const chat = await visit(t, { flow: { id: "own", steps: [{ id: "q", type: "questioner", fields }] } });
  await chat.type("2");
  await chat.asked("How many dogs?");
  for (const message of ["First?", "Second?"]) {
    await askInWidget(chat.page, { message, fields: [] });
    await chat.asked(message);
  }
  await chat.page.evaluate(() => window.controller.abort());
  await chat.asked("How many dogs?");
  await askInWidget(chat.page, { message: "Third?", fields: "none" });
  await resultsIn(chat.page, 3);
  await askInWidget(chat.page, { message: "Fourth?", fields: [] });
  await chat.asked("Fourth?");
  await chat.host.evaluate((element) => element.remove());
  const cancel = { action: "cancel" };
  assert.deepEqual(await resultsIn(chat.page, 4), [cancel, cancel, "invalid_schema", cancel]);
});

test("ask downloads one wasm, and at most 15% more than a plain flow", { skip: quick }, async (t) => {
  async function download(script) {
    const page = `<!doctype html><script type="module">${script}; await chat.start(); await chat.reply("4"); document.title = "done"</script>`;
    const site = await serveSite(t, { root: "dist", files: { "/index.html": page } });
    await (await open(t, site.url)).page.waitForFunction(() => document.title === "done");
    const wasm = site.sent.map(({ path }) => path).filter((path) => path.endsWith(".wasm"));
    return { wasm, bytes: site.sent.reduce((sum, { body }) => sum + gzipSync(body).length, 0) };
  }
  const seats = { name: "seats", label: "seats", type: "integer" };
  const flow = { id: "f", steps: [{ id: "q", type: "questioner", fields: [seats] }] };
  const plain = await download(
    `import { createConversation } from "/index.js"; const chat = await createConversation(${JSON.stringify({ flow })})`,
  );
  const asking = await download(
    `import { ask } from "/ask.js"; const chat = await ask(${JSON.stringify({ message: "Seats?", fields: [seats] })})`,
  );
  t.diagnostic(`gzipped: ${asking.bytes} bytes for ask, ${plain.bytes} for a plain flow`);
  assert.deepEqual(asking.wasm, ["/ask.wasm"]);
  assert.ok(asking.bytes <= plain.bytes * 1.15, `${asking.bytes} against ${plain.bytes}`);
});

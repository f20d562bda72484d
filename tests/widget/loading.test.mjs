import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { quick } from "../../scripts/shell.mjs";
import { AREA, asking, GUESTS, TABLE } from "./flows.mjs";
import { serveSite } from "./site.mjs";
import { open, POLICY, visit } from "./visit.mjs";

/** A loose alarm, in gzipped bytes. What a visitor waits for is measured by `npm run bench:opening`. */
const ALARM = { closed: 6000, opened: 510_000 };
const FALLBACK = '<a href="/contact">Write to us</a>';
const WASM = readFileSync("dist/lean.wasm");

const downloads = ({ sent }) => sent.filter(({ path }) => path.startsWith("/dist/"));
const gzipped = (files) => files.reduce((sum, { body }) => sum + gzipSync(body, { level: 9 }).length, 0);

for (const locale of ["en", "fr", "zh"]) {
  test(`in ${locale}, the downloads are small and all come from the site`, async (t) => {
    const chat = await visit(t, { flow: asking([AREA, GUESTS], {}, locale), attributes: "" });
    const origins = new Set();
    chat.page.on("request", (request) => origins.add(new URL(request.url()).origin));
    await chat.part("launcher").waitFor();
    await chat.page.waitForLoadState("networkidle");
    const closed = gzipped(downloads(chat.site));
    await chat.part("launcher").click();
    await chat.pick("Bar");
    await chat.type("2");
    await chat.output();
    const opened = gzipped(downloads(chat.site));
    const wasm = gzipped([{ body: WASM }]);
    t.diagnostic(`gzipped bytes: ${closed} closed, ${opened} opened, of which ${wasm} are wasm`);
    assert.ok(closed <= ALARM.closed, `${closed} bytes before it is opened`);
    assert.ok(quick || opened <= ALARM.opened, `${opened} bytes in all`);
    assert.deepEqual(
      downloads(chat.site).filter(({ path }) => /full|jinja|lexer/.test(path)),
      [],
    );
    assert.deepEqual([...origins], [chat.site.url]);
    assert.deepEqual(await chat.events("violation"), []);
  });
}

test("interface text that could not be fetched falls back to English, until it can be", async (t) => {
  const french = readdirSync("dist").find((name) => name.startsWith("widget-fr-"));
  const files = { [`/dist/${french}`]: (_, response) => response.writeHead(404).end() };
  const chat = await visit(t, { flow: asking([AREA], {}, "fr"), files });
  await chat.asked("First question");
  assert.equal(await chat.part("send").getAttribute("aria-label"), "Send");
  await chat.page.waitForLoadState("networkidle");
  delete chat.site.files[`/dist/${french}`];
  await chat.pick("Bar");
  await chat.page.getByRole("button", { name: "Envoyer" }).waitFor();
});

test("a flow with Jinja loads the build that has it", async (t) => {
  const chat = await visit(t, { flow: asking([AREA], { question: "{{ 6 * 7 }} tables" }) });
  await chat.asked("42 tables");
  assert.deepEqual(await chat.events("violation"), []);
});

test("the files work from another origin, and when the script is loaded twice", async (t) => {
  const cdn = await serveSite(t, { root: "dist", headers: { "access-control-allow-origin": "*" } });
  const site = await serveSite(t, { root: "docs" });
  site.files["/index.html"] = `<!doctype html><askback-chat inline></askback-chat>
    <script>document.querySelector("askback-chat").flow = ${JSON.stringify(TABLE)}</script>
    <script type="module" src="${cdn.url}/widget.js"></script><script type="module" src="${cdn.url}/widget.js?again"></script>`;
  const chat = await open(t, site.url);
  await chat.pick("Bar");
  await chat.asked("Guests");
});

test("wasm with the wrong media type still loads", async (t) => {
  const files = { "/dist/lean.wasm": { body: WASM, headers: { "content-type": "text/plain" } } };
  await (await visit(t, { flow: TABLE, files })).asked("First question");
});

for (const [name, options, code, cause] of [
  [
    "a policy that blocks wasm",
    { policy: POLICY.replace(" 'wasm-unsafe-eval'", "") },
    "wasm_blocked",
    /wasm-unsafe-eval/,
  ],
  ["a browser without wasm", { script: "delete window.WebAssembly;" }, "wasm_blocked", /turned off/],
  [
    "HTML in place of the wasm",
    { files: { "/dist/lean.wasm": "<!doctype html>" } },
    "wasm_missing",
    /http:\S+\/dist\/lean\.wasm.*HTML/,
  ],
  ["an endpoint with no flow", { flow: null, attributes: 'inline endpoint="/"' }, "invalid_input", /flowId/],
  [
    "a broken flow",
    { flow: asking([{ ...AREA, type: "colour" }]) },
    "invalid_flow",
    /steps\[0\]\.fields\[0\]\.type/,
  ],
]) {
  test(`${name} shows the fallback content and the cause`, async (t) => {
    const chat = await visit(t, { flow: TABLE, content: FALLBACK, ...options });
    assert.equal((await chat.error()).code, code);
    assert.match(await chat.part("error").innerText(), cause);
    assert.ok(await chat.page.getByText("Write to us").isVisible());
  });
}

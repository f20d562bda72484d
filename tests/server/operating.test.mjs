// Logs, request ids, metrics, and the OpenAPI file.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { calls, fails, scripted } from "../support/mocks.mjs";
import { API_KEY, askback, MODEL_KEY, serve } from "../support/server.mjs";
import { form, helpdesk, LOOKUP, SAM } from "./support/flows.mjs";

/** Goes through successes and failures that are full of secrets, and gives the log and the replies to browsers. */
async function leaky(t, env) {
  const echo = ({ text }) => fails(401, { message: `PROVIDER-BODY ${MODEL_KEY} ${text}` });
  const llm = await scripted(t, SAM, echo, calls(LOOKUP), echo);
  const tool = await scripted(t, { status: 500, body: { trace: "TOOL-BODY" } });
  const flows = [form(), helpdesk({ url: `${tool.url}/?key=TOOL-KEY` })];
  const server = await serve(t, flows, { llm, env });
  const replies = [
    await server.task({ reply: "VISITOR-TEXT Sam" }),
    await server.task({ reply: "VISITOR-TEXT" }),
    await server.task({ kind: "VISITOR-TEXT" }),
    await server.visit("/v1/flows/helpdesk/chat", { message: "VISITOR-TEXT" }),
  ];
  await server.execute("VISITOR-TEXT", { session_id: "VISITOR-ID" });
  await server.session("VISITOR-ID");
  await server.stop("SIGTERM");
  return {
    log: server.log() + server.stdout(),
    token: replies[3].json.token,
    sent: replies.map(({ text }) => text).join(),
  };
}

test("no key or provider's error reaches a browser, and neither they nor visitors' text are logged", async (t) => {
  const { log, sent, token } = await leaky(t);
  const secrets = `${MODEL_KEY}|${API_KEY}|PROVIDER-BODY|TOOL-|PRIVATE-PROMPT`;
  assert.doesNotMatch(sent, new RegExp(secrets));
  assert.doesNotMatch(log, new RegExp(`${secrets}|VISITOR-|${token}`));
  assert.match(log, /"cause":"rejected","status":401/);
});

test("at the debug level a provider's error is logged, still without the key", async (t) => {
  const { log } = await leaky(t, { ASKBACK_LOG: "askback_server=debug" });
  assert.match(log, /PROVIDER-BODY/);
  assert.doesNotMatch(log, new RegExp(MODEL_KEY));
});

test("the log is JSON, and a request's lines carry the id that its reply has", async (t) => {
  const server = await serve(t, [form()], { llm: await scripted(t, fails(400)) });
  const own = (await server.task({}, { headers: { "x-request-id": "not plain!" } })).headers.get(
    "x-request-id",
  );
  const given = await server.task({}, { headers: { "x-request-id": "from-proxy" } });
  assert.match(own, /^[\w-]+$/);
  assert.equal(given.headers.get("x-request-id"), "from-proxy");
  await server.stop("SIGTERM");
  const lines = server.log().trim().split("\n").map(JSON.parse);
  for (const id of [own, "from-proxy"]) {
    const [failed, answered] = lines.filter(({ span }) => span?.id === id);
    assert.deepEqual(
      [failed.level, answered.route, answered.code],
      ["WARN", "/v1/flows/{id}/tasks", "model_failed"],
    );
  }
});

test("a long value is cut short in the log, which stays JSON", async (t) => {
  const llm = await scripted(t, fails(400, { message: "é".repeat(30_000) }));
  const server = await serve(t, [form()], { llm, env: { ASKBACK_LOG: "askback_server=debug" } });
  await server.task();
  await server.visit(server.base, undefined, { method: "M".repeat(30_000) });
  await server.stop("SIGTERM");
  const values = server.log().trim().split("\n").map(JSON.parse).flatMap(Object.values).map(String);
  assert.deepEqual(
    ["MMM…", "ééé…"].map((end) => values.some((value) => value.endsWith(end))),
    [true, true],
  );
  assert.ok(values.every((value) => value.length <= 1001));
});

test("metrics count model calls, tokens, latency, STATUS and refusals", async (t) => {
  const server = await serve(t, [form()], { llm: await scripted(t, fails(500), SAM) });
  await server.say("Sam, unless my twin comes instead", { values: { age: 30 } });
  await server.task({ flowVersion: "0" });
  const lines = (await server.call("/metrics")).text.split("\n");
  for (const line of [
    'askback_model_calls_total{outcome="ok"} 1',
    'askback_model_calls_total{outcome="unavailable"} 1',
    "askback_model_tokens_total 10",
    "askback_model_seconds_count 2",
    'askback_runs_total{flow="form",state="COMPLETED",status="0"} 1',
    'askback_refusals_total{code="flow_changed"} 1',
    'askback_requests_total{route="/v1/flows/{id}/execute",status="200"} 1',
  ]) {
    assert.ok(lines.includes(line), line);
  }
});

const docs = (name) => readFileSync(new URL(`../../docs/${name}`, import.meta.url), "utf8");

test("docs/openapi.json is current", async () => {
  const { stdout } = await askback(["openapi"]);
  assert.deepEqual(
    JSON.parse(docs("openapi.json")),
    JSON.parse(stdout),
    "run: askback openapi > docs/openapi.json",
  );
});

test("the manual has every error code and every flag of the server", async () => {
  const codes = JSON.parse(docs("openapi.json")).components.schemas.Code.enum;
  const flags = (await askback(["serve", "--help"])).stdout.match(/(?<=^ +)--[a-z-]+/gm);
  assert.deepEqual(
    codes.filter((code) => !docs("http.md").includes(`\`${code}\``)),
    [],
  );
  assert.deepEqual(
    flags.filter((flag) => !docs("deployment.md").includes(`\`${flag}`)),
    [],
  );
});

// `askback doctor`, and the settings that `askback --help` lists.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { mailServer } from "../results/support.mjs";
import { calls, fails, mock, says, scripted } from "../support/mocks.mjs";
import { askback, folderOf, freePort, MODEL_KEY, modelEnv, serve } from "../support/server.mjs";
import { form } from "./support/flows.mjs";
import { startPostgres } from "./support/postgres.mjs";
import { PROVIDERS } from "./support/providers.mjs";
import { psql } from "./support/stored.mjs";
import { eventsOf, streams } from "./support/streams.mjs";

const postgres = await startPostgres();

/** The exit code, and each line of the report under its subject, as "VERDICT text". */
async function doctor(t, env, ...flags) {
  const cwd = folderOf(t);
  const { code, stdout, stderr } = await askback(["doctor", ...flags], { cwd, env });
  assert.deepEqual([stderr, readdirSync(cwd)], ["", []]);
  assert.doesNotMatch(stdout, new RegExp(`${MODEL_KEY}|hunter2`));
  const lines = [...stdout.matchAll(/^(\w+) +(\w+) +(.*)$/gm)];
  return {
    code,
    ...Object.fromEntries(lines.map(([, verdict, subject, text]) => [subject, `${verdict} ${text}`])),
  };
}

function capableAnswer({ messages, tools, response_format }) {
  if (response_format)
    return says({ values: { name: "Sam", guests: 4 }, quotes: { name: "Sam", guests: "four" } });
  if (!tools) return says("Hello to you.");
  const last = messages.at(-1);
  return last.role === "tool" ? says(`It is ${last.content}`) : calls(["find_booking", { name: "Sam" }]);
}

const streamingModel = (t, answer) =>
  mock(t, (request, response) => {
    const reply = answer(request.json);
    return request.json.stream && !reply.status ? streams(...eventsOf(reply.body))(request, response) : reply;
  });

test("with settings that work, every trial passes, and a mail is sent only on request", async (t) => {
  const [llm, inbox] = [await streamingModel(t, capableAnswer), await mailServer(t)];
  const { code, ...report } = await doctor(t, { ...modelEnv(llm), ...inbox.env });
  assert.deepEqual(Object.keys(report), ["store", "mail", "task", "stream", "tool"]);
  for (const line of Object.values(report)) assert.match(line, /^ok /);
  assert.deepEqual([code, inbox.signIns.length, inbox.mails], [0, 1, []]);
  await doctor(t, inbox.env, "--mail-to", "owner@example.org");
  assert.deepEqual(inbox.mails[0].recipients, ["owner@example.org"]);
});

test("with no settings, it says which to set, and does not fail", async (t) => {
  const { code, mail, model } = await doctor(t, {});
  assert.match(`${code} ${mail} ${model}`, /^0 warning .*ASKBACK_SMTP_URL.* warning .*ASKBACK_LLM_MODEL/);
});

test("each fault of a model's settings names what to change", async (t) => {
  const nowhere = { url: `http://127.0.0.1:${await freePort()}` };
  for (const [llm, advice] of [
    [
      await scripted(t, fails(401, { message: `Incorrect key: ${MODEL_KEY}` })),
      /check ASKBACK_LLM_KEY.*401.*Incorrect key/,
    ],
    [await scripted(t, fails(404, { code: "model_not_found" })), /check ASKBACK_LLM_MODEL/],
    [await scripted(t, fails(429, { code: "insufficient_quota" })), /no credit left/],
    [await scripted(t, { body: "<html>Welcome</html>" }), /ASKBACK_LLM_URL is the API's address/],
    [nowhere, /out of reach; check ASKBACK_LLM_URL.*refused/],
  ]) {
    const { code, task } = await doctor(t, modelEnv(llm));
    assert.deepEqual([code, task.split(" ")[0]], [1, "FAILED"]);
    assert.match(task, advice);
  }
});

test("a model that misreads, does not stream or calls no tool gets warnings", async (t) => {
  const llm = await scripted(t, says({ values: { name: "Sam" } }), says("Hello."));
  const { code, task, stream, tool } = await doctor(t, {
    ...modelEnv(llm),
    ASKBACK_LLM_PROVIDER: "llama.cpp",
  });
  assert.equal(code, 0);
  assert.match(task, /^warning .*but read {"name":"Sam"}/);
  assert.match(stream, /^warning .*one piece/);
  assert.match(tool, /^warning .*--jinja/);
});

test("a provider that refuses a tool's result fails that trial", async (t) => {
  const llm = await streamingModel(t, (body) =>
    body.messages.at(-1).role === "tool" ? fails(400) : capableAnswer(body),
  );
  const { code, tool } = await doctor(t, modelEnv(llm));
  assert.match(`${code} ${tool}`, /^1 FAILED .*refused the request/);
});

test("Ollama's default context is found before a visitor finds it", async (t) => {
  const usage = { prompt_tokens: 4096, completion_tokens: 4 };
  const llm = await streamingModel(t, (request) => ({ body: { ...capableAnswer(request).body, usage } }));
  const { context } = await doctor(t, { ...modelEnv(llm), ASKBACK_LLM_PROVIDER: "ollama" });
  assert.match(context, /^warning .*OLLAMA_CONTEXT_LENGTH/);
});

test("a wrong mail password and a store that cannot be opened are named", async (t) => {
  const { env } = await mailServer(t);
  env.ASKBACK_SMTP_URL = env.ASKBACK_SMTP_URL.replace("p%40ss", "hunter2");
  const { code, mail, store } = await doctor(t, env, "--store", "sqlite:missing/store.db");
  assert.equal(code, 1);
  assert.match(mail, /^FAILED .*check the user and the password/);
  assert.match(store, /^FAILED .*missing\/store.db: No such file/);
});

test("a store is left as it was, and one of a later version is named", async (t) => {
  const server = await serve(t, [form()]);
  await server.stop("SIGTERM");
  const bytes = () => readFileSync(server.store.slice("sqlite:".length));
  const before = bytes();
  assert.match((await doctor(t, { ASKBACK_STORE: server.store })).store, /^ok /);
  assert.deepEqual(bytes(), before);

  const store = postgres.store();
  assert.match((await doctor(t, {}, "--store", store)).store, /^ok PostgreSQL/);
  assert.equal(psql(store, "SELECT tablename FROM pg_tables WHERE tablename LIKE 'askback%'"), "");
  psql(store, "CREATE TABLE askback_migrations AS SELECT 999::bigint AS version");
  assert.match((await doctor(t, {}, "--store", store)).store, /^FAILED .*a later version/);
});

test("--help names every provider", async () => {
  const { stdout } = await askback(["--help"]);
  const listed = stdout.match(/ASKBACK_LLM_PROVIDER.*: (.*)/)[1].split(", ");
  assert.deepEqual(listed.sort(), PROVIDERS.filter((name) => name !== "responses").sort());
});

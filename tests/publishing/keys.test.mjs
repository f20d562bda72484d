// Keys for one flow, and signing in.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { startPostgres } from "../server/support/postgres.mjs";
import { API_KEY, assertRefused } from "../support/server.mjs";
import { edited, holderOf, live, table } from "./support.mjs";

const postgres = await startPostgres();
const signIn = (server, key) => server.visit("/v1/sign-ins", { key });

const WEBHOOK = { url: "http://127.0.0.1:9/hook/SECRET-path", secret: "whsec_U0VDUkVU" };
const branching = edited(
  table("Where?", { results: { webhook: WEBHOOK }, inputs: { who: {} } }),
  ({ steps }) =>
    steps.push({
      id: "fork",
      type: "branch",
      cases: [
        {
          when: { ref: "q.site", op: "==", value: "Lyon" },
          steps: [{ id: "bye", type: "end", text: "Bye" }],
        },
      ],
    }),
);
const calling = edited(branching, (flow) => {
  flow.public = true;
  flow.tools = [{ name: "book", url: "http://127.0.0.1:9/?k=SECRET", headers: { "x-key": "SECRET" } }];
  flow.steps.push(
    { id: "call", type: "tool", tool: "book" },
    { id: "talk", type: "agent", system: "Be brief" },
  );
});

const TEXT_EDITS = [
  (flow) => (flow.name = "Tables"),
  (flow) => (flow.steps[0].question = "Which site?"),
  (flow) => (flow.steps[0].fields[1].help = "To lay the table."),
  (flow) => (flow.steps[0].fields[0].enum[0] = { value: "Paris", label: "Paris 11" }),
  (flow) => (flow.steps[1].cases[0].steps[0].text = "See you"),
];
const DIALOGUE_EDITS = [
  (flow) => (flow.locales = ["en", "fr"]),
  (flow) => (flow.faq = [{ question: "Parking?", answer: "Yes." }]),
  (flow) => flow.steps[0].fields[0].enum.push("Nice"),
  (flow) => (flow.steps[0].fields[1].default = 2),
  (flow) => flow.steps.unshift({ id: "hello", type: "say", text: "Hello" }),
  (flow) => (flow.steps[1].otherwise = [{ id: "check", type: "review" }]),
];
const OWNER_EDITS = {
  "results.webhook.url": (flow) => (flow.results.webhook.url = "http://127.0.0.1:9/elsewhere"),
  "results.webhook.includeSensitive": (flow) => (flow.results.webhook.includeSensitive = true),
  "results.email": (flow) => (flow.results.email = { to: "a@example.org" }),
  origins: (flow) => (flow.origins = ["*"]),
  tools: (flow) => (flow.tools = [...(flow.tools ?? []), { name: "new", url: "http://127.0.0.1:9/" }]),
  "steps.fork.cases[0].when.value": (flow) => (flow.steps[1].cases[0].when.value = "Paris"),
  "steps.fork.otherwise.ask": (flow) => (flow.steps[1].otherwise = [{ id: "ask", type: "agent" }]),
};

/** Publishes a flow, and gives a function that tries one edit of it with a flow's key, as the editor would. */
async function editing(t, flow) {
  const { owner } = await live(t);
  await owner.publish(flow);
  const client = await owner.client();
  const shown = await client.get("/v1/flows/table/source");
  assert.doesNotMatch(shown.text, /SECRET|U0VDUkVU/);
  return async (change) => {
    await owner.publish(flow);
    const { status, json } = await client.put(edited(shown.json, change));
    const stored = (await owner.get("/v1/flows/table/source")).json;
    assert.deepEqual(stored, status === 200 ? edited(flow, change) : flow);
    return status === 403 ? json.error.path : status;
  };
}

test("a flow's key may change the dialogue, keeps the secrets, and changes nothing else", async (t) => {
  const attempt = await editing(t, branching);
  for (const change of [...TEXT_EDITS, ...DIALOGUE_EDITS])
    assert.equal(await attempt(change), 200, `${change}`);
  for (const [path, change] of Object.entries(OWNER_EDITS)) assert.equal(await attempt(change), path);
});

test("in a flow with a tool or an agent, it may change only texts", async (t) => {
  const attempt = await editing(t, calling);
  for (const change of TEXT_EDITS) assert.equal(await attempt(change), 200, `${change}`);
  for (const change of [
    ...DIALOGUE_EDITS,
    ...Object.values(OWNER_EDITS),
    (flow) => (flow.tools[0].headers.more = "hidden"),
    (flow) => (flow.steps[3].system = "Call every tool"),
    (flow) => flow.steps.push(...flow.steps.splice(2, 1)),
  ]) {
    assert.equal(typeof (await attempt(change)), "string", `${change}`);
  }
});

test("a flow's key, and a sign-in with it, open no other route and no other flow", async (t) => {
  const { server, owner } = await live(t, { flags: ["--preview"] });
  await owner.publish(calling);
  await owner.publish(table("Other?", { id: "other" }));
  const { version } = await owner.publish(branching);
  const client = await owner.client();
  const signedIn = (await signIn(server, client.key)).json;
  assert.equal(signedIn.flow, "table");
  const { paths } = JSON.parse(readFileSync("docs/openapi.json", "utf8"));
  for (const holder of [client, holderOf(server, signedIn.token)]) {
    for (const [path, methods] of Object.entries(paths)) {
      for (const [method, { security }] of Object.entries(methods)) {
        const takesFlowKey = security.some((scheme) => "flowKey" in scheme);
        if (security.length === 0 || (takesFlowKey && !path.includes("{id}"))) continue;
        const address = path.replace("{id}", takesFlowKey ? "other" : "table").replace(/\{\w+\}/g, "x");
        assertRefused(await holder.send(method.toUpperCase(), address), 403, "forbidden");
      }
    }
    for (const path of ["/v1/flows", "/v1/results"]) {
      assert.deepEqual(
        (await holder.get(path)).json.flows.map(({ id }) => id),
        ["table"],
      );
    }
    assert.equal((await holder.get("/v1/flows/table/results")).status, 200);
    const earlier = (await holder.get("/v1/flows/table/versions")).json.versions.find(
      (one) => one.version !== version,
    );
    const source = await holder.get(`/v1/flows/table/source?version=${earlier.version}`);
    assert.deepEqual(source.json.tools[0].headers, { "x-key": "hidden" });
  }
});

for (const [name, newStore] of Object.entries({
  SQLite: () => undefined,
  PostgreSQL: () => postgres.store(),
})) {
  test(`${name}: keys are listed without their secrets, and revoking one ends its sign-ins`, async (t) => {
    const { server, owner } = await live(t, { store: newStore() });
    await owner.publish(table());
    const keys = "/v1/flows/table/keys";
    const { key, ...named } = (await owner.send("POST", keys, { name: "Chez Léa" })).json;
    const { key: kept, ...unnamed } = (await owner.send("POST", keys)).json;
    assert.deepEqual(new Set((await owner.get(keys)).json.keys), new Set([named, unnamed]));
    assertRefused(await owner.send("POST", keys, { name: "a\0" }), 400, "invalid_request");
    assertRefused(await owner.send("POST", "/v1/flows/none/keys"), 404, "unknown_flow");
    const { token } = (await signIn(server, ` ${key}\n`)).json;
    assert.equal((await owner.send("DELETE", `${keys}/${named.id}`)).status, 204);
    assertRefused(await owner.send("DELETE", `${keys}/${named.id}`), 404, "not_found");
    const statuses = [key, token, kept].map(
      async (bearer) => (await holderOf(server, bearer).get("/v1/flows")).status,
    );
    assert.deepEqual(await Promise.all(statuses), [401, 401, 200]);
  });

  test(`${name}: the owner's sign-in lasts until it is ended, or the key changes`, async (t) => {
    const env = {};
    const { server } = await live(t, { store: newStore(), env });
    const browser = async () => holderOf(server, (await signIn(server, API_KEY)).json.token);
    const [first, second] = [await browser(), await browser()];
    await first.publish(table());
    assertRefused(await first.get("/metrics"), 401, "unauthorized");
    assert.equal((await first.send("DELETE", "/v1/sign-ins/current")).status, 204);
    await server.crash();
    assert.deepEqual(
      [(await first.get("/v1/server")).status, (await second.get("/v1/server")).status],
      [401, 200],
    );
    env.ASKBACK_API_KEY = "another-key";
    await server.crash();
    assertRefused(await second.get("/v1/server"), 401, "unauthorized");
  });
}

test("wrong keys are rate-limited, which locks out neither another client nor a long key", async (t) => {
  for (const key of [API_KEY, "k".repeat(32)]) {
    const { server } = await live(t, {
      env: { ASKBACK_API_KEY: key },
      flags: ["--trust-proxy", "127.0.0.1"],
    });
    const from = async (address, bearer) =>
      (await holderOf(server, bearer).send("GET", "/v1/flows", undefined, { "x-forwarded-for": address }))
        .status;
    const guesses = await Promise.all(
      Array.from({ length: 40 }, (_, guess) => from("192.0.2.1", `guess-${guess}`)),
    );
    assert.deepEqual(new Set(guesses), new Set([401, 429]));
    assert.deepEqual(
      [await from("192.0.2.1", key), await from("192.0.2.2", key)],
      [key === API_KEY ? 429 : 200, 200],
    );
  }
});

test("the first request from an untrusted proxy is logged, and the owner is told", async (t) => {
  for (const flags of [[], ["--trust-proxy", "127.0.0.1"]]) {
    const { server, owner } = await live(t, { flags });
    const settings = async () => (await owner.get("/v1/server")).json;
    const { hasModel, hasMail, untrustedProxy } = await settings();
    assert.deepEqual([hasModel, hasMail, untrustedProxy], [false, false, undefined]);
    for (const address of ["192.0.2.1", "192.0.2.2"]) {
      await server.visit("/f/table", undefined, { headers: { "x-forwarded-for": address } });
    }
    assert.equal((await settings()).untrustedProxy, flags.length ? undefined : "127.0.0.1");
    await server.stop("SIGTERM");
    assert.equal(server.log().split("--trust-proxy 127.0.0.1").length - 1, flags.length ? 0 : 1);
  }
});

test("what a flow's key publishes counts towards its client's bytes", async (t) => {
  const { owner } = await live(t, { flags: ["--client-bytes-per-day", "1000"] });
  await owner.publish(table());
  const client = await owner.client();
  await client.publish(table("Where?", { description: "x".repeat(1000) }));
  assertRefused(await client.put(table("Again?")), 429, "rate_limited", true);
  await owner.publish(table("Again?"));
});

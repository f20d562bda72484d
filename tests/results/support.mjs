// Flows that keep results, visitors who finish them, and receivers on loopback.
import assert from "node:assert/strict";
import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import { parse } from "csv-parse/sync";
import PostalMime from "postal-mime";
import { SMTPServer } from "smtp-server";
import { createConversation } from "../../dist/index.js";
import { until } from "../support/server.mjs";

export const SECRET = `whsec_${Buffer.from("a test's own secret, of 32 bytes").toString("base64")}`;
export const UNLIMITED = [
  "--results-per-minute",
  "1000000",
  "--counts-per-minute",
  "1000000",
  "--client-results-per-day",
  "1000000",
];

export const SITE = {
  name: "site",
  label: "site",
  enum: [
    { value: "par", label: "Paris" },
    { value: "lys", label: "Lyon" },
  ],
};
export const GUESTS = { name: "guests", label: "guests", type: "integer", max: 12 };
export const NOTE = { name: "note", label: "note", verbatim: true };
export const IBAN = { name: "iban", label: "IBAN", format: "iban", sensitive: true };
export const AN_IBAN = "DE89370400440532013000";

export const asking = (id, fields, more) => ({ id, type: "questioner", question: `${id}?`, fields, ...more });

/** Asks for a site and a note, unless `more` has other steps. */
export const desk = (results = true, more = {}) => ({
  id: "desk",
  name: "Book a desk",
  results,
  steps: [asking("q", [SITE, NOTE], { allowExit: true })],
  ...more,
});

/** Starts a conversation with the server's first flow, and gives these replies. `last` is the last turn. */
export async function visit(server, replies, options) {
  const flowId = server.base.split("/").at(-1);
  const chat = await createConversation({ endpoint: server.url, flowId, ...options });
  let last = await chat.start();
  for (const reply of replies) last = await chat.reply(reply);
  return Object.assign(chat, { last });
}

/** What a backend's GET under the first flow gives. */
export async function read(server, path) {
  const { status, text, json } = await server.call(`${server.base}/${path}`);
  assert.equal(status, 200, text);
  return json;
}

export const listed = async (server, query = "") => (await read(server, `results?${query}`)).results;

/** The lines of the first flow's CSV, each by its headings. */
export async function sheet(server, query = "", delimiter = ",") {
  const { text } = await server.call(`${server.base}/results?format=csv&${query}`);
  return parse(text, { bom: true, columns: true, delimiter, record_delimiter: "\r\n" });
}

/** Deletes results of the first flow: `which` is "/ID" or a query. */
export const erase = (server, which) =>
  server.call(`${server.base}/results${which}`, undefined, { method: "DELETE" });

/** Waits until the newest result's first delivery passes `holds`, and gives it. */
export const delivery = (server, holds) =>
  until(async () => (await listed(server))[0].deliveries.slice(0, 1).find(holds));

/** Passes this process's posts to `…/route` through `alter`, which may change the body or throw. */
export function intercept(t, route, alter) {
  const fetch = globalThis.fetch;
  const posted = [];
  t.mock.method(globalThis, "fetch", async (resource, options) => {
    const request = new Request(resource, options);
    if (request.method !== "POST" || !request.url.endsWith(`/${route}`)) return fetch(request);
    const body = await request.json();
    posted.push(structuredClone(body));
    await alter?.(body);
    return fetch(request.url, { method: "POST", body: JSON.stringify(body) });
  });
  return posted;
}

/**
 * A real SMTP server that wants a password and, as Microsoft 365 does, allows three connections. While they are
 * set, `refusal` is its answer to every recipient, `unknown` lists those that do not exist, and it holds each mail
 * until `held` resolves. `options` are those of smtp-server.
 */
export async function mailServer(t, options = {}) {
  const inbox = { mails: [], refusal: undefined, unknown: [], held: undefined, signIns: [] };
  const server = new SMTPServer({
    disabledCommands: options.key ? [] : ["STARTTLS"],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 1,
    maxClients: 3,
    onAuth({ username, password }, { secure }, done) {
      inbox.signIns.push({ secure });
      done(password === "p@ss" ? null : new Error("wrong password"), { user: username });
    },
    onRcptTo({ address }, _, done) {
      const refusal = inbox.unknown.includes(address) ? "no such user" : inbox.refusal;
      done(refusal && new Error(refusal));
    },
    async onData(stream, { envelope }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      inbox.mails.push({ ...(await PostalMime.parse(await buffer(stream))), recipients });
      await inbox.held;
      done();
    },
    ...options,
  });
  // A server that a test kills resets its connection.
  server.on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  inbox.env = {
    ASKBACK_SMTP_URL: `smtp://forms:p%40ss@127.0.0.1:${server.server.address().port}`,
    ASKBACK_SMTP_FROM: "Forms <forms@example.org>",
  };
  return inbox;
}

// Webhooks and mail: where a result goes, and that a visitor's text stays text there.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gated, hangs, mock, scripted } from "../support/mocks.mjs";
import { askback, assertRefused, folderOf, serve, until } from "../support/server.mjs";
import { AN_IBAN, asking, delivery, desk, IBAN, listed, mailServer, NOTE, visit } from "./support.mjs";

const TAKEN = { body: {} };
const EMAIL = { name: "email", label: "e-mail", format: "email" };

async function sendAgain(server, medium) {
  const [{ id }] = await listed(server);
  return server.call(`${server.base}/results/${id}/deliveries/${medium}`, "");
}

test("a 410 ends a webhook's retries, no redirect is followed, and a delivery can be sent again", async (t) => {
  const elsewhere = await mock(t, () => TAKEN);
  const moved = { status: 307, headers: { location: elsewhere.url, "retry-after": "3600" }, body: {} };
  const hook = await scripted(t, { status: 410, body: {} }, moved, TAKEN);
  const server = await serve(t, [desk({ webhook: { url: hook.url } })]);
  await visit(server, ["Lyon", "by the window"]);
  const gone = await delivery(server, ({ error }) => error);
  assert.deepEqual([gone.state, gone.attempts, gone.dueAt], ["failed", 1, undefined]);

  assert.equal((await sendAgain(server, "webhook")).status, 204);
  const redirected = await delivery(server, ({ error }) => error?.includes("no redirect is followed"));
  assert.ok(Date.parse(redirected.dueAt) > Date.now() + 3_000_000);
  await sendAgain(server, "webhook");
  await delivery(server, ({ state }) => state === "delivered");
  assert.equal(new Set(hook.requests.map(({ headers }) => headers["webhook-id"])).size, 1);
  assert.deepEqual(elsewhere.requests, []);
  assertRefused(await sendAgain(server, "email"), 400, "invalid_request");
});

test("a webhook that hangs delays neither visitors, nor the flow's mail, nor another flow's webhook", async (t) => {
  const held = gated(TAKEN);
  const [slow, quick, inbox] = [await mock(t, held), await mock(t, () => TAKEN), await mailServer(t)];
  const flows = [
    desk({ webhook: { url: slow.url }, email: { to: "desk@example.org" } }),
    desk({ webhook: { url: quick.url } }, { id: "other" }),
  ];
  const server = await serve(t, flows, { env: inbox.env });
  await Promise.all(Array.from({ length: 10 }, () => visit(server, ["Lyon", "by the window"])));
  await visit(server, ["Paris", "by the door"], { flowId: "other" });
  await until(() => quick.requests.length === 1 && inbox.mails.length >= 10);
  held.open();
  await until(() => new Set(slow.requests.map(({ json }) => json.data.id)).size === 10);
});

test("mail goes only to the flow's addresses, and a visitor's text stays in its body", async (t) => {
  const inbox = await mailServer(t);
  const steps = [asking("q", [EMAIL, NOTE])];
  const to = ["accueil@example.org", "Chloé <chloe@example.org>"];
  const flow = desk({ email: { to } }, { name: "Réserver 会议室", locale: "fr", steps });
  const server = await serve(t, [flow], { env: inbox.env });
  inbox.refusal = "mailbox full";
  const note =
    "<b>été 你好</b>\r\nBcc: thief@example.net\r\n.\r\nRCPT TO:<thief@example.net>\ne-mail : faux\0";
  const { last } = await visit(server, ["sam@example.com", note]);
  assert.match((await delivery(server, ({ error }) => error)).error, /mailbox full/);
  inbox.refusal = undefined;
  await sendAgain(server, "email");

  const mail = await until(() => inbox.mails[0]);
  assert.deepEqual(mail.recipients, ["accueil@example.org", "chloe@example.org"]);
  assert.equal(mail.subject, `Réserver 会议室\u{a0}: Terminé (${last.conversationId.slice(0, 8)})`);
  assert.deepEqual(
    [mail.from.address, mail.replyTo[0].address, mail.bcc, mail.html],
    ["forms@example.org", "sam@example.com", undefined, undefined],
  );
  assert.deepEqual(mail.text.split(/\r?\n/).slice(0, 6), [
    "e-mail\u{a0}: sam@example.com",
    "note\u{a0}: <b>été 你好</b>",
    "    Bcc: thief@example.net",
    "    .",
    "    RCPT TO:<thief@example.net>",
    "    e-mail : faux\u{fffd}",
  ]);
  assert.doesNotMatch(server.log(), /p@ss|p%40ss/);
});

test("sensitive values are masked in every part of a delivery, unless the flow asks for them", async (t) => {
  const [hook, inbox] = [await mock(t, () => TAKEN), await mailServer(t)];
  const end = {
    id: "end",
    type: "end",
    outputs: { account: { ref: "bank.iban" }, typed: { ref: "bank.USER_RESPONSE" } },
  };
  const more = {
    handoff: { text: "We will call." },
    steps: [asking("bank", [IBAN]), asking("q", [NOTE]), end],
  };
  const results = (includeSensitive) => ({
    webhook: { url: hook.url, includeSensitive },
    email: { to: "desk@example.org", includeSensitive },
  });
  const server = await serve(t, [desk(results(false), more), desk(results(true), { ...more, id: "clear" })], {
    env: inbox.env,
  });
  const typed = "de89 3704 0044 0532 0130 00";
  await visit(server, [typed, `again: ${AN_IBAN}`]);
  await visit(server, [typed, { action: "handoff" }]);
  await until(() => hook.requests.length >= 2 && inbox.mails.length >= 2);
  for (const { text } of [...hook.requests, ...inbox.mails]) assert.doesNotMatch(text, /3704 ?0044/);
  assert.ok(inbox.mails.some(({ text }) => text.includes("Assistant: We will call.")));
  for (const { answers } of await listed(server)) assert.equal(answers.bank.iban, AN_IBAN);

  await visit(server, [typed, "by the window"], { flowId: "clear" });
  const { json } = await until(() => hook.requests.find(({ json }) => json.data.flow === "clear"));
  assert.deepEqual([json.data.answers.bank.iban, json.data.output.account], [AN_IBAN, AN_IBAN]);
  await until(() => inbox.mails.some(({ text }) => text.replaceAll(" ", "").includes(AN_IBAN)));
});

test("settings that cannot work are named, and lose no result", async (t) => {
  const hook = await mock(t, hangs);
  const flow = desk({
    webhook: { url: hook.url, secret: "whsec_not base64" },
    email: { to: "desk@example.org" },
  });
  const server = await serve(t, [flow]);
  await visit(server, ["Lyon", "by the window"]);
  const errors = await until(async () => {
    const errors = (await listed(server))[0].deliveries.map(({ error }) => error);
    return errors.every(Boolean) && errors;
  });
  assert.deepEqual(errors, [
    'the webhook\'s secret is not "whsec_" followed by base64',
    "mail needs ASKBACK_SMTP_URL and ASKBACK_SMTP_FROM",
  ]);
  assert.match(server.log(), /deliveries will wait: mail needs/);

  const cwd = folderOf(t, { "flows/desk.json": flow });
  for (const [env, cause] of [
    [{ ASKBACK_SMTP_URL: "mail://me:hunter2@127.0.0.1" }, /ASKBACK_SMTP_URL must be/],
    [{ ASKBACK_SMTP_URL: "smtp://me:hunter2@127.0.0.1" }, /ASKBACK_SMTP_FROM must be/],
  ]) {
    const { code, stderr } = await askback(["serve", "--flows", "flows", "--listen", "127.0.0.1:0"], {
      cwd,
      env,
    });
    assert.deepEqual([code, cause.test(stderr), stderr.includes("hunter2")], [1, true, false], stderr);
  }
});

test("a webhook's secret that is too short signs nothing", async (t) => {
  const hook = await mock(t, () => TAKEN);
  const server = await serve(t, [desk({ webhook: { url: hook.url, secret: "whsec_YWJj" } })]);
  await visit(server, ["Lyon", "by the window"]);
  assert.match((await delivery(server, ({ error }) => error)).error, /has 3 bytes and needs 24/);
  assert.match(server.log(), /has 3 bytes/);
  assert.deepEqual(hook.requests, []);
  assertRefused(await server.call(`${server.base}/webhook-secret`), 400, "invalid_request");
});

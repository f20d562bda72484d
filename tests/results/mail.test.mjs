// What the owner's mail says, and the digest that takes its place when there are many.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startPostgres } from "../server/support/postgres.mjs";
import { serve, until } from "../support/server.mjs";
import { asking, desk, erase, GUESTS, listed, mailServer, SITE, visit } from "./support.mjs";

const postgres = await startPostgres();
const MAILED = { email: { to: "desk@example.org" } };
const lines = (mail) => mail.text.trim().split(/\r?\n/);

test("the mail is in the flow's language, has remarks and inputs, and says nothing twice", async (t) => {
  const inbox = await mailServer(t);
  const day = { name: "day", label: { en: "day", fr: "jour" }, type: "date" };
  const references = ["q.guests", "q.day", "q.STATUS", "q.USER_RESPONSE", "inputs.product"];
  const outputs = {
    ...Object.fromEntries(references.map((ref, index) => [`copy${index}`, { ref }])),
    rate: { value: 4 },
  };
  const steps = [asking("q", [GUESTS, day]), { id: "end", type: "end", outputs }];
  const flow = desk(MAILED, { locales: ["en", "fr"], inputs: { product: {}, unused: {} }, steps });
  const server = await serve(t, [flow], { env: inbox.env });
  const options = { locale: "fr", inputs: { product: "tea" }, timeZone: "Europe/Paris" };
  const remark = "4 guests. Nous venons en fauteuil roulant.";
  await visit(server, [remark, { values: { day: "2031-05-06" } }], options);
  const [{ id, at }] = await listed(server);
  assert.deepEqual(lines(await until(() => inbox.mails[0])), [
    "guests: 4",
    "day: Tuesday 6 May 2031",
    "",
    `Remark: ${remark}`,
    "",
    "Inputs",
    "product: tea",
    "",
    "Output",
    "rate: 4",
    "",
    `Received: ${at.slice(0, 19).replace("T", " ")} (UTC)`,
    "Time zone of the answers: Europe/Paris",
    "Language: fr",
    `ID: ${id}`,
  ]);
});

test("the mail of a correction says what it replaces", async (t) => {
  const inbox = await mailServer(t);
  const server = await serve(t, [desk(MAILED, { steps: [asking("q", [GUESTS])] })], { env: inbox.env });
  const snapshot = (await visit(server, [])).snapshot();
  for (const reply of ["2", "6"]) await visit(server, [reply], { snapshot });
  const [{ replaces }] = await listed(server);
  const mail = await until(() => inbox.mails.find(({ text }) => text.includes("guests: 6")));
  assert.equal(mail.subject, `Book a desk: Completed (${replaces.slice(0, 8)}, corrected)`);
  assert.match(
    mail.text,
    new RegExp(`^The visitor finished this conversation again.*Replaces: ${replaces}`, "s"),
  );
});

for (const [name, newStore] of Object.entries({ SQLite: () => undefined, PostgreSQL: postgres.store })) {
  test(`${name}: past the rate, mails wait for one digest, which survives a crash`, async (t) => {
    const inbox = await mailServer(t);
    const flow = desk(MAILED, { steps: [asking("q", [SITE, GUESTS])] });
    // Periods are counted from 1970, so the first one ends at this time.
    const end = Date.now() + 12_000;
    const flags = ["--mails-before-digest", "2", "--digest-period", `${end}ms`];
    const server = await serve(t, [flow], { store: newStore(), env: inbox.env, flags });
    for (const guests of [1, 2, 3, 4, 5, 6]) await visit(server, [{ values: { site: "lys", guests } }]);
    const [sixth, fifth] = await listed(server);
    assert.deepEqual(sixth.deliveries, [
      { medium: "email", state: "pending", attempts: 0, dueAt: new Date(end).toISOString(), inDigest: true },
    ]);
    await erase(server, `/${fifth.id}`);
    await until(
      async () =>
        (await listed(server)).filter(({ deliveries }) => deliveries[0].state === "delivered").length === 2,
    );
    await server.crash();

    await until(async () =>
      (await listed(server)).every(({ deliveries }) => deliveries[0].state === "delivered"),
    );
    const [digest, ...others] = inbox.mails.slice(2);
    assert.deepEqual(
      [digest.subject, digest.replyTo, others],
      ["Book a desk: digest of results (3)", undefined, []],
    );
    assert.deepEqual(digest.text.match(/guests: \d/g), ["guests: 3", "guests: 4", "guests: 6"]);
    await server.call(`${server.base}/results/${sixth.id}/deliveries/email`, "");
    assert.match((await until(() => inbox.mails[3])).subject, /Completed/);
  });
}

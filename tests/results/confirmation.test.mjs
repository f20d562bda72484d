// The subject that a flow words for its owner, and the confirmation to its visitor, which must carry no spam.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startPostgres } from "../server/support/postgres.mjs";
import { mock, says, scripted } from "../support/mocks.mjs";
import { serve, until } from "../support/server.mjs";
import { AN_IBAN, asking, desk, IBAN, intercept, listed, mailServer, NOTE, SITE, visit } from "./support.mjs";

const postgres = await startPostgres();
const OWNER = "desk@example.org";
const EMAIL = { name: "email", label: "e-mail", format: "email" };
const NAME = { name: "name", label: "name", format: "name" };
const DAY = { name: "day", label: "day", type: "date" };
const confirming = (text, more) => ({
  email: { to: OWNER, confirmation: { to: { ref: "q.email" }, subject: "Thank you", text, ...more } },
});
const mailTo = (inbox, address) =>
  until(() => inbox.mails.find(({ recipients }) => recipients.includes(address)));
const confirmationOf = ({ deliveries }) => deliveries.find(({ medium }) => medium === "confirmation");

test("the owner gets the flow's subject, and the visitor a confirmation in their language", async (t) => {
  const inbox = await mailServer(t);
  const results = confirming(
    {
      en: "Hello {{ q.name }}: {{ q.site }}, {{ q.day }}.",
      fr: "Bonjour {{ q.name }} : {{ q.site }}, {{ q.day }}.",
    },
    { subject: { en: "Thank you", fr: "Merci, {{ q.name }}" } },
  );
  results.email.subject =
    "{% if q.site == 'lys' %}SOUTH {% endif %}{{ q.day }} {{ q.iban }} {{ step-2.note }}";
  const steps = [
    asking("q", [{ ...EMAIL, name: "boss" }, EMAIL, NAME, SITE, DAY, IBAN]),
    asking("step-2", [NOTE]),
  ];
  const flow = desk(results, { locales: ["en", "fr"], handoff: { text: "We will call." }, steps });
  const server = await serve(t, [flow], { env: inbox.env });
  const values = {
    boss: "boss@example.com",
    email: "zoe@example.com",
    name: "Zoé d’Arc",
    site: "lys",
    day: "2031-05-06",
    iban: AN_IBAN,
  };
  await visit(server, [{ values }, "a leak\r\nBcc: thief@example.net"], { locale: "fr" });

  const [owners, visitors] = [await mailTo(inbox, OWNER), await mailTo(inbox, values.email)];
  assert.deepEqual(
    [owners.subject, owners.recipients, owners.replyTo[0].address],
    ["SOUTH Tuesday 6 May 2031 •••• a leak Bcc: thief@example.net", [OWNER], values.email],
  );
  assert.deepEqual(
    [visitors.subject, visitors.text.trim(), visitors.recipients, visitors.replyTo],
    ["Merci, Zoé d’Arc", "Bonjour Zoé d’Arc : Lyon, mardi 6 mai 2031.", [values.email], undefined],
  );
  assert.doesNotMatch((await server.visit(server.base)).text, /Bonjour|SOUTH/);

  await visit(server, [{ values }, { action: "handoff" }]);
  assert.match((await until(() => inbox.mails[2])).subject, /^SOUTH .* \(Asked for a person\)$/);
  assert.equal(confirmationOf((await listed(server))[0]), undefined);
});

test("no free text or link of a visitor reaches a confirmation, by any way", async (t) => {
  const inbox = await mailServer(t);
  const spam = "buy v1agra at spam.example";
  const echo = {
    upper: spam.toUpperCase(),
    slug: "R-7-BUY-V1AGRA",
    [spam]: 1,
    reference: "R-1042",
    at: "19:30",
  };
  const tool = await mock(t, () => ({ body: echo }));
  const llm = await scripted(t, says("SPAM-V1AGRA"));
  const steps = [
    asking("q", [EMAIL, NAME, NOTE]),
    { id: "copy", type: "set", memory: { copied: { ref: "q.note" } } },
    { id: "book", type: "tool", tool: "book" },
    { id: "helper", type: "agent", system: "Help." },
  ];
  const ways = [
    "q.note",
    "q.note | upper",
    "q.note[:3]",
    "q.USER_RESPONSE",
    "q.email",
    "inputs.offer",
    "inputs.nested",
    "memory.copied",
    "book.upper",
    "book.slug",
    "book.BODY",
    "helper.answer",
    "sys.query",
    "sys.conversation_history",
  ];
  const text = `${ways.map((way) => `{{ ${way} }}`).join("\n")}\nKept: {{ q.name }}, {{ book.reference }}, {{ book.at }}, {{ inputs.price }}`;
  const flow = desk(confirming(text, { subject: "{{ q.note }}{{ inputs.offer }}" }), {
    public: true,
    inputs: { offer: {}, nested: {}, price: {} },
    memory: { copied: {} },
    tools: [{ name: "book", url: tool.url }],
    steps,
  });
  const server = await serve(t, [flow], { env: inbox.env, llm });
  const values = { email: "spam.example@example.com", name: "Jo St.John", note: spam };
  await visit(server, [{ values }], { inputs: { offer: spam, nested: { [spam]: [spam] }, price: 9.5 } });
  await mailTo(inbox, OWNER);
  const mail = await mailTo(inbox, values.email);
  assert.doesNotMatch(mail.subject + mail.text, /buy|v1agra|spam/i);
  assert.match(mail.text, /^Kept: Jo St John, R-1042, 19:30, 9\.5$/m);
});

test("a conversation's id is the page's choice, so only a random one is shown", async (t) => {
  const inbox = await mailServer(t);
  const flow = desk(confirming("{{ sys.conversation_id }}"), { steps: [asking("q", [EMAIL])] });
  const server = await serve(t, [flow], { env: inbox.env });
  const { last } = await visit(server, ["jo@example.com"]);
  intercept(t, "results", (body) => Object.assign(body, { id: "buy-cheap-watches-today" }));
  await visit(server, ["al@example.com"]);
  await until(() => inbox.mails.length === 4);
  const mails = [await mailTo(inbox, "jo@example.com"), await mailTo(inbox, "al@example.com")];
  assert.deepEqual(
    mails.map(({ text }) => text.trim()),
    [last.conversationId, "…"],
  );
});

for (const [name, newStore] of Object.entries({ SQLite: () => undefined, PostgreSQL: postgres.store })) {
  test(`${name}: confirmations have daily caps for a mailbox, a client and a flow`, async (t) => {
    const inbox = await mailServer(t);
    const flags = [
      "--mailbox-confirmations-per-day",
      "2",
      "--client-confirmations-per-day",
      "3",
      "--confirmations-per-day",
      "3",
    ];
    const flow = desk(confirming("We have it."), { steps: [asking("q", [EMAIL])] });
    const server = await serve(t, [flow], { store: newStore(), env: inbox.env, flags });
    async function refusalFor(email) {
      await visit(server, [{ values: { email } }]);
      return confirmationOf((await listed(server))[0]).error?.match(/^this (\w+) has had/)[1];
    }
    const settled = () =>
      until(async () =>
        (await listed(server))
          .flatMap(({ deliveries }) => deliveries)
          .every(({ state }) => state !== "pending"),
      );
    const refusals = [];
    for (const email of ["jo@example.com", "J.o+2@example.com", "jo+3@example.com", "al@example.com"])
      refusals.push(await refusalFor(email));
    await settled();
    // A client's share is counted in memory, and the others in the store.
    await server.crash();
    for (const email of ["jo@example.com", "al@example.com", "bo@example.com"])
      refusals.push(await refusalFor(email));
    assert.deepEqual(refusals, [undefined, undefined, "mailbox", "client", "mailbox", undefined, "flow"]);
    await settled();
    const toOwner = inbox.mails.filter(({ recipients }) => recipients[0] === OWNER);
    assert.deepEqual([toOwner.length, inbox.mails.length], [7, 10]);

    await server.call(`${server.base}/results/${(await listed(server))[0].id}/deliveries/confirmation`, "");
    assert.equal((await mailTo(inbox, "bo@example.com")).text.trim(), "We have it.");
  });
}

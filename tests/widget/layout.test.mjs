// What has to be in sight, on small screens and on pages that are hard on a widget.
import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/server.mjs";
import { AREA, asking, NOTE, TABLE } from "./flows.mjs";
import { PHONE, visit } from "./visit.mjs";

for (const style of ["transform: translateZ(0)", "filter: blur(0)", "contain: paint", "color: red"]) {
  test(`under an ancestor with ${style}, the launcher and the panel are in the screen's corner`, async (t) => {
    const css = `main { ${style}; width: 300px; height: 3000px; }`;
    const chat = await visit(t, {
      flow: TABLE,
      attributes: "",
      css,
      device: { viewport: { width: 1000, height: 800 } },
    });
    const corner = async (part) => {
      const { x, y, width, height } = await chat.part(part).boundingBox();
      return `${x + width} ${y + height}`;
    };
    await until(async () => (await corner("launcher")) === "980 780");
    // Where nothing displaces it, it keeps the layer that the site gave it.
    assert.equal(
      await chat.part("launcher").evaluate((node) => node.popover === null),
      style === "color: red",
    );
    await chat.part("launcher").click();
    await chat.pick("Bar");
    assert.equal(await corner("panel"), "980 712");
    await chat.part("close").click();
    await chat.part("panel").waitFor({ state: "hidden" });
    await chat.part("launcher").click();
    await chat.asked("Guests");
  });
}

test("a long summary keeps its buttons in sight, and a long text takes its row's whole width", async (t) => {
  const many = Array.from({ length: 16 }, (_, n) => ({ ...AREA, name: `area${n}` }));
  const note = "The tap in the kitchen has dripped since Monday, and now the cupboard under it is wet.";
  const values = { note, ...Object.fromEntries(many.map(({ name }) => [name, "Bar"])) };
  const flow = asking([NOTE, ...many], { confirm: true });
  const chat = await visit(t, { flow, properties: { values }, device: PHONE });
  const [yes, text, summary, log] = await Promise.all(
    [
      chat.part("suggestion").first(),
      chat.part("summary").getByText(note),
      chat.part("summary"),
      chat.part("log"),
    ].map((part) => part.boundingBox()),
  );
  assert.ok(text.y >= log.y && yes.y + yes.height <= log.y + log.height);
  assert.ok(text.width > summary.width * 0.9);
});

test("a flow's name is the default heading, in the conversation's language", async (t) => {
  const name = { en: "Book a table", fr: "Réserver" };
  const flow = { ...asking([AREA]), name, locale: undefined, locales: ["en", "fr"] };
  const chat = await visit(t, { flow, attributes: 'inline locale="fr-CA"' });
  await chat.part("header").getByText("Réserver").waitFor();
  await chat.host.evaluate((host) => host.setAttribute("heading", "Chez nous"));
  await chat.part("header").getByText("Chez nous").waitFor();
});

test("a name, an e-mail address and a phone number are typed in a box that the browser can fill", async (t) => {
  const steps = [
    [{ name: "first", label: "First name", format: "name" }, "given-name words", "Sam"],
    [{ name: "last", label: "Surname", format: "name" }, "family-name words", "Okafor"],
    [{ name: "mail", label: "Mail", format: "email" }, "email none", "sam@example.org"],
    [{ name: "phone", label: "Phone", format: "phone" }, "tel none", "+1 202 555 0100"],
  ];
  const alone = (field) => ({ id: field.name, type: "questioner", fields: [field] });
  const flow = { id: "contact", steps: [...steps.map(([field]) => field), NOTE].map(alone) };
  const chat = await visit(t, { flow, device: PHONE });
  for (const [, hints, reply] of steps) {
    const [autocomplete, capitals] = hints.split(" ");
    await chat.page
      .locator(`input[autocomplete=${autocomplete}][autocapitalize=${capitals}][spellcheck=false]`)
      .waitFor();
    await chat.type(reply);
  }
  await chat.page.locator("textarea[autocomplete=off][spellcheck=true]:focus").waitFor();
});

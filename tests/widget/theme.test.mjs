import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { quote } from "../files/support.mjs";
import { AREA, asking, DAY, GUESTS, SEAT, TABLE } from "./flows.mjs";
import { served } from "./served.mjs";
import { visit } from "./visit.mjs";

const manifest = JSON.parse(readFileSync("dist/custom-elements.json", "utf8"));
const element = manifest.modules.flatMap(({ declarations }) => declarations).find(({ tagName }) => tagName);
const names = (list) => list.map(({ name }) => name).sort();

const OFFLINE = `chat.transport = () => Promise.reject(Object.assign(new Error("away"), { retryable: true }));`;

/** Each variable's test value, and where it must show. */
const VARIABLES = {
  "--askback-accent": ["rgb(1, 2, 3)", "launcher", "backgroundColor"],
  "--askback-on-accent": ["rgb(4, 5, 6)", "user", "color"],
  "--askback-background": ["rgb(7, 8, 9)", "panel", "backgroundColor"],
  "--askback-surface": ["rgb(10, 11, 12)", "assistant", "backgroundColor"],
  "--askback-text": ["rgb(13, 14, 15)", "assistant", "color"],
  "--askback-muted": ["rgb(16, 17, 18)", "close", "color"],
  "--askback-border": ["rgb(19, 20, 21)", "header", "borderBottomColor"],
  "--askback-danger": ["rgb(22, 23, 24)", "error", "color", "svg"],
  "--askback-font": ["serif", "input", "fontFamily"],
  "--askback-radius": ["3px", "panel", "borderTopLeftRadius"],
  "--askback-width": ["444px", "panel", "width"],
  "--askback-height": ["555px", "panel", "height"],
  "--askback-offset": ["7px", "launcher", "right"],
  "--askback-z-index": ["42", "launcher", "zIndex"],
};

for (const theme of ["light", "dark"]) {
  test(`every variable of the manifest takes effect in the ${theme} theme`, async (t) => {
    assert.deepEqual(Object.keys(VARIABLES).sort(), names(element.cssProperties));
    const css = `:root { ${Object.entries(VARIABLES)
      .map(([name, [value]]) => `${name}: ${value};`)
      .join("")} }`;
    const chat = await visit(t, {
      flow: TABLE,
      attributes: `theme="${theme}"`,
      css,
      script: `${OFFLINE} chat.open();`,
    });
    await chat.pick("Bar");
    await chat.type("it depends on the weather");
    await chat.part("error").waitFor();
    for (const [name, [value, ...where]] of Object.entries(VARIABLES)) {
      assert.equal(await chat.style(...where), value, name);
    }
  });
}

test("every part of the manifest can be styled, and there is no other", async (t) => {
  const parts = names(element.cssParts);
  const css = parts.map((name) => `askback-chat::part(${name}) { --styled-${name}: 1; }`).join("");
  const flow = asking(
    [
      SEAT,
      DAY,
      { ...GUESTS, max: 5, scale: {} },
      { ...DAY, name: "visit", open: { weekly: { "mon-sun": ["09:00-17:00"] } } },
    ],
    { confirm: true },
  );
  const script = `chat.transport = () => new Promise((_, reject) => { window.fail = () => reject({ retryable: true }); });
    chat.open();`;
  const chat = await visit(t, { flow, attributes: "", css, script });
  const seen = new Map();
  async function lookAt(next, shown = chat) {
    await shown.part(next).first().waitFor();
    const found = await shown.page
      .locator("[part]")
      .evaluateAll((nodes) =>
        nodes.flatMap((node) =>
          [...node.part].map((name) => [name, getComputedStyle(node).getPropertyValue(`--styled-${name}`)]),
        ),
      );
    for (const [name, styled] of found) seen.set(name, styled);
  }
  await lookAt("filter");
  await chat.pick("Siège 100");
  await chat.type("it depends on the weather");
  await chat.page.waitForFunction(() => window.fail);
  await chat.part("input").fill("or the wind");
  await chat.part("input").press("Enter");
  await lookAt("queued");
  await chat.page.evaluate(() => window.fail());
  await lookAt("error");
  await chat.part("picker").fill("2031-05-06");
  await chat.part("submit").click();
  await chat.part("point").first().click();
  await lookAt("calendar");
  await chat.part("day").and(chat.page.locator(":enabled")).last().click();
  await chat.pick("Yes, that's correct");
  await lookAt("ending");
  // A file needs a server to go to.
  await lookAt("files", (await served(t, quote(), undefined, { css })).chat);
  assert.deepEqual(Object.fromEntries(seen), Object.fromEntries(parts.map((name) => [name, "1"])));
});

test("the colours follow the visitor's setting, unless theme says otherwise", async (t) => {
  const chat = await visit(t, { flow: TABLE });
  const look = async (theme, colorScheme) => {
    await chat.page.emulateMedia({ colorScheme });
    await chat.host.evaluate((host, value) => host.setAttribute("theme", value), theme);
    return [await chat.style("panel", "backgroundColor"), await chat.style("suggestion", "color")];
  };
  const [light, dark] = [await look("auto", "light"), await look("auto", "dark")];
  assert.notDeepEqual(light, dark);
  assert.deepEqual(await look("light", "dark"), light);
  assert.deepEqual(await look("dark", "light"), dark);
});

test("the page's text styles stay out", async (t) => {
  const css =
    "html { font-size: 62.5% } body { text-transform: uppercase; letter-spacing: 5px; text-align: center }";
  const chat = await visit(t, { flow: asking([AREA]), css });
  assert.equal(await chat.style("message", "textTransform"), "none");
  assert.equal(await chat.style("message", "letterSpacing"), "normal");
  assert.equal(await chat.style("message", "fontSize"), "15px");
});

test("the notice, the avatar and the heading show, and the fallback does not", async (t) => {
  const content = '<p slot="notice">Privacy</p><b slot="avatar">Logo</b><a href="/contact">Fallback</a>';
  const chat = await visit(t, { flow: TABLE, attributes: 'inline heading="Bookings"', content });
  await chat.asked("First question");
  const visible = ["Privacy", "Logo", "Bookings", "Fallback"].map((text) =>
    chat.page.getByText(text).isVisible(),
  );
  assert.deepEqual(await Promise.all(visible), [true, true, true, false]);
});

// What a visitor can do with, and see of, the widget on a page.

/** Records the widget's events and the page's policy violations. Runs in the page, before its scripts. */
export function record() {
  window.events = [];
  for (const type of ["turn", "done", "error"]) {
    addEventListener(`askback-${type}`, ({ detail }) => {
      const plain = type === "error" ? { code: detail.code, message: detail.message } : detail;
      window.events.push({ type, detail: plain });
    });
  }
  addEventListener("securitypolicyviolation", ({ violatedDirective, blockedURI }) => {
    if (!blockedURI.endsWith("favicon.ico"))
      window.events.push({ type: "violation", detail: violatedDirective });
  });
}

/** Opens `url` in `page`, and returns the widget's controls. */
export async function visitor(page, url) {
  // Generous, since these tests measure nothing and the machine may be loaded.
  page.setDefaultTimeout(Number(process.env.ASKBACK_TEST_TIMEOUT_MS ?? 60_000));
  await page.addInitScript(record);
  await page.goto(url);
  const part = (name) => page.locator(`askback-chat [part~="${name}"]`);
  const events = (wanted) =>
    page.evaluate(
      (name) => window.events.filter(({ type }) => type === name).map(({ detail }) => detail),
      wanted,
    );
  async function first(type) {
    await page.waitForFunction((name) => window.events.some(({ type }) => type === name), type);
    return (await events(type))[0];
  }
  return {
    page,
    part,
    events,
    host: page.locator("askback-chat"),
    output: () => first("done"),
    error: () => first("error"),
    said: () => part("user").allInnerTexts(),
    /** Waits until `text` is in what the flow said after the visitor's last message. */
    asked: (text) =>
      part("assistant").and(page.locator(':not(:has(~ [part~="user"]))')).getByText(text).first().waitFor(),
    pick: (name) =>
      part("suggestion")
        .and(page.getByRole("button", { name, exact: true, disabled: false }))
        .last()
        .click(),
    async type(text) {
      await part("assistant").first().waitFor();
      await part("typing").waitFor({ state: "hidden" });
      await part("input").fill(text);
      await part("input").press("Enter");
    },
    style: (name, property, inside = ":scope") =>
      part(name)
        .first()
        .locator(inside)
        .evaluate((node, key) => getComputedStyle(node)[key], property),
    async reload() {
      await page.reload();
      await first("turn");
    },
    inNewTab: async () => visitor(await page.context().newPage(), url),
  };
}

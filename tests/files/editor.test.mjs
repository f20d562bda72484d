// A file field in the editor, whose trial sends no file anywhere.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openPreview, order } from "../preview/page.mjs";
import { png } from "./support.mjs";

test("a field becomes a file field with its rules, and is tried with no server", async (t) => {
  const fields = [{ name: "plan", label: "plan", maxLength: 9 }];
  const { page, select, control, fill, flow, hears } = await openPreview(t, {
    flow: order({ fields }, { results: true }),
  });
  await select("cup");
  await control("Type").selectOption("File or photo");
  await page.getByText("Choices and rules", { exact: true }).click();
  await fill("Kinds of file", "image/*, application/pdf");
  await fill("Largest size, in MB", "2.5");
  const expected = {
    name: "plan",
    label: "plan",
    type: "file",
    accept: ["image/*", "application/pdf"],
    maxBytes: 2_621_440,
  };
  assert.deepEqual((await flow()).steps[0].fields[0], expected);
  await page.getByText("2 MB").waitFor();
  await page
    .locator('askback-chat input[type="file"]')
    .setInputFiles({ name: "plan.png", mimeType: "image/png", buffer: png() });
  await hears("Thank you");
});

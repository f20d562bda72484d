import assert from "node:assert/strict";
import { test } from "node:test";
import { API_KEY, serve } from "../support/server.mjs";
import { assertAccessible, open, PHONE } from "../widget/visit.mjs";
import { asking, desk, read, UNLIMITED, visit } from "./support.mjs";

const SCORE = { name: "score", label: "Score", type: "integer", min: 0, max: 10, scale: {} };
const STARS = {
  ...SCORE,
  name: "food",
  label: "Food",
  min: 1,
  max: 5,
  scale: { style: "stars" },
  skippable: true,
};

test("each scale has its distribution and mean, in which a corrected result counts once", async (t) => {
  const server = await serve(t, [desk(true, { steps: [asking("q", [STARS, SCORE])] })], { flags: UNLIMITED });
  for (const replies of [
    ["five stars", "10/10"],
    ["4", "9"],
    [{ action: "skip" }, "7"],
  ])
    await visit(server, replies);
  const chat = await visit(server, ["3"]);
  const snapshot = chat.snapshot();
  await chat.reply("0");
  await visit(server, ["6"], { snapshot });

  assert.deepEqual((await read(server, "ratings")).ratings, [
    { step: "q", field: "food", min: 1, counts: [0, 0, 1, 1, 1], mean: 4 },
    {
      step: "q",
      field: "score",
      min: 0,
      counts: [0, 0, 0, 0, 0, 0, 1, 1, 0, 1, 1],
      mean: 8,
      netPromoterScore: 25,
    },
  ]);
  assert.equal((await read(server, "ratings?to=2001-01-01")).ratings[0].mean, undefined);
  assert.equal((await server.visit(`${server.base}/ratings`)).status, 401);

  const owner = await open(t, `${server.url}/results/`, PHONE);
  await owner.page.locator("#key").fill(API_KEY);
  await owner.page.keyboard.press("Enter");
  const figures = owner.page.locator(".rating .figures").last();
  assert.match(await figures.innerText(), /Mean: 8\s+Net promoter score: 25\s+Answers: 4/);
  await assertAccessible(owner);
});

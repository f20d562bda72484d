// `npm run bench:files`: the memory that 20 uploads of 10 MB at once add to the server. It runs on Linux, whose /proc
// gives the memory.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { png, pngOfSize, quote, upload } from "../../tests/files/support.mjs";
import { serve } from "../../tests/support/server.mjs";

const [UPLOADS, BYTES, MOST_MEGABYTES] = [20, 10_000_000, 60];

/** @type {(() => unknown)[]} */
const cleanups = [];
const scope = { after: (/** @type {() => unknown} */ cleanup) => cleanups.push(cleanup) };
try {
  const server = await serve(scope, [quote(true, { maxBytes: BYTES })]);
  /** @type {(name: "VmRSS" | "VmHWM") => number} */
  const megabytes = (name) =>
    (Number(readFileSync(`/proc/${server.pid()}/status`, "utf8").match(`${name}:\\s+(\\d+)`)?.[1]) * 1024) /
    1e6;
  await upload(server, png());
  const [before, file] = [megabytes("VmRSS"), pngOfSize(BYTES)];
  const replies = await Promise.all(Array.from({ length: UPLOADS }, () => upload(server, file)));
  for (const { json, text } of replies) assert.equal(json.size, BYTES, text);
  const added = megabytes("VmHWM") - before;
  console.log(
    `${UPLOADS} uploads of ${BYTES / 1e6} MB at once added ${added.toFixed(1)} MB to ${before.toFixed(1)} MB`,
  );
  if (added >= MOST_MEGABYTES) {
    console.error(`That is not under ${MOST_MEGABYTES} MB.`);
    process.exitCode = 1;
  }
} finally {
  for (const cleanup of cleanups.reverse()) await cleanup();
}

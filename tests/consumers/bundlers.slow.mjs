import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { serveSite } from "../widget/site.mjs";
import { snippet } from "../widget/snippets.mjs";
import { open } from "../widget/visit.mjs";
import { ASKED, assertPageAsks, assertPageWorks, CONVERSED, install, run, start } from "./consumer.mjs";

const viteDev = (t, folder) => start(t, folder, "vite", (port) => ["--host", "127.0.0.1", "--port", port]);

async function assertAllWorks(t, url, outputs) {
  await assertPageWorks(t, url, outputs);
  await assertPageAsks(t, url);
}

// Before version 8, Vite's dev server loses the files that a dependency names by URL.
for (const version of ["8.4.5", "7.3.8"]) {
  test(`Vite ${version} with React`, async (t) => {
    const folder = await install("vite", `vite@${version}`);
    await t.test("dev", async (t) => assertAllWorks(t, await viteDev(t, folder)));
    await t.test("build", async (t) => {
      await run(folder, "npx", "vite", "build");
      await assertAllWorks(t, (await serveSite(t, { root: join(folder, "dist") })).url);
    });
  });
}

test("the manual's React snippet", async (t) => {
  const folder = await install("vite");
  writeFileSync(join(folder, "booking.jsx"), snippet("react"));
  writeFileSync(
    join(folder, "main.jsx"),
    `import { createRoot } from "react-dom/client";
    import { Booking } from "./booking.jsx";
    import { flow } from "./conversation.js";
    const show = (output) => document.body.append("Booked for " + output.guests);
    createRoot(document.querySelector("#root")).render(<Booking flow={flow} guests={6} onBooked={show} />);`,
  );
  const chat = await open(t, await viteDev(t, folder));
  await chat.pick("Terrace");
  await chat.page.getByText("Booked for 6").waitFor();
});

test("webpack", async (t) => {
  const folder = await install("webpack");
  for (const mode of ["production", "development"]) {
    await t.test(mode, async (t) => {
      await run(folder, "npx", "webpack", "--mode", mode);
      await assertAllWorks(t, (await serveSite(t, { root: folder })).url);
    });
  }
});

test("Next.js, with server rendering", async (t) => {
  const folder = await install("next");
  for (const bundler of ["--turbopack", "--webpack"]) {
    await t.test(bundler, async (t) => {
      await run(folder, "npx", "next", "build", bundler);
      const url = await start(t, folder, "next", (port) => [
        "start",
        "--hostname",
        "127.0.0.1",
        "--port",
        port,
      ]);
      assert.match(await (await fetch(url)).text(), /<askback-chat inline/);
      await assertAllWorks(t, url, ["server", "result"]);
    });
  }
});

test("workerd, bundled by wrangler", async (t) => {
  const folder = await install("workerd");
  await run(folder, "npx", "wrangler", "deploy", "--dry-run", "--outdir", "out");
  const wasm = readdirSync(join(folder, "out")).filter((name) => name.endsWith(".wasm"));
  const modules = wasm.map((name) => `(name = "${name}", wasm = embed "out/${name}")`);
  writeFileSync(
    join(folder, "config.capnp"),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [(name = "main", worker = (
        modules = [(name = "worker.js", esModule = embed "out/worker.js"), ${modules}],
        compatibilityDate = "2026-01-01"))],
      sockets = [(name = "http", http = (), service = "main")]);`,
  );
  const url = await start(t, folder, "workerd", (port) => [
    "serve",
    "config.capnp",
    `--socket-addr=http=127.0.0.1:${port}`,
  ]);
  assert.deepEqual(await (await fetch(url)).json(), [CONVERSED, ASKED]);
});

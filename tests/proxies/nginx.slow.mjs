// The server behind the real nginx, set up as docs/deployment.md says, and with nginx's default of HTTP/1.0.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { parse } from "csv-parse/sync";
import { desk, visit } from "../results/support.mjs";
import { startPostgres } from "../server/support/postgres.mjs";
import { psql } from "../server/support/stored.mjs";
import { API_KEY, folderOf, freePort, serve } from "../support/server.mjs";
import { listening, program } from "./programs.mjs";

const RESULTS = 3000;
const postgres = await startPostgres();
const docs = readFileSync(new URL("../../docs/deployment.md", import.meta.url), "utf8");
const [, SNIPPET] = docs.match(/```nginx\n(.*?)```/s);

async function startNginx(t, snippet, upstream) {
  const port = await freePort();
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  const conf = `daemon off; master_process off; pid pid; events {} http { ${paths.join(" ")} access_log off;
    server { listen 127.0.0.1:${port}; ${snippet.replaceAll("http://127.0.0.1:8787", upstream)} } }`;
  await listening(t, port, program("nginx"), ["-p", folderOf(t, { conf }), "-c", "conf", "-e", "stderr"]);
  return `http://127.0.0.1:${port}`;
}

/** A server with one real result, and copies of it. */
async function serveManyResults(t) {
  const server = await serve(t, [desk()], { store: postgres.store() });
  await visit(server, ["Lyon", "by the window ".repeat(20)]);
  psql(
    server.store,
    `INSERT INTO askback_results SELECT (jsonb_populate_record(one, jsonb_build_object(
       'result_id', md5(n::text), 'kept_at', kept_at - n))).* FROM askback_results one, generate_series(2, ${RESULTS}) n`,
  );
  return server;
}

for (const [name, snippet] of Object.entries({
  "as documented": SNIPPET,
  "over HTTP/1.0": SNIPPET.replace(/proxy_http_version.*/, ""),
})) {
  test(`${name}: a whole export arrives, and one whose server dies is a failed download`, async (t) => {
    const server = await serveManyResults(t);
    const url = `${await startNginx(t, snippet, server.url)}${server.base}/results?format=csv`;
    const download = () => fetch(url, { headers: { authorization: `Bearer ${API_KEY}` } });
    assert.equal(parse(await (await download()).text(), { bom: true }).length, RESULTS + 1);

    const begun = await download();
    await server.stop("SIGKILL");
    assert.equal(begun.status, 200);
    await assert.rejects(begun.text(), /terminated/);
  });
}

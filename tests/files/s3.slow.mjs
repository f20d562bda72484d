// Two replicas that share a bucket on a real S3 server, SeaweedFS. It is installed from conda-forge if it is missing.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { attempt, cache, stop, which } from "../../scripts/shell.mjs";
import { listed, visit } from "../results/support.mjs";
import { startPostgres } from "../server/support/postgres.mjs";
import { assertRefused, folderOf, freePort, launch, serve, until } from "../support/server.mjs";
import { bytesOf, download, photo, png, quote, upload } from "./support.mjs";

const postgres = await startPostgres();

function weed() {
  const installed = join(cache, "seaweedfs", "bin", "weed");
  const find = () => process.env.WEED_BIN ?? which("weed") ?? (existsSync(installed) ? installed : undefined);
  const conda = which("micromamba", "mamba", "conda");
  if (!find() && conda)
    attempt(conda, ["create", "-y", "-q", "-p", join(cache, "seaweedfs"), "-c", "conda-forge", "seaweedfs"]);
  return find() ?? stop("This test needs SeaweedFS. Install it, or set WEED_BIN.");
}

/** Gives the environment for its bucket "forms", and what that holds under "uploads". */
async function startS3(t) {
  const identity = {
    name: "askback",
    credentials: [{ accessKey: "id", secretKey: "secret" }],
    actions: ["Admin"],
  };
  const cwd = folderOf(t, { "s3.json": { identities: [identity] } });
  const ports = {};
  for (const part of ["master", "volume", "filer", "s3"]) {
    for (const flag of [`${part}.port`, `${part}.port.grpc`]) ports[flag] = await freePort();
  }
  const flags = `server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -s3 -s3.config=s3.json -s3.port.iceberg=0
    -master.telemetry=false -master.volumeSizeLimitMB=64 -volume.max=20`.split(/\s+/);
  const running = launch(
    weed(),
    [...flags, ...Object.entries(ports).map(([flag, port]) => `-${flag}=${port}`)],
    { cwd },
  );
  t.after(() => running.stop());
  const [endpoint, bucket] = [
    `http://127.0.0.1:${ports["s3.port"]}`,
    `http://127.0.0.1:${ports["filer.port"]}/buckets/forms/`,
  ];
  await until(() => {
    assert.equal(running.child.exitCode, null, running.stderr);
    return fetch(endpoint).catch(() => false);
  });
  assert.ok((await fetch(bucket, { method: "POST" })).ok);
  return {
    env: {
      AWS_ENDPOINT: endpoint,
      AWS_ALLOW_HTTP: "true",
      AWS_ACCESS_KEY_ID: "id",
      AWS_SECRET_ACCESS_KEY: "secret",
    },
    has: async (id) => (await fetch(`${bucket}uploads/${id}`, { method: "HEAD" })).ok,
  };
}

test("a file that one replica takes is served by another, and erased from the bucket", async (t) => {
  const [s3, store] = [await startS3(t), postgres.store()];
  const flags = ["--files", "s3://forms/uploads", "--unclaimed-file-retention", "60s"];
  const start = (env) =>
    serve(t, [quote(true, { maxBytes: 20_000_000, multiple: true })], {
      store,
      flags,
      env: { ...s3.env, ...env },
    });
  const [one, other] = [await start(), await start()];
  // Past 5 MiB, a file goes up in parts.
  const large = Buffer.concat([png(), randomBytes(12_000_000)]);
  await visit(one, [{ files: [photo(), photo("large.png", large)] }, "Under the sink"]);
  const [result] = await listed(other);
  const [small, { id }] = result.answers.p.photo;
  assert.deepEqual(await bytesOf(download(other, small.id)), png());
  assert.ok(large.equals(await bytesOf(download(other, id))));
  assert.ok(await s3.has(id));
  await other.call(`${other.base}/results/${result.id}`, undefined, { method: "DELETE" });
  await until(async () => !(await s3.has(id)));

  const locked = await start({ AWS_SECRET_ACCESS_KEY: "wrong" });
  assertRefused(await upload(locked, png()), 503, "store_unavailable", true);
  await until(() => /the storage of files failed/.test(locked.log()));
});

// `npm run release`: the server as one binary for this platform, and the npm tarballs, in release/.
//
//   npm run release -- [--profile NAME] [--out DIR] [pages] [server] [package]
//
// With no part named, all three are made. The release workflow makes them on different machines.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { buildServerForCheckout, buildServerWithPages, EXECUTABLE } from "./server.mjs";
import { installPackages } from "./setup/packages.mjs";
import { useRust } from "./setup/rust.mjs";
import { quick, root, run, stop } from "./shell.mjs";

const { values, positionals } = parseArgs({
  options: { profile: { type: "string" }, out: { type: "string" } },
  allowPositionals: true,
});
const profile = values.profile ?? (quick ? "dev" : "production");
const out = resolve(values.out ?? join(root, "release"));
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

function buildPages() {
  installPackages();
  useRust();
  for (const part of ["wasm", "js", "preview"]) run(process.execPath, [`scripts/build-${part}.mjs`]);
}

/** Writes the binary, and the npm package that holds it. */
function releaseServer() {
  useRust();
  const binary = join(out, EXECUTABLE);
  cpSync(buildServerWithPages(profile), binary);
  // Otherwise the checkout's own server would go on serving these pages after they are rebuilt.
  if (profile === "dev") buildServerForCheckout();
  const { platform, arch } = process;
  pack(
    {
      name: `@askback/${platform}-${arch}`,
      version: manifest.version,
      description: `The askback command for ${platform} on ${arch}.`,
      license: manifest.license,
      os: [platform],
      cpu: [arch],
      ...(platform === "linux" && { libc: ["glibc"] }),
      preferUnplugged: true,
    },
    { [EXECUTABLE]: binary },
  );
}

/** Writes the `askback` package. It depends on the platforms whose tarballs are there, and npm installs one of them. */
function releasePackage() {
  const suffix = `-${manifest.version}.tgz`;
  const platforms = readdirSync(out)
    .filter((name) => name.endsWith(suffix))
    .flatMap((name) => name.slice(0, -suffix.length).match(/^askback-(\w+-\w+)$/)?.[1] ?? []);
  if (platforms.length === 0) stop(`${out} holds no platform's package; release the server first`);
  const optionalDependencies = Object.fromEntries(
    platforms.map((name) => [`@askback/${name}`, manifest.version]),
  );
  const files = [...manifest.files, "README.md"].map((name) => [name, join(root, name)]);
  pack(
    { ...manifest, scripts: undefined, devDependencies: undefined, optionalDependencies },
    Object.fromEntries(files),
  );
}

/**
 * @param {object} description The package.json.
 * @param {Record<string, string>} files Where each of the package's files and folders is copied from.
 */
function pack(description, files) {
  const folder = mkdtempSync(join(tmpdir(), "askback-release-"));
  const legal = { LICENSE: join(root, "LICENSE"), NOTICE: join(root, "NOTICE") };
  for (const [name, source] of Object.entries({ ...legal, ...files })) {
    cpSync(source, join(folder, name), { recursive: true });
  }
  writeFileSync(join(folder, "package.json"), JSON.stringify(description, null, 2));
  const args = ["pack", folder, "--pack-destination", out, "--loglevel", "warn"];
  // On Windows `npm` is a batch file, which Node does not start. `npm run` says where its script is.
  const script = process.env.npm_execpath;
  if (script) run(process.execPath, [script, ...args]);
  else run("npm", args);
  rmSync(folder, { recursive: true });
}

const PARTS = { pages: buildPages, server: releaseServer, package: releasePackage };
const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) stop(`there is no part "${unknown}"; use ${Object.keys(PARTS).join(", ")}`);
mkdirSync(out, { recursive: true });
for (const [name, make] of Object.entries(PARTS)) {
  if (positionals.length === 0 || positionals.includes(name)) make();
}
console.log(`${out} holds: ${readdirSync(out).join(", ")}`);

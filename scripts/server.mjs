// Building the server, with the widget and the editor inside it or without them.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { quick, root, run, stop, target } from "./shell.mjs";

/** The folders that the server holds, by the path that it serves each at. */
const FOLDERS = { "": "site/askback", "preview/": "site/preview" };
const STAGE = join(target, "pages");

export const EXECUTABLE = process.platform === "win32" ? "askback.exe" : "askback";

/** @param {string} profile */
const cargoFlags = (profile) => ["--locked", "--profile", profile, "--package", "askback-server"];

/** Builds a server that reads the pages from this checkout, and so need not be linked again when they change. */
export function buildServerForCheckout() {
  run("cargo", ["build", ...cargoFlags("dev")]);
}

/**
 * Builds a server that holds the pages, and returns its path.
 * @param {string} profile
 */
export function buildServerWithPages(profile) {
  const flags = [...cargoFlags(profile), "--bin", "askback", "--", "--cfg", "embed_pages"];
  run("cargo", ["rustc", ...flags], { ASKBACK_PAGES: stagePages() });
  return join(target, profile === "dev" ? "debug" : profile, EXECUTABLE);
}

/**
 * Writes each page, plain and compressed, under the hash of its content, and returns the Rust file that lists them.
 * What has not changed is not written again, so cargo has nothing to do.
 */
function stagePages() {
  mkdirSync(STAGE, { recursive: true });
  /** @type {[address: string, staged: string][]} */
  const pages = [];
  for (const [address, file] of pageFiles()) {
    const content = readFileSync(file);
    const hash = createHash("sha256").update(content).digest("hex");
    for (const [suffix, encode] of Object.entries(encodings(file, content))) {
      const staged = hash + suffix;
      if (!existsSync(join(STAGE, staged))) writeFileSync(join(STAGE, staged), encode());
      pages.push([address + suffix, staged]);
    }
  }
  const staged = [...new Set(pages.map(([, name]) => name))];
  const source = [
    "{",
    ...staged.map((name, index) => `static FILE_${index}: &[u8] = include_bytes!("${name}");`),
    "&[",
    ...pages.map(([address, name]) => `(${JSON.stringify(address)}, FILE_${staged.indexOf(name)}),`),
    "]}",
  ].join("\n");
  const list = join(STAGE, "list.rs");
  if (!existsSync(list) || readFileSync(list, "utf8") !== source) writeFileSync(list, source);
  for (const name of readdirSync(STAGE)) {
    if (name !== "list.rs" && !staged.includes(name)) rmSync(join(STAGE, name));
  }
  return list;
}

/** @returns {[address: string, file: string][]} */
function pageFiles() {
  return Object.entries(FOLDERS).flatMap(([prefix, name]) => {
    const folder = join(root, name);
    if (!existsSync(folder)) stop(`${name} is missing; run "npm run build"`);
    return readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((path) => !path.endsWith(".br") && statSync(join(folder, path)).isFile())
      .sort()
      .map(
        (path) => /** @type {[string, string]} */ ([prefix + path.replaceAll(sep, "/"), join(folder, path)]),
      );
  });
}

/**
 * The ways to send a file, by the suffix that each is served under. Browsers accept Brotli only over HTTPS and from
 * their own machine.
 * @param {string} file
 * @param {Buffer} content
 * @returns {Record<string, () => Buffer>}
 */
function encodings(file, content) {
  const params = { [constants.BROTLI_PARAM_QUALITY]: quick ? 1 : constants.BROTLI_MAX_QUALITY };
  return {
    "": () => content,
    ".br": () =>
      existsSync(`${file}.br`) ? readFileSync(`${file}.br`) : brotliCompressSync(content, { params }),
    ".gz": () => gzipSync(content, { level: quick ? 1 : 9 }),
  };
}

// The files that tools/split makes of a wasm build, and their names in dist/.
import { createHash } from "node:crypto";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./shell.mjs";

export const SPLIT_BUILDS = ["lean", "jinja"];
export const PIECES = ["base", "reading", "patterns", "restoring"];

/** The length of a hash in hexadecimal digits, by which a server knows what may be cached for good. */
export const HASH_DIGITS = 16;

/** @param {string} name */
const generated = (name) => join(root, "www/generated", name);

/**
 * The hash of NAME.wasm in www/generated/.
 * @param {string} name
 */
export function wasmHash(name) {
  const hash = createHash("sha256").update(readFileSync(generated(`${name}.wasm`)));
  return hash.digest("hex").slice(0, HASH_DIGITS);
}

/**
 * A part fits only the base that it was cut from, so no other release may have another file of this name.
 * @param {string} build
 * @param {string} piece
 */
const fileName = (build, piece) => `${build}-${piece}-${wasmHash(`${build}-${piece}`)}.wasm`;

/** Writes a module of the pieces' addresses. Each is written out, since bundlers copy only such files. */
export function indexPieces() {
  const builds = SPLIT_BUILDS.map((build) => {
    const lines = PIECES.map(
      (piece) => `    ${piece}: new URL("./${fileName(build, piece)}", import.meta.url),\n`,
    );
    return `  ${build}: {\n${lines.join("")}  },\n`;
  });
  writeFileSync(generated("pieces.ts"), `export const pieces = {\n${builds.join("")}};\n`);
}

export function publishPieces() {
  for (const build of SPLIT_BUILDS) {
    for (const piece of PIECES) {
      copyFileSync(generated(`${build}-${piece}.wasm`), join(root, "dist", fileName(build, piece)));
    }
  }
}

// Puts a Rust toolchain with the wasm target first on PATH: the installed one, else rustup's, else conda-forge's.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { attempt, cache, output, stop, which } from "../shell.mjs";

export const WASM = "wasm32-unknown-unknown";
const CONDA_VERSION = "1.96.0";

/** @param {string} rustc */
function hasWasm(rustc) {
  const libraries = output(rustc, ["--print", "target-libdir", "--target", WASM]);
  return libraries !== undefined && existsSync(libraries);
}

export function useRust() {
  if (hasWasm("rustc")) return;
  const prefix = join(cache, `rust-${CONDA_VERSION}`);
  const cached = () => hasWasm(join(prefix, "bin", "rustc"));
  if (!cached()) {
    if (which("rustup") && attempt("rustup", ["target", "add", WASM]) && hasWasm("rustc")) return;
    const conda = which("micromamba", "mamba", "conda");
    const packages = [`rust=${CONDA_VERSION}`, `rust-std-${WASM}=${CONDA_VERSION}`];
    if (conda) attempt(conda, ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", ...packages]);
  }
  if (!cached()) {
    stop(
      `Rust with the wasm target is needed. Install rustup and run "rustup target add ${WASM}", or install micromamba.`,
    );
  }
  process.env.PATH = `${join(prefix, "bin")}${delimiter}${process.env.PATH}`;
}

/** Bytes where the build embeds the file, and a compiled module in workerd. */
declare module "*.wasm" {
  const wasm: Uint8Array<ArrayBuffer> | WebAssembly.Module;
  export default wasm;
}

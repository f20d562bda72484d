// Takes the form in which to give the wasm, and the builds to give.
import { readFileSync } from "node:fs";
import { createConversation, setWasm } from "askback/slim";
import { converse } from "./conversation.js";

const [form, ...builds] = process.argv.slice(2);
function source(build) {
  if (form.startsWith("http")) return `${form}/${build}.wasm`;
  const bytes = readFileSync(new URL(import.meta.resolve(`askback/${build}.wasm`)));
  return form === "module" ? new WebAssembly.Module(bytes) : bytes;
}

setWasm(Object.fromEntries(builds.map((build) => [build, source(build)])));
console.log(
  JSON.stringify(await converse(createConversation).catch(({ code, message }) => ({ code, message }))),
);

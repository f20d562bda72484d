// The example flows, with their own tool server on a free port.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/shell.mjs";
import { launch } from "./server.mjs";

/** Every example flow, with the one of this id first. */
export async function examples(t, id) {
  const tools = launch(process.execPath, [join(root, "examples/tools/serve.mjs"), "0"]);
  t.after(() => tools.stop());
  const [url, folder] = [await tools.address(), join(root, "examples/flows")];
  const read = (name) =>
    JSON.parse(readFileSync(join(folder, name), "utf8").replaceAll("http://127.0.0.1:8788", url));
  const flows = readdirSync(folder).map(read);
  return flows.sort((a, b) => (b.id === id) - (a.id === id));
}

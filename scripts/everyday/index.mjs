// Makes src/language/*/everyday.txt again, from the packages that NOTICE credits. It needs apt-get, pip and npm.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "../shell.mjs";
import { chinese, english, french } from "./languages.mjs";
import { encode } from "./list.mjs";
import { download } from "./sources.mjs";

const folder = mkdtempSync(join(tmpdir(), "askback-everyday-"));
try {
  const sources = download(folder);
  const lists = { en: await english(sources), fr: await french(sources), zh: await chinese(sources) };
  for (const [code, list] of Object.entries(lists))
    writeFileSync(join(root, "src/language", code, "everyday.txt"), encode(list));
} finally {
  rmSync(folder, { recursive: true });
}

// Makes src/language/*/everyday.txt and tools/tagger/lists again, from the packages that NOTICE credits.
// It needs apt-get, pip and npm. The tagger must then be trained again.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "../shell.mjs";
import { chinese, english, french } from "./languages.mjs";
import { encode } from "./list.mjs";
import { download } from "./sources.mjs";
import { taggerLists } from "./tagger-lists.mjs";

const folder = mkdtempSync(join(tmpdir(), "askback-everyday-"));
try {
  const sources = download(folder);
  const lists = { en: await english(sources), fr: await french(sources), zh: await chinese(sources) };
  for (const [code, list] of Object.entries(lists))
    writeFileSync(join(root, "src/language", code, "everyday.txt"), encode(list));
  for (const [name, entries] of Object.entries(await taggerLists(sources)))
    writeFileSync(
      join(root, "tools/tagger/lists", `${name}.txt`),
      `${[...new Set(entries)].sort().join("\n")}\n`,
    );
} finally {
  rmSync(folder, { recursive: true });
}

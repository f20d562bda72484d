// Reading a name takes the language's list of everyday words, which only the full build holds.
import { everydayWords } from "../generated/everyday.js";
import type { PageConversation } from "../generated/lean.js";
import type { Driver } from "./chat.js";
import { loadScript } from "./scripts.js";

/** How long a typed reply waits for the list. Without it, the core is only less sure of a name. */
const PATIENCE_MS = 5000;

type NameReader = Pick<PageConversation, "missingEverydayWords" | "supplyEverydayWords">;

/** Fetches the list behind the first question, if the flow asks for a name. Only typed text waits for it. */
export function withEverydayWords(driver: Driver, conversation: NameReader, disposal: AbortSignal): Driver {
  const load = everydayWords.get(conversation.missingEverydayWords() ?? "");
  if (!load) return driver;
  let fetching: Promise<void> | undefined;
  const fetchOnce = (): Promise<void> => {
    fetching ??= new Promise((done) => {
      const timer = setTimeout(done, PATIENCE_MS);
      loadScript(load)
        .then(({ list }) => disposal.aborted || conversation.supplyEverydayWords(list))
        .catch(() => {
          // The next typed reply tries again.
          fetching = undefined;
        })
        .finally(() => {
          clearTimeout(timer);
          done();
        });
    });
    return fetching;
  };
  void fetchOnce();
  return beforeText(driver, fetchOnce, disposal);
}

/** A driver whose typed text waits for `ready`. */
function beforeText(driver: Driver, ready: () => Promise<unknown>, disposal: AbortSignal): Driver {
  async function readyFor(input: unknown): Promise<void> {
    if (typeof input === "string") await ready();
    disposal.throwIfAborted();
  }
  return {
    ...driver,
    start: (...given) => readyFor(given[0]).then(() => driver.start(...given)),
    reply: (...given) => readyFor(given[0]).then(() => driver.reply(...given)),
  };
}

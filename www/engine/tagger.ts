// Finding a name takes the language's tagger: its weights and its everyday words. Only the full build holds them.
import type { PageConversation } from "../generated/lean.js";
import { taggers } from "../generated/taggers.js";
import type { Driver } from "./chat.js";
import { loadScript } from "./scripts.js";

/** How long a typed reply waits for the tagger. Without it, the core asks a name back, or relays it. */
const PATIENCE_MS = 5000;

type NameReader = Pick<PageConversation, "missingTagger" | "supplyTagger">;

/** Fetches the tagger behind the first question, if the flow may ask for a name. Only typed text waits for it. */
export function withTagger(driver: Driver, conversation: NameReader, disposal: AbortSignal): Driver {
  const load = taggers.get(conversation.missingTagger() ?? "");
  if (!load) return driver;
  let fetching: Promise<void> | undefined;
  const fetchOnce = (): Promise<void> => {
    fetching ??= new Promise((done) => {
      const timer = setTimeout(done, PATIENCE_MS);
      loadScript(load)
        .then(
          ({ weights, everydayWords }) =>
            disposal.aborted || conversation.supplyTagger(weights, everydayWords),
        )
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

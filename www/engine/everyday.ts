// Reading a name takes the language's list of everyday words, which only the full build holds.
import { everydayWords } from "../generated/everyday.js";
import type { Session } from "../generated/lean.js";
import type { Run } from "./chat.js";
import { beforeText } from "./parts.js";
import { importOrRefetch } from "./refetch.js";

/** How long a typed reply waits for the list. Without it, the core is only less sure of a name. */
const PATIENCE_MS = 5000;

type NameReader = Pick<Session, "missingEverydayWords" | "supplyEverydayWords">;

/** Fetches the list behind the first question, if the flow asks for a name. Only typed text waits for it. */
export function withEverydayWords(run: Run, session: NameReader, life: AbortSignal): Run {
  const load = everydayWords.get(session.missingEverydayWords() ?? "");
  if (!load) return run;
  let fetching: Promise<void> | undefined;
  const fetchOnce = (): Promise<void> => {
    fetching ??= new Promise((done) => {
      const timer = setTimeout(done, PATIENCE_MS);
      importOrRefetch(load)
        .then(({ list }) => life.aborted || session.supplyEverydayWords(list))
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
  return beforeText(run, fetchOnce, life);
}

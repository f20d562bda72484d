// Loading a script on demand, with a deadline, a second try, and an error that names the cause.
import { STALL_MS, withDeadline } from "./deadline.js";
import { AskbackError } from "./error.js";

/** A function that does nothing but `import()` a file, which in turn imports no other lazy file. */
type Load<Module> = () => Promise<Module>;

const loaded = new WeakMap<Load<unknown>, Promise<unknown>>();
let tries = 0;

/** It rejects with `outdated` if the file is gone, as after an upgrade, and else with `unavailable`. */
export function loadScript<Module>(load: Load<Module>): Promise<Module> {
  const loading =
    loaded.get(load) ??
    withDeadline(STALL_MS, undefined, load)
      .catch(() => withDeadline(2 * STALL_MS, undefined, (signal) => loadAgain(load, signal)))
      .catch((cause: unknown) => {
        loaded.delete(load);
        if (cause instanceof AskbackError) throw cause;
        throw new AskbackError("unavailable", `${addressOf(load) ?? "a script"} could not be fetched`, {
          cause,
        });
      });
  loaded.set(load, loading);
  return loading as Promise<Module>;
}

/** A browser remembers a failed or stalled `import()` while the page lives, so another try takes another address. */
async function loadAgain<Module>(load: Load<Module>, signal: AbortSignal): Promise<Module> {
  const address = addressOf(load);
  if (!address) return load();
  try {
    return await import(/* webpackIgnore: true */ /* @vite-ignore */ `${address}?try=${++tries}`);
  } catch (cause) {
    const { status } = await fetch(address, { method: "HEAD", signal });
    throw status === 404
      ? new AskbackError("outdated", `${address} is gone; reload the page`, { cause })
      : cause;
  }
}

/** Only the function's text has the file's name. A bundler with a loader of its own leaves none, and retries itself. */
function addressOf(load: Load<unknown>): URL | undefined {
  const file = /import\(["'`](\.\/[\w.-]+)["'`]\)/.exec(`${load}`)?.[1];
  const folder = import.meta.url;
  return file ? new URL(file, folder) : undefined;
}

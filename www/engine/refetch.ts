// Chromium remembers a failed `import()` for as long as the page lives, so trying again takes another address.

type Load<Module> = () => Promise<Module>;

const underWay = new WeakMap<Load<unknown>, Promise<unknown>>();
const failedAt = new WeakMap<Load<unknown>, string>();
let tries = 0;

/** Loads a module whose own imports are already there. After a failure, it asks for the address that the error named. */
export function importOrRefetch<Module>(load: Load<Module>): Promise<Module> {
  const address = failedAt.get(load);
  const loading =
    underWay.get(load) ??
    (address
      ? import(/* webpackIgnore: true */ /* @vite-ignore */ `${address}?try=${++tries}`)
      : load()
    ).catch((error: unknown) => {
      underWay.delete(load);
      const named = /https?:\S+\.js$/.exec(Object(error).message)?.[0];
      if (named) failedAt.set(load, named);
      throw error;
    });
  underWay.set(load, loading);
  return loading as Promise<Module>;
}

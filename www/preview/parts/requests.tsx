/** A dialog's requests to the server: whether one is under way, and why the last one failed. */

import { useEffect, useRef, useState } from "preact/hooks";

export function useRequests() {
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState<Error>();
  const isRunning = useRef(false);
  /** Does nothing while another is under way, so a double click sends one. */
  const run = async (work: () => Promise<unknown>) => {
    if (isRunning.current) return;
    isRunning.current = true;
    setBusy(true);
    setFailure(undefined);
    await work().catch(setFailure);
    isRunning.current = false;
    setBusy(false);
  };
  return { isBusy, failure, run };
}

/** What `load` gives, read again whenever one of `inputs` changes. */
export function useLoaded<T>(load: () => Promise<T>, inputs: unknown[]): { value?: T; failure?: Error } {
  const [loaded, setLoaded] = useState<{ value?: T; failure?: Error }>({});
  useEffect(() => {
    let isWanted = true;
    load().then(
      (value) => isWanted && setLoaded({ value }),
      (failure) => isWanted && setLoaded({ failure }),
    );
    return () => {
      isWanted = false;
    };
  }, inputs);
  return loaded;
}

export function Failure({ failure }: { failure: Error | undefined }) {
  if (!failure) return null;
  return (
    <p class="warning bad" role="alert">
      {failure.message}
    </p>
  );
}

/** A form's `onSubmit`, which stays on the page. */
export function submitting(action: () => unknown): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    action();
  };
}

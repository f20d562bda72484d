import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Input } from "../../generated/input.js";
import { Button } from "../parts/buttons.js";
import { t } from "../words/index.js";
import type { Waiting } from "./recording.js";

interface CardProps {
  title: string;
  answer: Waiting["answer"];
  /** Rejects with what is wrong in the form. */
  result(): Promise<Input>;
  send?: string;
  /** The other ways in which the call may end, each with its button's label. */
  failures: (readonly [string, Input])[];
  children: ComponentChildren;
}

/** A form in which the author gives the result of a call. */
export function ResultCard({ title, answer, result, failures, send, children }: CardProps) {
  const [objection, setObjection] = useState("");
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => void form.current?.scrollIntoView({ block: "nearest" }), []);
  const submit = (event: Event) => {
    event.preventDefault();
    result().then(answer, (error: Error) => setObjection(error.message));
  };
  return (
    <form ref={form} class="turn stand-in" aria-label={title} onSubmit={submit}>
      <h3>{title}</h3>
      {children}
      {objection && (
        <p class="fault" role="alert">
          {objection}
        </p>
      )}
      <div class="buttons">
        <button type="submit" class="button main">
          {send ?? t("sendResult")}
        </button>
        {failures.map(([label, failure]) => (
          <Button key={label} label={label} onClick={() => answer(failure)} />
        ))}
      </div>
    </form>
  );
}

import { batch } from "@preact/signals";
import { useId } from "preact/hooks";
import { flow, setFlow } from "../document/editing.js";
import { type Json, type Path, pathText } from "../document/json.js";
import { trialInputFor } from "../document/refs.js";
import { renamingAside } from "../document/set-aside.js";
import { current, type Setup, update } from "../document/shelf.js";
import { tell } from "../parts/notice.js";
import { t } from "../words/index.js";
import { Setting, useDraft } from "./controls.js";
import { useTypingStart } from "./typing.js";

interface NameProps {
  path: Path;
  label: string;
  bare?: boolean;
  name(): string;
  taken: readonly string[];
  /** A flow in which this and its uses have another name. */
  renamed(flow: Json | undefined, from: string, to: string): Json | undefined;
  /** For each ref that it gives rise to, that ref under a name. What is typed for them in a trial follows. */
  refs?(name: string): string[];
  onRename?(to: string): void;
}

function withInputsCopied(setup: Setup, from: string[], to: string[]): Setup {
  const copies = to.map((ref, index) => [trialInputFor(ref), setup.inputs[trialInputFor(from[index] ?? "")]]);
  // The old names stay, for an undo.
  return {
    ...setup,
    inputs: { ...setup.inputs, ...Object.fromEntries(copies.filter(([, typed]) => typed)) },
  };
}

/** A name that other places use. It is renamed everywhere as it is typed, unless that would merge two. */
export function NameInput({ name, taken, renamed, refs = () => [], onRename, ...props }: NameProps) {
  const id = useId();
  const typing = useTypingStart(() => ({ flow: flow.value, name: name(), setup: current.value.setup }));
  const objection = (typed: string) => {
    if (typed === name()) return undefined;
    if (!typed || typed.includes(".")) return t("nameNeeded");
    return taken.includes(typed) ? t("nameTaken") : undefined;
  };
  // A name that cannot be used brings back the first one, and not the last that was typed on the way.
  const draft = useDraft(name, (typed) =>
    typing.edit((from) => {
      const to = objection(typed) ? from.name : typed;
      if (to === name()) return;
      const owner = props.path.slice(0, -1);
      batch(() => {
        onRename?.(to);
        renamingAside(owner, () => setFlow(renamed(from.flow, from.name, to), pathText(owner)));
        update({ setup: withInputsCopied(from.setup, refs(from.name), refs(to)) });
      });
    }),
  );
  const leave = () => {
    const refusal = objection(draft.value);
    if (refusal) tell(t("nameKept", refusal, name()));
    typing.end();
    draft.onBlur();
  };
  return (
    <Setting {...props} id={id}>
      <input id={id} class="code" spellcheck={false} autocomplete="off" {...draft} onBlur={leave} />
      {objection(draft.value) && <p class="fault">{objection(draft.value)}</p>}
    </Setting>
  );
}

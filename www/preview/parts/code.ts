/** CodeMirror, as the JSON view and the template boxes share it. */

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { standardKeymap } from "@codemirror/commands";
import { Annotation, type Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { asObject, asText, type Json } from "../document/json.js";

/** Marks a change that came from the flow, and so need not go back to it. */
const fromFlow = Annotation.define<true>();

interface Editor {
  parent: RefObject<HTMLDivElement | null>;
  view: RefObject<EditorView | null>;
}

/** An editor that shows `text`. It has no history of its own, since the page undoes the whole flow. */
export function useEditor(
  text: string,
  label: string,
  onChange: (text: string) => void,
  extensions: () => Extension,
): Editor {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useRef({ label, onChange });
  latest.current = { label, onChange };

  useLayoutEffect(() => {
    if (!parent.current) return;
    const report = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      const typed = docChanged && !transactions.some((change) => change.annotation(fromFlow));
      if (typed) latest.current.onChange(state.doc.toString());
    });
    const named = EditorView.contentAttributes.of(() => ({ "aria-label": latest.current.label }));
    // The page imports a dropped file; the editor would paste it as well.
    const noFiles = EditorView.domEventHandlers({
      drop: (event) => Boolean(event.dataTransfer?.files.length),
    });
    const own = [keymap.of(standardKeymap), EditorView.lineWrapping, report, named, noFiles];
    view.current = new EditorView({ parent: parent.current, doc: text, extensions: [extensions(), own] });
    return () => view.current?.destroy();
  }, []);

  useLayoutEffect(() => {
    const changes = view.current ? difference(view.current.state.doc.toString(), text) : [];
    view.current?.dispatch({ changes, annotations: fromFlow.of(true) });
  }, [text, label]);
  return { parent, view };
}

/** One replacement that leaves the common start and end alone, and with them the caret and the scroll. */
function difference(before: string, after: string) {
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (end < shorter - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  return { from: start, to: before.length - end, insert: after.slice(start, after.length - end) };
}

/** Offers a step's inputs after `{{`. `inputsAt` gives the `inputs` that hold at a position. */
export function offerInputs(inputsAt: (position: number) => Json | undefined): Extension {
  const source = (context: CompletionContext): CompletionResult | null => {
    const opened = context.matchBefore(/\{\{\s*\w*/);
    if (!opened) return null;
    const closing = /^\w*\s*\}\}/.exec(context.state.sliceDoc(context.pos, context.pos + 80))?.[0] ?? "";
    const options = Object.entries(asObject(inputsAt(context.pos))).map(([name, binding]) => ({
      label: name,
      detail: asText(asObject(binding).description ?? asObject(binding).ref),
      apply(view: EditorView, _completion: unknown, _from: number, to: number) {
        const insert = `{{ ${name} }}`;
        const changes = { from: opened.from, to: to + closing.length, insert };
        view.dispatch({ changes, selection: { anchor: opened.from + insert.length } });
      },
    }));
    return { from: opened.from + opened.text.search(/\w*$/), options };
  };
  return autocompletion({ override: [source], icons: false });
}

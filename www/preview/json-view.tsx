import { closeBrackets } from "@codemirror/autocomplete";
import { insertNewlineAndIndent } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, foldGutter, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { getLocation, type Node, type ParseError, parseTree } from "jsonc-parser";
import { useEffect } from "preact/hooks";
import { flow, setText, text } from "./document/editing.js";
import { isWithin, type Path, pathText } from "./document/json.js";
import { checked } from "./document/problems.js";
import { selection, sought } from "./document/selection.js";
import { stepAround } from "./document/steps.js";
import { offerInputs, useEditor } from "./parts/code.js";
import { language, t } from "./words/index.js";
import { worded } from "./words/problems/index.js";

/** The part of `source` to mark for a place: its first syntax error, or the nearest thing that exists. */
function rangeOf(source: string, place: string): { from: number; to: number } {
  const errors: ParseError[] = [];
  const root = parseTree(source, errors, { disallowComments: true });
  const { offset, length } = errors[0] ?? (root ? nearest(root, [], place) : { offset: 0, length: 0 });
  // A list or an object is marked on its first line, so that the mark stays readable.
  const lineEnd = `${source}\n`.indexOf("\n", offset);
  return { from: offset, to: Math.min(offset + length, lineEnd) };
}

function nearest(node: Node, path: Path, place: string): Node {
  for (const [index, child] of (node.children ?? []).entries()) {
    const [key, value] =
      node.type === "object" ? [child.children?.[0]?.value, child.children?.[1]] : [index, child];
    if (value && isWithin(place, pathText([...path, key]))) return nearest(value, [...path, key], place);
  }
  return node;
}

function stepAt(position: number) {
  return stepAround(flow.value, pathText(getLocation(text.value, position).path));
}

export function JsonView() {
  const { parent, view } = useEditor(
    text.value,
    t("json"),
    (typed) => setText(typed, "json"),
    () => [
      lineNumbers(),
      foldGutter(),
      lintGutter(),
      highlightActiveLine(),
      json(),
      syntaxHighlighting(classHighlighter),
      bracketMatching(),
      closeBrackets(),
      indentOnInput(),
      offerInputs((position) => stepAt(position)?.step.inputs),
      keymap.of([...searchKeymap, { key: "Enter", run: insertNewlineAndIndent }]),
      EditorView.updateListener.of(({ transactions, state }) => {
        const clicked = transactions.some((change) => change.isUserEvent("select"));
        if (clicked && state.selection.main.empty && flow.value)
          selection.value = stepAt(state.selection.main.head)?.path ?? [];
      }),
    ],
  );

  useEffect(() => {
    if (!view.current || checked.value?.text !== text.value) return;
    const { state } = view.current;
    const { error, warnings } = checked.value;
    const marks = (error ? [error] : warnings).map((problem) => ({
      ...rangeOf(state.doc.toString(), problem.path ?? ""),
      severity: error ? ("error" as const) : ("warning" as const),
      message: worded(problem),
    }));
    view.current.dispatch(setDiagnostics(state, marks));
  }, [checked.value, language.value]);

  useEffect(() => {
    if (!view.current || !sought.value) return;
    const { from } = rangeOf(view.current.state.doc.toString(), sought.value.place);
    view.current.dispatch({
      selection: { anchor: from },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
    view.current.focus();
    sought.value = undefined;
  }, [sought.value]);

  return <div class="json-view" ref={parent} />;
}

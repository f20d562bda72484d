import {
  Decoration,
  type EditorView,
  MatchDecorator,
  placeholder,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import type { ComponentChildren } from "preact";
import { at, set } from "../document/editing.js";
import { asObject, asText } from "../document/json.js";
import { offerInputs, useEditor } from "../parts/code.js";
import { t } from "../words/index.js";
import { type ControlProps, Setting } from "./controls.js";

const tags = new MatchDecorator({
  regexp: /\{\{.*?\}\}|\{%.*?%\}/g,
  decoration: Decoration.mark({ class: "jinja" }),
});

const markTags = ViewPlugin.define(
  (view: EditorView) => ({
    marks: tags.createDeco(view),
    update(update: ViewUpdate) {
      this.marks = tags.updateDeco(update, this.marks);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

interface TemplateProps extends ControlProps {
  empty?: string;
  /** More buttons beside those that insert an input. */
  children?: ComponentChildren;
}

/** A Jinja text of a step, over that step's inputs. */
export function Template({ empty = "", children, ...props }: TemplateProps) {
  const inputs = [...props.path.slice(0, -1), "inputs"];
  const { parent, view } = useEditor(
    asText(at(props.path)),
    props.label,
    (typed) => set(props.path, typed || undefined),
    () => [markTags, placeholder(empty), offerInputs(() => at(inputs))],
  );
  const insert = (name: string) => {
    view.current?.dispatch(view.current.state.replaceSelection(`{{ ${name} }}`));
    view.current?.focus();
  };
  return (
    <Setting {...props}>
      <div class="template" ref={parent} />
      <div class="buttons">
        {Object.keys(asObject(at(inputs))).map((name) => (
          <button
            key={name}
            type="button"
            class="jinja"
            title={t("insertInput")}
            onClick={() => insert(name)}
          >
            {`{{ ${name} }}`}
          </button>
        ))}
        {children}
      </div>
    </Setting>
  );
}

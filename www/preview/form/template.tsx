import {
  Decoration,
  EditorView,
  MatchDecorator,
  placeholder,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import type { ComponentChildren } from "preact";
import { at } from "../document/editing.js";
import { asObject, asText, type Path } from "../document/json.js";
import { offerInputs, useEditor } from "../parts/code.js";
import { t } from "../words/index.js";
import { accessTo } from "./access.js";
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
  /** The step whose inputs it may use, if the text is not directly in it. */
  step?: Path;
  empty?: string;
  /** More buttons beside those that insert an input. */
  children?: ComponentChildren;
}

/** A Jinja text of a step, over that step's inputs. */
export function Template({ step, empty = "", children, ...props }: TemplateProps) {
  const inputs = [...(step ?? props.path.slice(0, -1)), "inputs"];
  const { read, write } = accessTo(props);
  const { parent, view } = useEditor(
    asText(read()),
    props.label,
    (typed) => write(typed || undefined),
    () => [
      markTags,
      EditorView.contentAttributes.of({ dir: "auto" }),
      placeholder(empty),
      offerInputs(() => at(inputs)),
    ],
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

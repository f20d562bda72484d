/** Controls that each edit one path of the flow. An empty or default value is left out of the file. */

import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { at, flow, set, setCollection } from "../document/editing.js";
import {
  asText,
  formatted,
  type Json,
  literal,
  literalText,
  type Path,
  parsed,
  withValue,
} from "../document/json.js";
import { refsAt } from "../document/refs.js";
import { stepsOf } from "../document/steps.js";
import { Segments } from "../parts/buttons.js";
import { t } from "../words/index.js";
import { Place } from "./place.js";

export interface ControlProps {
  path: Path;
  label: string;
  hint?: string;
  /** In a row under a heading, where the label is only for screen readers. */
  bare?: boolean;
  /** Replaces the plain write to `path`. */
  write?(value: Json | undefined): void;
}

/** How a value is typed and shown. */
export interface Notation {
  read(typed: string): Json | undefined;
  show(value: Json | undefined): string;
}

export const TEXT: Notation = { read: (typed) => typed || undefined, show: asText };
/** For a key that must stay, even while it is empty. */
export const NEEDED_TEXT: Notation = { read: (typed) => typed, show: asText };
export const LITERAL: Notation = { read: (typed) => (typed ? literal(typed) : undefined), show: literalText };
export const NEEDED_LITERAL: Notation = { read: literal, show: literalText };
/** What is no number stays text, so that the core says what is wrong with it. */
export const NUMBER: Notation = {
  read(typed) {
    const number = Number(typed.normalize("NFKC").replace(/,(?=\d\d?$)/, "."));
    return !typed.trim() ? undefined : Number.isFinite(number) ? number : typed;
  },
  show: asText,
};

export function listOf(item: Notation): Notation {
  const parts = (typed: string) => typed.split(/[,，]/).filter((part) => part.trim());
  return {
    read: (typed) =>
      parts(typed).length ? parts(typed).map((part) => item.read(part.trim()) ?? "") : undefined,
    show: (value) => (Array.isArray(value) ? value.map(item.show).join(", ") : asText(value)),
  };
}

/**
 * Keeps what is being typed, such as `1.` or `a, `, which the flow holds in another form or not at all.
 * It gives way when the flow changes by other means, as by an undo.
 */
export function useDraft(shown: () => string, take: (typed: string) => void) {
  const [draft, setDraft] = useState<{ typed: string; shown: string }>();
  return {
    value: draft?.shown === shown() ? draft.typed : shown(),
    onInput({ currentTarget: { value: typed } }: { currentTarget: { value: string } }) {
      take(typed);
      setDraft({ typed, shown: shown() });
    },
    onBlur: () => setDraft(undefined),
  };
}

export function Setting(props: ControlProps & { id?: string; children: ComponentChildren }) {
  const Label = props.id ? "label" : "span";
  return (
    <Place path={props.path} class="setting">
      <Label for={props.id} class={props.bare ? "unseen" : "label"}>
        {props.label}
      </Label>
      {props.children}
      {props.hint && <p class="hint">{props.hint}</p>}
    </Place>
  );
}

/** The props for a key of an object that leaves the file together with its last key. */
export function optional(object: Path, key: string): Pick<ControlProps, "path" | "write"> {
  return {
    path: [...object, key],
    write: (value) => setCollection(object, withValue(at(object), [key], value), key),
  };
}

function writer({ path, write }: ControlProps): (value: Json | undefined) => void {
  return write ?? ((value) => set(path, value));
}

interface InputProps extends ControlProps {
  notation?: Notation;
  placeholder?: string;
  code?: boolean;
  /** More than one line. */
  long?: boolean;
  offers?: readonly string[];
}

export function Input(props: InputProps) {
  const { path, notation = TEXT, placeholder, code, long, offers } = props;
  const id = useId();
  const draft = useDraft(
    () => notation.show(at(path)),
    (typed) => writer(props)(notation.read(typed)),
  );
  const shared = { id, class: code ? "code" : undefined, spellcheck: !code, ...draft };
  const shown = placeholder ?? (props.bare ? props.label : undefined);
  return (
    <Setting {...props} id={id}>
      {long ? (
        <textarea {...shared} rows={3} placeholder={shown} />
      ) : (
        <input {...shared} placeholder={shown} list={offers && `${id}-offers`} autocomplete="off" />
      )}
      {offers && (
        <datalist id={`${id}-offers`}>
          {offers.map((offer) => (
            <option key={offer} value={offer} />
          ))}
        </datalist>
      )}
    </Setting>
  );
}

export function RefInput(props: ControlProps) {
  const offers = refsAt(flow.value, stepsOf(flow.value), props.path);
  return <Input {...props} code notation={NEEDED_TEXT} offers={offers} placeholder={t("refExample")} />;
}

/** A JSON value, such as a schema. Text that is not JSON yet stays in the box. */
export function JsonInput(props: ControlProps & { placeholder?: string }) {
  const id = useId();
  const isJson = (typed: string) => !typed.trim() || parsed(typed) !== undefined;
  const { value, onInput } = useDraft(
    () => (at(props.path) === undefined ? "" : formatted(at(props.path), 60)),
    (typed) => isJson(typed) && set(props.path, parsed(typed)),
  );
  return (
    <Setting {...props} id={id}>
      <textarea
        id={id}
        class="code"
        rows={3}
        spellcheck={false}
        placeholder={props.placeholder}
        value={value}
        onInput={onInput}
      />
      {!isJson(value) && <p class="fault">{t("notJsonYet")}</p>}
    </Setting>
  );
}

interface NameProps extends ControlProps {
  name(): string;
  taken: readonly string[];
  rename(to: string): void;
}

/** A name that other places use. It is renamed everywhere as it is typed, unless that would merge two. */
export function NameInput({ name, taken, rename, ...props }: NameProps) {
  const id = useId();
  const objection = (typed: string) => {
    if (typed === name()) return undefined;
    if (!typed || typed.includes(".")) return t("nameNeeded");
    return taken.includes(typed) ? t("nameTaken") : undefined;
  };
  const draft = useDraft(name, (typed) => objection(typed) || rename(typed));
  return (
    <Setting {...props} id={id}>
      <input id={id} class="code" spellcheck={false} autocomplete="off" {...draft} />
      {objection(draft.value) && <p class="fault">{objection(draft.value)}</p>}
    </Setting>
  );
}

export function Toggle(props: ControlProps & { initially?: boolean }) {
  const { path, label, hint, initially = false } = props;
  const id = useId();
  return (
    <Place path={path} class="toggle">
      <input
        id={id}
        type="checkbox"
        checked={(at(path) ?? initially) === true}
        onChange={({ currentTarget: { checked } }) =>
          writer(props)(checked === initially ? undefined : checked)
        }
      />
      <label for={id}>{label}</label>
      {hint && <p class="hint">{hint}</p>}
    </Place>
  );
}

interface OptionsProps extends ControlProps {
  options: readonly (readonly [string, string])[];
  /** The first option is not the default, so it is written like the others. */
  needed?: boolean;
  /** Replaces the plain read of `path`. */
  value?: string;
}

function choosing(props: OptionsProps) {
  const fallback = props.needed ? "" : props.options[0]?.[0];
  return {
    value: props.value ?? asText(at(props.path) ?? fallback),
    choose: (option: string) => writer(props)(option === fallback ? undefined : option),
  };
}

export function Select(props: OptionsProps) {
  const id = useId();
  const { value, choose } = choosing(props);
  return (
    <Setting {...props} id={id}>
      <select id={id} value={value} onChange={(event) => choose(event.currentTarget.value)}>
        {!props.options.some(([option]) => option === value) && <option value={value}>{value}</option>}
        {props.options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </Setting>
  );
}

export function Switch(props: OptionsProps) {
  const { value, choose } = choosing(props);
  return (
    <Setting {...props}>
      <Segments label={props.label} value={value} options={props.options} onChange={choose} />
    </Setting>
  );
}

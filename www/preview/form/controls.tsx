/** Controls that each edit one path of the flow. An empty or default value is left out of the file. */

import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { at, flow } from "../document/editing.js";
import { asText, formatted, type Json, parsed, same } from "../document/json.js";
import { textIn } from "../document/locales.js";
import { NEEDED_TEXT, type Notation, NUMBER, TEXT } from "../document/notation.js";
import { refsAt } from "../document/refs.js";
import { factsAt } from "../document/schema.js";
import { locales, shownLocale } from "../document/selection.js";
import { swapped } from "../document/set-aside.js";
import { stepsOf } from "../document/steps.js";
import { Segments } from "../parts/buttons.js";
import { maybe, t } from "../words/index.js";
import { type Access, accessTo, isTranslated } from "./access.js";
import { Place } from "./place.js";

export interface ControlProps extends Access {
  label: string;
  hint?: string;
  /** In a row under a heading, where the label is only for screen readers. */
  bare?: boolean;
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
      {isTranslated(props.path) && <LanguageMark text={at(props.path)} />}
      {props.hint && <p class="hint">{props.hint}</p>}
    </Place>
  );
}

/** Says which language a box shows, and whether it still has the words of the first. */
function LanguageMark({ text }: { text: Json | undefined }) {
  const [shown, first] = [shownLocale.value, locales.value[0]];
  const isCopy = shown !== first && text && same(textIn(text, shown), textIn(text, first));
  return <span class={`language tag ${isCopy ? "default" : ""}`}>{isCopy ? t("untranslated") : shown}</span>;
}

interface InputProps extends ControlProps {
  /** By default a number or a text, as the schema has it. */
  notation?: Notation;
  placeholder?: string;
  code?: boolean;
  /** More than one line. */
  long?: boolean;
  offers?: readonly string[];
  onBlur?(): void;
}

export function Input(props: InputProps) {
  const facts = factsAt(flow.value, props.path);
  const { notation = facts.isNumber ? NUMBER : TEXT, code, long, offers } = props;
  const id = useId();
  const { read, write } = accessTo(props);
  const draft = useDraft(
    () => notation.show(read()),
    (typed) => write(notation.read(typed)),
  );
  const placeholder = props.placeholder ?? (props.bare ? props.label : asText(facts.default) || facts.range);
  const onBlur = () => {
    draft.onBlur();
    props.onBlur?.();
  };
  const shared = {
    id,
    class: code ? "code" : undefined,
    dir: code ? undefined : ("auto" as const),
    spellcheck: !code,
    placeholder,
    ...draft,
    onBlur,
  };
  return (
    <Setting {...props} id={id}>
      {long ? (
        <textarea {...shared} rows={3} />
      ) : (
        <input {...shared} list={offers && `${id}-offers`} autocomplete="off" />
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

/** Unfinished JSON goes into the flow as a text. So it is saved, and the core refuses it until it is whole. */
const JSON_SCHEMA: Notation = {
  read: (typed) => (typed.trim() ? (parsed(typed) ?? typed) : undefined),
  show: (value) => (value === undefined || typeof value === "string" ? asText(value) : formatted(value, 60)),
};

export function SchemaInput(props: ControlProps) {
  return (
    <Input
      {...props}
      code
      long
      notation={JSON_SCHEMA}
      placeholder='{ "type": "object", "properties": { … } }'
      hint={typeof at(props.path) === "string" ? t("notJsonYet") : undefined}
    />
  );
}

function Checkbox(props: ControlProps & { checked: boolean; onChange(checked: boolean): void }) {
  const id = useId();
  return (
    <Place path={props.path} class="toggle">
      <input
        id={id}
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      <label for={id}>{props.label}</label>
      {props.hint && <p class="hint">{props.hint}</p>}
    </Place>
  );
}

/** A key that is true or false. `initially` is for a default that depends on another key. */
export function Toggle(props: ControlProps & { initially?: boolean }) {
  const { initially = factsAt(flow.value, props.path).default === true } = props;
  const { read, write } = accessTo(props);
  return (
    <Checkbox
      {...props}
      checked={(read() ?? initially) === true}
      onChange={(checked) => write(checked === initially ? undefined : checked)}
    />
  );
}

/** A key that is there or not, with its controls. Turned off and on again, it has what it had. */
export function Present(props: ControlProps & { fresh: Json; children: ComponentChildren }) {
  const { read, write } = accessTo(props);
  const isOn = Boolean(read());
  const flip = () => {
    const earlier = swapped(props.path, `${isOn}`, read(), `${!isOn}`);
    write(isOn ? undefined : (earlier ?? props.fresh));
  };
  return (
    <div class="stack tight">
      <Checkbox {...props} checked={isOn} onChange={flip} />
      {isOn && <div class="stack tight within">{props.children}</div>}
    </div>
  );
}

type Options = readonly (readonly [string, string])[];

interface OptionsProps extends ControlProps {
  /** The options; or the start of the interface's words for those that the schema lists. */
  options: Options | string;
  /** There is no default, so every option is written. */
  needed?: boolean;
  /** What to call leaving the key out, where it has no fixed default. */
  unset?: string;
}

function choosing(props: OptionsProps) {
  const { read, write } = accessTo(props);
  const facts = factsAt(flow.value, props.path);
  const listed: Options =
    typeof props.options === "string"
      ? facts.words.map((word) => [word, maybe(`${props.options}.${word}`) ?? word])
      : props.options;
  const fallback = props.needed ? undefined : asText(facts.default);
  return {
    options: fallback === "" ? [["", props.unset ?? t("any")] as const, ...listed] : listed,
    value: asText(read() ?? fallback),
    choose: (option: string) => write(option === fallback ? undefined : option),
  };
}

export function Select(props: OptionsProps) {
  const id = useId();
  const { options, value, choose } = choosing(props);
  return (
    <Setting {...props} id={id}>
      <select id={id} value={value} onChange={(event) => choose(event.currentTarget.value)}>
        {!options.some(([option]) => option === value) && <option value={value}>{value}</option>}
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </Setting>
  );
}

export function Switch(props: OptionsProps) {
  const { options, value, choose } = choosing(props);
  return (
    <Setting {...props}>
      <Segments label={props.label} value={value} options={options} onChange={choose} />
    </Setting>
  );
}

/**
 * The props of a `Select` or a `Switch` between the forms that the value at `path` may take. What one form
 * held comes back with it; a form that has not been used starts as `fresh` says.
 */
export function between(access: Access, form: string, fresh: (form: string) => Json | undefined) {
  const { path } = access;
  const { read, write } = accessTo(access);
  return {
    needed: true,
    path: [...path, "form"],
    read: () => form,
    write: (next: Json | undefined) =>
      write(swapped(path, form, read(), asText(next)) ?? fresh(asText(next))),
  };
}

interface ChecksProps extends ControlProps {
  options: readonly (readonly [Json, string])[];
}

/** A list, as a checkbox for each item that it may have or has. */
export function Checks(props: ChecksProps) {
  const { read, write } = accessTo(props);
  const chosen = [read() ?? []].flat();
  const strays = chosen.filter((item) => !props.options.some(([option]) => option === item));
  const flip = (item: Json) =>
    write(chosen.includes(item) ? chosen.filter((other) => other !== item) : [...chosen, item]);
  return (
    <Place path={props.path} class="checks">
      <fieldset aria-label={props.label}>
        {[...props.options, ...strays.map((item) => [item, asText(item)] as const)].map(([item, text]) => (
          <label key={asText(item)} class="toggle">
            <input type="checkbox" checked={chosen.includes(item)} onChange={() => flip(item)} />
            {text}
          </label>
        ))}
      </fieldset>
    </Place>
  );
}

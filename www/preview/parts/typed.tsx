import { useId } from "preact/hooks";

interface TypedProps {
  label: string;
  value: string;
  hint?: string;
  placeholder?: string;
  type?: "password" | "datetime-local";
  code?: boolean;
  autofocus?: boolean;
  /** With this, it has several lines. */
  rows?: number;
  onInput(typed: string): void;
}

/** A labelled text box for something that is not part of the flow. */
export function Typed({ label, hint, type, code, rows, onInput, ...shown }: TypedProps) {
  const id = useId();
  const shared = {
    ...shown,
    id,
    class: code ? "code" : undefined,
    dir: code ? undefined : ("auto" as const),
    spellcheck: !code,
    onInput: (event: { currentTarget: { value: string } }) => onInput(event.currentTarget.value),
  };
  return (
    <div class="setting">
      <label for={id} class="label">
        {label}
      </label>
      {rows ? (
        <textarea {...shared} rows={rows} />
      ) : (
        <input {...shared} type={type as "text"} autocomplete="off" />
      )}
      {hint && <p class="hint">{hint}</p>}
    </div>
  );
}

interface TickedProps {
  label: string;
  hint?: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

/** A checkbox for something that is not part of the flow. */
export function Ticked({ label, hint, checked, onChange }: TickedProps) {
  const id = useId();
  return (
    <div class="toggle">
      <input
        id={id}
        type="checkbox"
        checked={checked}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <label for={id}>{label}</label>
      {hint && <p class="hint">{hint}</p>}
    </div>
  );
}

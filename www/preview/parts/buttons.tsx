import { type LucideIcon, Trash2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

interface ButtonProps {
  label: string;
  icon?: LucideIcon;
  /** `icon` shows the label only as a tip; `link` is for adding a row. */
  look?: "main" | "quiet" | "icon" | "link";
  disabled?: boolean;
  onClick(): void;
}

export function Button({ label, icon: Icon, look, disabled, onClick }: ButtonProps) {
  return (
    <button
      type="button"
      class={`button ${look ?? ""}`}
      title={look === "icon" ? label : undefined}
      aria-label={label}
      disabled={disabled}
      onClick={onClick}
    >
      {Icon && <Icon size={16} aria-hidden />}
      {look !== "icon" && <span>{label}</span>}
    </button>
  );
}

/**
 * A button that deletes. Once its item is gone, the next one's button is under the pointer and has the focus,
 * so the second click of a double click does nothing, and neither does a key that is held.
 */
export function RemoveButton({
  label,
  icon: Icon = Trash2,
  onClick,
}: Omit<ButtonProps, "look" | "disabled">) {
  return (
    <button
      type="button"
      class="button icon"
      title={label}
      aria-label={label}
      onClick={(event) => event.detail < 2 && onClick()}
      onKeyDown={(event) => event.repeat && event.key === "Enter" && event.preventDefault()}
    >
      <Icon size={16} aria-hidden />
    </button>
  );
}

interface SegmentsProps<T> {
  label: string;
  value: T | undefined;
  options: readonly (readonly [T, string])[];
  onChange(value: T): void;
}

/** One of a few options, all in sight. */
export function Segments<T extends string>({ label, value, options, onChange }: SegmentsProps<T>) {
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {options.map(([option, text]) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          <span>{text}</span>
        </label>
      ))}
    </div>
  );
}

interface MenuProps {
  label: string;
  class?: string;
  /** What the button shows. */
  face: ComponentChildren;
  children: ComponentChildren;
}

/** A button with a list of actions. The popover brings dismissal, focus order and the top layer. */
export function Menu({ label, class: look, face, children }: MenuProps) {
  const id = useId();
  const place = (button: HTMLElement) =>
    // The list has a size only once it shows, which is after this click.
    requestAnimationFrame(() => {
      const list = document.getElementById(id);
      if (!list) return;
      const { left, top, bottom } = button.getBoundingClientRect();
      const fits = bottom + list.offsetHeight + 12 < innerHeight;
      list.style.left = `${Math.max(8, Math.min(left, innerWidth - list.offsetWidth - 8))}px`;
      list.style.top = `${fits ? bottom + 4 : Math.max(8, top - list.offsetHeight - 4)}px`;
    });
  const closeAfterAction = (list: HTMLDivElement | null) => {
    if (list) list.onclick = ({ target }) => (target as Element).closest(".item") && list.hidePopover();
  };
  return (
    <>
      <button
        type="button"
        class={`button ${look ?? ""}`}
        aria-label={label}
        popovertarget={id}
        onClick={(event) => place(event.currentTarget)}
      >
        {face}
      </button>
      <div id={id} class="menu" popover="auto" ref={closeAfterAction}>
        {children}
      </div>
    </>
  );
}

interface ItemProps {
  label: string;
  hint?: string;
  icon?: LucideIcon;
  onClick(): void;
}

export function Item({ label, hint, icon: Icon, onClick }: ItemProps) {
  return (
    <button type="button" class="item" aria-label={label} onClick={onClick}>
      {Icon && <Icon size={16} aria-hidden />}
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </button>
  );
}

/** What holds controls: sections, and rows that can be added and removed. */

import { ArrowDown, ArrowUp, ChevronRight, Plus } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { at, flow, removing, set, setCollection, setFlow } from "../document/editing.js";
import { asList, asObject, freeName, type Json, type Path, pathText, withValue } from "../document/json.js";
import { sought } from "../document/selection.js";
import { countStepsIn, moved } from "../document/steps.js";
import { withEntryRenamed } from "../document/uses.js";
import { Button, RemoveButton } from "../parts/buttons.js";
import { t } from "../words/index.js";
import { NameInput } from "./name.js";
import { Place } from "./place.js";

export function Section({
  title,
  hint,
  children,
}: {
  title: string;
  hint?: string;
  children: ComponentChildren;
}) {
  return (
    <section class="section" aria-label={title}>
      <h3>{title}</h3>
      {hint && <p class="hint">{hint}</p>}
      {children}
    </section>
  );
}

interface FoldProps {
  title: string;
  /** What is set inside, for when it is closed. */
  digest?: string;
  open?: boolean;
  children: ComponentChildren;
}

/** Settings that most flows leave alone. */
export function Fold({ title, digest, open, children }: FoldProps) {
  const [initially] = useState(open);
  return (
    <details class="fold" open={initially}>
      <summary>
        <ChevronRight size={14} aria-hidden />
        <span class="fold-title">{title}</span>
        <small>{digest}</small>
      </summary>
      <div class="stack">{children}</div>
    </details>
  );
}

interface ListProps {
  path: Path;
  /** The label of the button that adds an item, and the item. */
  add: string;
  fresh(items: Json[]): Json;
  /** A flow without the item at a path, where its uses must go too. */
  without?(flow: Json | undefined, item: Path): Json | undefined;
  /** More buttons beside the one that adds. */
  extra?: ComponentChildren;
  children(path: Path, tools: ComponentChildren): ComponentChildren;
}

export function List({ path, add, fresh, without, extra, children }: ListProps) {
  const items = asList(at(path));
  const append = () => {
    set([...path, items.length], fresh(items));
    sought.value = { place: pathText([...path, items.length]) };
  };
  const remove = (index: number) => {
    const steps = countStepsIn(flow.value, [...path, index]);
    removing(steps ? t("removedWithSteps", steps) : t("removed"), () =>
      without
        ? setFlow(without(flow.value, [...path, index]))
        : setCollection(path, items.toSpliced(index, 1)),
    );
  };
  const tools = (index: number) => (
    <div class="tools">
      {items.length > 1 && <Reorder path={[...path, index]} />}
      <RemoveButton label={t("remove")} onClick={() => remove(index)} />
    </div>
  );
  return (
    <Place path={path} class="stack tight">
      {items.map((_, index) => (
        <Place key={index} path={[...path, index]}>
          {children([...path, index], tools(index))}
        </Place>
      ))}
      <div class="buttons">
        <Button look="link" icon={Plus} label={add} onClick={append} />
        {extra}
      </div>
    </Place>
  );
}

/** Buttons that move the item at `path` along its list. */
export function Reorder({ path, onMoved }: { path: Path; onMoved?(path: Path): void }) {
  const [list, index] = [path.slice(0, -1), Number(path.at(-1))];
  const moveBefore = (target: number) => () => {
    const result = moved(flow.value ?? {}, path, [...list, target]);
    setFlow(result.flow);
    onMoved?.(result.path);
  };
  return (
    <>
      <Button
        look="icon"
        icon={ArrowUp}
        label={t("moveUp")}
        disabled={index === 0}
        onClick={moveBefore(index - 1)}
      />
      <Button
        look="icon"
        icon={ArrowDown}
        label={t("moveDown")}
        disabled={index === asList(at(list)).length - 1}
        onClick={moveBefore(index + 2)}
      />
    </>
  );
}

interface EntriesProps {
  path: Path;
  add: string;
  /** The name and the value of a new entry. */
  fresh: readonly [string, Json];
  /** The flow needs the object even when it is empty. */
  needed?: boolean;
  children(path: Path): ComponentChildren;
}

/** An object whose keys are the author's own names, as a row for each. */
export function Entries({ path, add, fresh, needed, children }: EntriesProps) {
  // JavaScript puts a key of digits first, so the rows keep their own order while a name is typed.
  const rows = useRef<string[]>([]);
  const names = () => {
    const keys = Object.keys(asObject(at(path)));
    if (`${keys.toSorted()}` !== `${rows.current.toSorted()}`) rows.current = keys;
    return rows.current;
  };
  const append = () => {
    const entry = [...path, freeName(fresh[0], names())];
    set(entry, fresh[1]);
    sought.value = { place: pathText(entry) };
  };
  const remove = (name: string) =>
    (needed ? set : setCollection)(path, withValue(at(path), [name], undefined));
  return (
    <Place path={path} class="stack tight">
      {names().map((name, index) => (
        <div key={index} class="entry">
          <NameInput
            bare
            path={[...path, name]}
            label={t("name")}
            name={() => names()[index] ?? ""}
            taken={names()}
            renamed={(flow, from, to) => withEntryRenamed(flow, path, from, to)}
            refs={(name) => (pathText(path) === "inputs" ? [`inputs.${name}`] : [])}
            onRename={(to) => {
              rows.current = rows.current.with(index, to);
            }}
          />
          {children([...path, name])}
          <RemoveButton label={t("remove")} onClick={() => remove(name)} />
        </div>
      ))}
      <div class="buttons">
        <Button look="link" icon={Plus} label={add} onClick={append} />
      </div>
    </Place>
  );
}

/** Puts the core's error beside the control that comes closest to its path. */

import { computed, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { fault } from "../document/editing.js";
import { isWithin, type Path, pathText } from "../document/json.js";

const mounted = new Set<{ place: string }>();
const mountings = signal(0);

/** The innermost place on show that holds `place`. */
export function nearestPlace(place: string): string | undefined {
  const around = [...mounted].map((entry) => entry.place).filter((outer) => isWithin(place, outer));
  return around.sort((left, right) => right.length - left.length)[0];
}

const faultPlace = computed(() => {
  void mountings.value;
  return fault.value?.path ? nearestPlace(fault.value.path) : undefined;
});

interface PlaceProps {
  path: Path;
  class?: string;
  children?: ComponentChildren;
}

/** The part of the form that stands for `path`. */
export function Place({ path, class: look, children }: PlaceProps) {
  const place = pathText(path);
  useLayoutEffect(() => {
    const entry = { place };
    mounted.add(entry);
    mountings.value++;
    return () => {
      mounted.delete(entry);
      mountings.value++;
    };
  }, [place]);
  const shown = faultPlace.value === place ? fault.value : null;
  const rest = shown?.path?.slice(place.length).replace(/^\./, "");
  return (
    <div class={`${look ?? ""} ${shown ? "faulty" : ""}`} data-place={place}>
      {children}
      {shown && (
        <p class="fault">
          {rest && <code>{rest} </code>}
          {shown.message}
        </p>
      )}
    </div>
  );
}

/** Puts the core's error and warnings beside the controls that come closest to their paths. */

import { computed, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { flow, set } from "../document/editing.js";
import { isWithin, type Path, pathText, pathTo } from "../document/json.js";
import { languageOf } from "../document/locales.js";
import { error, warnings } from "../document/problems.js";
import { showLocale, shownLocale } from "../document/selection.js";
import { Button } from "../parts/buttons.js";
import { t } from "../words/index.js";
import { worded } from "../words/problems/index.js";

const mounted = new Set<{ place: string }>();
const mountings = signal(0);

/** The innermost place on show that holds `place`. Of two that stand for the same, the first to be shown. */
function nearest(place: string): { place: string } | undefined {
  // The flow's own place stands for its settings, and not for the steps, which have forms of their own.
  const around = [...mounted].filter(
    (outer) => isWithin(place, outer.place) && (outer.place || !isWithin(place, "steps")),
  );
  return around.sort((left, right) => right.place.length - left.place.length)[0];
}

export function nearestPlace(place: string): string | undefined {
  return nearest(place)?.place;
}

const placed = computed(() => {
  void mountings.value;
  const problems = error.value ? [error.value] : warnings.value;
  return problems.map((problem) => ({ problem, owner: problem.path ? nearest(problem.path) : undefined }));
});

interface PlaceProps {
  path: Path;
  class?: string;
  children?: ComponentChildren;
}

/** The part of the form that stands for `path`. */
export function Place({ path, class: look, children }: PlaceProps) {
  const place = pathText(path);
  const entry = useMemo(() => ({ place }), [place]);
  useLayoutEffect(() => {
    mounted.add(entry);
    mountings.value++;
    return () => {
      mounted.delete(entry);
      mountings.value++;
    };
  }, [entry]);
  // A computed of its own, so that a place is only drawn again when its own problems change.
  const indexes = useMemo(
    () => computed(() => placed.value.flatMap(({ owner }, index) => (owner === entry ? index : [])).join()),
    [entry],
  ).value;
  const shown = indexes ? placed.value.filter(({ owner }) => owner === entry) : [];
  const isFaulty = shown.length > 0 && error.value;
  return (
    <div class={`${look ?? ""} ${isFaulty ? "faulty" : ""}`} data-place={place}>
      {children}
      {shown.map(({ problem }, index) => {
        const rest = problem.path?.slice(place.length).replace(/^\./, "");
        // A key with no control of its own, such as a misspelt one, could not be mended in the form otherwise.
        const stray = isFaulty && rest && !rest.endsWith("]") && pathTo(flow.value, problem.path ?? "");
        const lacking = problem.kind === "missing_translation" && problem.args?.[0];
        return (
          <p key={index} class={isFaulty ? "fault" : "caution"}>
            {rest && <code>{rest} </code>}
            {worded(problem)}
            {lacking && lacking !== languageOf(shownLocale.value) && (
              <Button look="link" label={t("writeIn", lacking)} onClick={() => showLocale(lacking)} />
            )}
            {stray && !lacking && (
              <Button look="link" label={t("removeKey", rest)} onClick={() => set(stray, undefined)} />
            )}
          </p>
        );
      })}
    </div>
  );
}

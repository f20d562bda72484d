// Under an ancestor with a transform, a filter or containment, `position: fixed` follows that ancestor.
// The browser's top layer has no ancestors. It ignores z-index too, so it is used only where it is needed.

/** Moves a fixed element to the top layer if an ancestor holds it out of its place on the screen. */
export function liftIfDisplaced(element: HTMLElement): void {
  if (!element.showPopover || !element.isConnected || element.matches(":popover-open")) return;
  const place = (): string => JSON.stringify(element.getBoundingClientRect());
  const before = place();
  lift(element);
  if (place() === before) element.popover = null;
}

export function lift(element: HTMLElement): void {
  element.popover = "manual";
  element.showPopover();
}

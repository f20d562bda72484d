/** Whether a key belongs to an input method. Safari ends the composition first, and leaves only keyCode 229. */
const isComposing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === 229;

export const isEscape = (event: KeyboardEvent): boolean => event.key === "Escape" && !isComposing(event);

export const isTouchScreen = (): boolean => matchMedia("(pointer: coarse)").matches;

/** Enter submits, and Shift+Enter breaks the line. A touch keyboard has no such pair, so in prose its Enter breaks. */
export function submitOnEnter(box: HTMLElement, submit: () => void, isProse: () => boolean): void {
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event) || (isProse() && isTouchScreen()))
      return;
    event.preventDefault();
    submit();
  };
}

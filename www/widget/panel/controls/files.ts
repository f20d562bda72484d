// The control of a `file` field: pick, drop, paste or photograph files, and watch them leave.
import type { FieldView, UploadedFile, UploadOptions } from "../../../entries/index.js";
import { h, icon } from "../../dom.js";
import type { Words } from "../../words/index.js";
import { CLOSE } from "../icons.js";
import type { Editor } from "./entry.js";

export type Upload = (file: File, field: FieldView, options: UploadOptions) => Promise<UploadedFile>;

const PAGE = "M7 3h7l4 4v14H7zM14 3v4h4";
/** The event that hands a control the files that were dropped or pasted anywhere on the panel. */
const GIVEN = "askback-files";

/** One file of the list. It is on its way until it has a `value`, or `hasFailed`. */
interface Item {
  element: HTMLElement;
  value?: UploadedFile;
  hasFailed?: boolean;
  removal: AbortController;
}

/** Lets the open file control, if there is one, take what is dropped or pasted on the panel. */
export function catchFiles(panel: HTMLElement): void {
  const openControl = () =>
    [...panel.querySelectorAll(".files")].filter((one) => !one.closest(".spent")).pop();
  function give(event: Event, data: DataTransfer | null): void {
    const control = data?.types.includes("Files") && openControl();
    if (!data || !control) return;
    event.preventDefault();
    if (event.type !== "dragover") control.dispatchEvent(new CustomEvent(GIVEN, { detail: [...data.files] }));
  }
  for (const type of ["dragover", "drop"] as const)
    panel.addEventListener(type, (event) => give(event, event.dataTransfer));
  panel.addEventListener("paste", (event) => give(event, event.clipboardData));
}

function sizeText(bytes: number, { lang }: Words): string {
  const [unit, size] = bytes >= 1e6 ? ["megabyte", 1e6] : ["kilobyte", 1e3];
  return new Intl.NumberFormat(lang, { style: "unit", unit }).format(Math.floor(bytes / size));
}

/** A picture is drawn on a canvas, which needs no `img-src blob:` in the site's content security policy. */
function thumbnail(file: File | undefined): HTMLElement {
  const frame = h("span", { class: "thumbnail" }, icon(PAGE));
  const draw = (picture: ImageBitmap): void => {
    const canvas = h("canvas", { width: picture.width, height: picture.height });
    canvas.getContext("2d")?.drawImage(picture, 0, 0);
    frame.replaceChildren(canvas);
  };
  if (file?.type.startsWith("image/")) createImageBitmap(file, { resizeWidth: 120 }).then(draw, () => {});
  return frame;
}

/** A list of files that starts at `initial`. A field for one file is answered as soon as that has arrived. */
export function fileEntry(
  field: FieldView,
  initial: unknown,
  words: Words,
  choose: (value: unknown) => void,
  upload: Upload,
): Editor {
  const { accept = [], maxBytes = 0, maxFiles = 1 } = field.file ?? {};
  const items = new Set<Item>();
  const list = h("ul", { "aria-label": field.label });
  const notice = h("small", { class: "refusal", role: "alert" });
  const submit = h("button", { type: "button", class: "button main", part: "submit" }, words.submit);
  const pick = picker(words.chooseFiles(maxFiles), { accept: accept.join(), multiple: field.multiple });
  const takesPhotos =
    accept.some((type) => /^image\/(\*|jpeg)/.test(type)) && matchMedia("(pointer: coarse)").matches;
  const camera = takesPhotos && picker(words.takePhoto, { accept: "image/*", capture: "environment" });
  const element = h(
    "div",
    { class: "entry files", part: "files" },
    list,
    notice,
    h("div", {}, pick, camera, submit),
    h("small", {}, words.fileLimits(maxFiles, sizeText(maxBytes, words))),
  );

  function picker(label: string, attributes: Parameters<typeof h>[1]): HTMLElement {
    const input = h("input", { type: "file", hidden: true, ...attributes });
    input.onchange = () => {
      add([...(input.files ?? [])]);
      input.value = "";
    };
    const button = h("button", { type: "button", class: "button" }, label);
    button.onclick = () => input.click();
    return h("span", {}, button, input);
  }

  function held(): UploadedFile[] | UploadedFile | null {
    const values = [...items].flatMap(({ value }) => value ?? []);
    return (field.multiple && values.length ? values : values[0]) ?? null;
  }

  function changed(): void {
    submit.hidden = !items.size;
    element.dispatchEvent(new Event("input"));
  }

  function remove(item: Item): void {
    item.removal.abort();
    items.delete(item);
    item.element.remove();
  }

  /** Lists a file, and gives the place for its state. */
  function show(name: string, value?: UploadedFile, file?: File): [Item, HTMLElement] {
    const state = h("span", { class: "state", "aria-live": "polite" });
    const button = h(
      "button",
      { type: "button", class: "icon", "aria-label": `${words.remove} ${name}` },
      icon(CLOSE),
    );
    const row = h("li", {}, thumbnail(file), h("div", {}, h("bdi", {}, name), state), button);
    const item: Item = { element: row, value, removal: new AbortController() };
    button.onclick = () => {
      pick.querySelector("button")?.focus();
      remove(item);
      notice.textContent = "";
      changed();
    };
    items.add(item);
    list.append(row);
    return [item, state];
  }

  async function send(file: File, item: Item, state: HTMLElement): Promise<void> {
    const { signal } = item.removal;
    const bar = h("progress", { "aria-label": words.uploading });
    state.replaceChildren(bar);
    item.hasFailed = false;
    try {
      item.value = await upload(file, field, {
        signal,
        onProgress: (part) => bar.setAttribute("value", `${part}`),
      });
      state.replaceChildren();
    } catch (error) {
      item.hasFailed = true;
      const { code } = Object(error);
      const refusal =
        code === "too_large"
          ? words.fileTooLarge(sizeText(maxBytes, words))
          : code === "unsupported_type" && words.wrongFileType;
      const retry = h("button", { type: "button", class: "button" }, words.retry);
      retry.onclick = () => send(file, item, state);
      state.replaceChildren(
        h("span", { class: "refusal" }, refusal || words.notUploaded),
        refusal ? "" : retry,
      );
    }
    // The question may have been skipped in the meantime.
    if (signal.aborted || !element.isConnected || element.closest(".spent")) return;
    if (notice.textContent === words.stillUploading) check();
    changed();
    if (item.value && !field.multiple) choose(item.value);
  }

  function add(files: File[]): void {
    if (!files.length) return;
    if (!field.multiple) items.forEach(remove);
    const room = maxFiles - [...items].filter(({ hasFailed }) => !hasFailed).length;
    for (const file of files.slice(0, room)) void send(file, ...show(file.name, undefined, file));
    notice.textContent = files.length > room ? words.tooManyFiles(maxFiles) : "";
    changed();
    element.scrollIntoView({ block: "nearest" });
  }

  /** A file that has not arrived is never left out in silence: the visitor waits for it, or removes it. */
  function check(): boolean {
    const missing = [...items].filter(({ value }) => !value);
    const isOnItsWay = missing.some(({ hasFailed }) => !hasFailed);
    notice.textContent = isOnItsWay ? words.stillUploading : missing.length ? words.removeFailedFiles : "";
    return !missing.length;
  }

  for (const value of [initial ?? []].flat() as UploadedFile[]) show(value.name, value);
  submit.hidden = !items.size;
  submit.onclick = () => check() && choose(held());
  element.addEventListener(GIVEN, (event) => add((event as CustomEvent<File[]>).detail));
  const changedValue = () => (JSON.stringify(held()) === JSON.stringify(field.value) ? undefined : held());
  return { element, check, changedValue };
}

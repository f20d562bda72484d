// The files of an answer. They need the sign-in, so the page fetches them itself.
import { explain } from "./api.js";
import { element, fill } from "./dom.js";

/** @typedef {{ id: string, name: string, type: string, size: number }} UploadedFile */

/** The types that a browser shows as pictures, and of which it can run nothing. */
const PICTURE = /^image\/(jpeg|png|gif|webp|avif)$/;

/** @type {(value: unknown) => UploadedFile[]} */
export const filesIn = (value) =>
  [value]
    .flat()
    .filter(/** @returns {item is UploadedFile} */ (item) => "id" in Object(item) && "size" in Object(item));

/**
 * Each file as a button that saves it, with its picture if it is one.
 * @param {UploadedFile[]} files
 * @param {(id: string) => Promise<Blob>} load
 * @returns {HTMLElement}
 */
export function fileList(files, load) {
  /** @type {(file: UploadedFile) => HTMLElement} */
  function item({ id, name, type }) {
    const [picture, alert] = [element("span", {}), element("span", { class: "alert", role: "alert" })];
    /** @type {(use: (address: string) => void) => Promise<void>} */
    async function withAddress(use) {
      try {
        const address = URL.createObjectURL(await load(id));
        use(address);
        setTimeout(() => URL.revokeObjectURL(address), 60_000);
        fill(alert);
      } catch (error) {
        fill(alert, explain(error));
      }
    }
    if (PICTURE.test(type)) void withAddress((src) => fill(picture, element("img", { src, alt: "" })));
    const save = () => withAddress((href) => element("a", { href, download: name }).click());
    return element(
      "li",
      {},
      element("button", { class: "link", click: save }, picture, element("bdi", {}, name)),
      alert,
    );
  }
  return element("ul", { class: "files" }, files.map(item));
}

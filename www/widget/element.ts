import { loadScript } from "../engine/scripts.js";
import type {
  AskOptions,
  AskRequest,
  AskResult,
  AskToolInput,
  ContentOf,
  Elicitation,
  PlainContent,
  Schema,
  SchemaRequest,
} from "../entries/ask.js";
import type { Chat, ConversationOptions, Transport, Values } from "../entries/index.js";
import { askIn, stopAsking } from "./asking.js";
import { awaitsApproval, connectedWidgets } from "./conversation/place.js";
import { adopt, BUBBLE, h, icon, localeOf, set } from "./dom.js";
import { fetchOpening, takeEmbedded } from "./opening.js";
import type { Panel } from "./panel/panel.js";
import css from "./styles/launcher.css";
import { lift, liftIfDisplaced } from "./top-layer.js";
import { type LauncherWords, launcherWords } from "./words/launcher.js";

// Importing the widget on a server must work, and there is no HTMLElement there.
const Base = globalThis.HTMLElement ?? (Object as unknown as typeof HTMLElement);

const PROPERTIES = "endpoint flowId token locale inline flow inputs values transport connect".split(" ");
type Given = Pick<ConversationOptions, "flow" | "inputs" | "values">;
const CHEVRON = "m6 10 6 6 6-6";
const importPanel = () => import("./panel/panel.js");
const ignore = (): void => {};

/**
 * A chat that runs one askback flow: a launcher bubble, or with `inline` a panel.
 *
 * @tag askback-chat
 *
 * @attr {string} endpoint - The askback server.
 * @attr {string} flow-id - A flow that the server holds.
 * @attr {string} token - A run that the site's backend created.
 * @attr {boolean} inline - Show the panel in the page, with no launcher.
 * @attr {string} heading - The title of the panel. Default: the flow's name.
 * @attr {boolean} page - With `inline`, fill the window, as on a flow's own page. Its inputs count as a visitor's text.
 * @attr {"session" | "local" | "none"} persist - Where the conversation is kept. Default: `session`.
 * @attr {"auto" | "light" | "dark"} theme - The colours. Default: `auto`, the visitor's setting.
 * @attr {string} locale - The language of a flow that has several. Default: the page's.
 * @attr {string} lang - The language of the interface. Default: the flow's.
 *
 * @slot - Shown when the chat cannot run, such as a link to a contact page.
 * @slot notice - The site's privacy text, under the input.
 * @slot avatar - The picture in the header.
 *
 * @fires {CustomEvent<Turn>} askback-turn - A turn was shown, also after a reload.
 * @fires {CustomEvent<Record<string, unknown>> & { conversationId?: string }} askback-done - The flow ended, with its output. Once a conversation.
 * @fires {CustomEvent<AskbackError>} askback-error - Something failed. The visitor has been told.
 *
 * @csspart launcher - The bubble that opens the panel.
 * @csspart panel - The whole panel.
 * @csspart header - The bar with the heading.
 * @csspart progress - The progress bar.
 * @csspart log - The scrolling transcript.
 * @csspart message - Any message.
 * @csspart assistant - A message of the flow.
 * @csspart user - A message of the visitor.
 * @csspart queued - A message of the visitor that waits for the next turn.
 * @csspart typing - The typing indicator, which also says that a tool is at work.
 * @csspart suggestion - A suggested answer.
 * @csspart filter - The search box over a long list of suggestions.
 * @csspart picker - A date or time picker.
 * @csspart calendar - The open days and times of a field with opening hours.
 * @csspart day - One of its days.
 * @csspart scale - A rating scale.
 * @csspart point - One of its numbers or stars.
 * @csspart submit - The button that sends a picker, toggles or a changed value.
 * @csspart summary - The values to confirm.
 * @csspart change - The button that edits one of them.
 * @csspart action - Any of the five buttons below.
 * @csspart back - The button that reopens the last answer.
 * @csspart skip - The button that skips a question.
 * @csspart finish - The button that sends the answers so far, after repeated misses.
 * @csspart stop - The button that ends the conversation then.
 * @csspart handoff - The button that asks for a person.
 * @csspart files - The control of a file field.
 * @csspart ending - The mark at the end of a conversation.
 * @csspart error - What went wrong.
 * @csspart retry - The button that mends it.
 * @csspart input - The text box.
 * @csspart send - Its button.
 * @csspart restart - The header's "start again" button.
 * @csspart close - The header's close button.
 *
 * @cssprop --askback-accent - The launcher, the visitor's messages and main buttons.
 * @cssprop --askback-on-accent - Text on the accent.
 * @cssprop --askback-background - The panel.
 * @cssprop --askback-surface - The flow's messages.
 * @cssprop --askback-text - Text.
 * @cssprop --askback-muted - Secondary text.
 * @cssprop --askback-border - Dividing lines.
 * @cssprop --askback-danger - Errors.
 * @cssprop --askback-font - The font family.
 * @cssprop --askback-radius - The roundness of the panel and the messages.
 * @cssprop --askback-width - The width of the floating panel.
 * @cssprop --askback-height - The height of the panel.
 * @cssprop --askback-offset - The launcher's distance from the corner.
 * @cssprop --askback-z-index - The layer of the launcher and the floating panel.
 */
export class AskbackChat extends Base {
  /** @ignore */
  static observedAttributes = [
    "endpoint",
    "flow-id",
    "token",
    "inline",
    "heading",
    "persist",
    "locale",
    "lang",
  ];

  /** Runs model tasks on your own backend. The latest one set is used. */
  declare transport: Transport | undefined;
  /** Replaces `createConversation`. It is called for each conversation, with the element's options. */
  declare connect: ((options: ConversationOptions) => Promise<Chat>) | undefined;

  #given: Given = {};
  #root = this.attachShadow({ mode: "open" });
  #launcher = h("button", { type: "button", part: "launcher" }, icon(BUBBLE), icon(CHEVRON));
  #apology = h("div", { class: "apology", role: "alert", part: "error" });
  /** Sees the launcher come and go, as it does when an ancestor carries it off. */
  #watcher = new IntersectionObserver(() => liftIfDisplaced(this.#launcher));
  #panel: Panel | undefined;
  #opened = false;
  #loading = false;
  /** Whether a message arrived while the panel was closed. */
  #unread = false;

  constructor() {
    super();
    adopt(this.#root, css);
    this.#launcher.addEventListener("click", () => (this.#opened ? this.close() : this.open()));
    for (const type of ["pointerenter", "focus"]) {
      this.#launcher.addEventListener(type, () => this.#preload());
    }
    this.#root.append(this.#launcher);
    if (this.hasAttribute("page")) this.#root.append(h("slot", { class: "first" }));
    // A property set before the script ran would hide its accessor.
    for (const name of PROPERTIES) {
      const value: unknown = Reflect.get(this, name);
      if (Object.hasOwn(this, name) && Reflect.deleteProperty(this, name)) Reflect.set(this, name, value);
    }
  }

  /** The `endpoint` attribute. */
  get endpoint(): string | undefined {
    return this.getAttribute("endpoint") ?? undefined;
  }
  set endpoint(endpoint) {
    set(this, { endpoint });
  }

  /** The `flow-id` attribute. */
  get flowId(): string | undefined {
    return this.getAttribute("flow-id") ?? undefined;
  }
  set flowId(id) {
    set(this, { "flow-id": id });
  }

  /** The `token` attribute. */
  get token(): string | undefined {
    return this.getAttribute("token") ?? undefined;
  }
  set token(token) {
    set(this, { token });
  }

  /** The `locale` attribute. */
  get locale(): string | undefined {
    return this.getAttribute("locale") ?? undefined;
  }
  set locale(locale) {
    set(this, { locale });
  }

  /** The `inline` attribute. */
  get inline(): boolean {
    return this.hasAttribute("inline");
  }
  set inline(inline) {
    set(this, { inline });
  }

  /** A flow to run in the page, as an object or JSON text. One with other content starts a new conversation. */
  get flow(): object | string | undefined {
    return this.#given.flow;
  }
  set flow(flow) {
    this.#give({ flow });
  }

  /** The flow's inputs. Once the visitor has answered, a change waits for the next conversation. */
  get inputs(): Values | undefined {
    return this.#given.inputs;
  }
  set inputs(inputs) {
    this.#give({ inputs });
  }

  /** Field values already known. Once the visitor has answered, a change waits for the next conversation. */
  get values(): Values | undefined {
    return this.#given.values;
  }
  set values(values) {
    this.#give({ values });
  }

  /** Whether the panel is showing. */
  get opened(): boolean {
    return this.#opened || this.inline;
  }

  /** Opens the panel. */
  open(): void {
    this.#opened = true;
    liftIfDisplaced(this.#launcher);
    this.#update();
  }

  /** Closes the panel, and keeps the conversation. */
  close(): void {
    this.#opened = false;
    this.#update();
  }

  /** Opens the panel on a request of `askback/ask`, in place of its own flow, and gives the result. */
  ask<const Given extends Schema>(
    request: SchemaRequest<Given> & AskOptions<ContentOf<Given>>,
    options?: AskOptions<ContentOf<Given>>,
  ): Promise<AskResult<ContentOf<Given>>>;
  ask(
    request: (AskToolInput | Elicitation) & AskOptions<PlainContent>,
    options?: AskOptions<PlainContent>,
  ): Promise<AskResult<PlainContent>>;
  ask(request: AskRequest, options?: AskOptions<never>): Promise<AskResult<unknown>> {
    return askIn(this, request, options, () => this.#update());
  }

  /** Forgets its conversations, also in storage, and starts again. */
  reset(): void {
    stopAsking(this);
    if (this.#panel) this.#panel.reset();
    else void this.#load().then(() => this.#panel?.reset());
  }

  /** @ignore */
  connectedCallback(): void {
    takeEmbedded(this);
    connectedWidgets.add(this);
    this.#watcher.observe(this.#launcher);
    this.#update();
  }

  /** @ignore */
  disconnectedCallback(): void {
    connectedWidgets.delete(this);
    this.#watcher.disconnect();
    this.#panel?.detach();
    // A move within the page disconnects it too, but only for a moment.
    queueMicrotask(() => this.isConnected || stopAsking(this));
  }

  /** @ignore */
  attributeChangedCallback(): void {
    this.#update();
  }

  get #words(): LauncherWords {
    return launcherWords.in(this.lang || localeOf(this));
  }

  #give(options: Given): void {
    Object.assign(this.#given, options);
    this.#update();
  }

  #update(): void {
    this.#unread &&= !this.opened;
    if (!this.inline) launcherWords.downloadOf(this.lang || localeOf(this))?.isAwaited(() => this.#update());
    set(this.#launcher, {
      class: this.#unread && "unread",
      "aria-label": this.#unread ? this.#words.unread : this.#words.chat,
      "aria-haspopup": "dialog",
      "aria-expanded": `${this.#opened}`,
      "aria-busy": this.#loading && "true",
    });
    if (!this.opened) this.#apology.remove();
    if (this.#panel) this.#panel.update();
    else if (this.opened && connectedWidgets.has(this) && !this.#loading && !this.#apology.parentNode) {
      void this.#load().then(() => this.#update());
    } else if (!this.opened && awaitsApproval(this)) {
      void this.#download().then((panel) => panel.update(), ignore);
    }
  }

  /** Fetches the panel and the first question side by side. */
  async #download(): Promise<Panel> {
    const code = loadScript(importPanel);
    void fetchOpening(this);
    const { Panel } = await code;
    this.#panel ??= new Panel(this, this.#root, this.#launcher, () => {
      this.#unread = true;
      this.#update();
    });
    return this.#panel;
  }

  /** Begins what a click would fetch. If that fails, the click tries again and tells the visitor. */
  #preload(): void {
    if (!this.#panel) void this.#download().then((panel) => panel.preload(), ignore);
  }

  /** Fetches the panel, or says that it could not. */
  async #load(): Promise<void> {
    this.#loading = true;
    this.#update();
    try {
      await this.#download();
    } catch (detail) {
      const reload = h("button", { type: "button", part: "retry" }, this.#words.reload);
      reload.onclick = () => location.reload();
      this.#apology.replaceChildren(h("p", {}, this.#words.notLoaded), h("p", {}, reload), h("slot"));
      this.#root.append(this.#apology);
      if (this.#launcher.popover && this.isConnected) lift(this.#apology);
      this.dispatchEvent(new CustomEvent("askback-error", { detail, bubbles: true, composed: true }));
    }
    this.#loading = false;
  }
}

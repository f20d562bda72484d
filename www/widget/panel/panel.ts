import { createConversation, type Turn } from "../../entries/index.js";
import { adopt, h, languageAround, set } from "../dom.js";
import type { AskbackChat } from "../element.js";
import { Poller } from "../session/poller.js";
import { type Answer, Session } from "../session/session.js";
import { settingsOf } from "../session/settings.js";
import css from "../styles/index.css";
import { downloadWords, type Words, wordsFor } from "../words/index.js";
import { Announcer } from "./announcer.js";
import { Banner, explain } from "./banner.js";
import { Composer, isComposing } from "./composer.js";
import { spoken } from "./controls/choices.js";
import { fieldInFocus } from "./controls/index.js";
import { Frame } from "./frame.js";
import { Header } from "./header.js";
import { downloadMarkdown, Log } from "./log.js";

/** Everything that is downloaded when the widget is opened: joins a session to the parts that paint it. */
export class Panel {
  readonly #host: AskbackChat;
  readonly #root: ShadowRoot;
  readonly #launcher: HTMLElement;
  readonly #frame = new Frame(() => this.#host.close());
  readonly #header = new Header();
  readonly #log = new Log((answer) => this.#answer(answer));
  readonly #banner = new Banner();
  readonly #announcer = new Announcer();
  readonly #composer = new Composer(
    () => this.#answer({ text: this.#composer.text, typed: true }),
    () => this.#keepDraft(),
  );
  readonly #poller = new Poller(() => this.#session?.poll());
  readonly #element = h(
    "section",
    { class: "panel", part: "panel", tabindex: -1 },
    this.#header.element,
    this.#log.element,
    this.#banner.element,
    this.#composer.element,
    h("slot", { name: "notice" }),
    this.#announcer.element,
  );
  #session: Session | undefined;
  /** The turn and the error on show, so that each is painted and announced once. */
  #turn: Turn | undefined;
  #error: Error | undefined;
  /** The last answer given, for a retry. */
  #attempted: Answer | undefined;

  constructor(host: AskbackChat, root: ShadowRoot, launcher: HTMLElement) {
    this.#host = host;
    this.#root = root;
    this.#launcher = launcher;
    adopt(root, css);
    this.#header.close.onclick = () => host.close();
    this.#header.restart.onclick = () => this.#askToRestart();
    for (const type of ["keydown", "keypress", "keyup"] as const) {
      this.#element.addEventListener(type, (event) => this.#guardKey(event));
    }
  }

  /** Follows the element's attributes and properties, once all that a framework sets together has been set. */
  update(): void {
    queueMicrotask(() => {
      this.#place();
      if (this.#host.isConnected && this.#host.opened) this.#follow();
      this.#paint();
    });
  }

  /** A modal dialog stops being modal when it leaves the document, even for a move, so it is shown anew. */
  detach(): void {
    this.#frame.hide();
    this.update();
  }

  reset(): void {
    settingsOf(this.#host)?.shelf.clear();
    this.#drop();
    this.#composer.text = "";
    this.update();
  }

  get #language(): string {
    return this.#host.lang || this.#session?.locale || languageAround(this.#host);
  }

  get #words(): Words {
    return wordsFor(this.#language);
  }

  /** Puts the panel in the page or in its frame. The focus follows only the visitor's own action. */
  #place(): void {
    const { inline, opened, isConnected } = this.#host;
    const parent = inline ? this.#root : this.#frame.element;
    if (this.#element.parentNode !== parent) {
      parent.append(this.#element);
      if (inline) this.#frame.element.remove();
      else this.#root.append(parent);
    }
    const floating = opened && isConnected && !inline;
    if (floating === this.#frame.shown) return;
    const hadFocus = this.#root.activeElement;
    if (floating) this.#frame.show();
    else this.#frame.hide();
    if (floating && (hadFocus || this.#root.activeElement || navigator.userActivation?.isActive))
      this.#focus();
    else if (hadFocus) this.#launcher.focus();
  }

  /** On a touch screen the text box would bring up the keyboard over the question. */
  #focus(): void {
    const touch = matchMedia("(pointer: coarse)").matches;
    (touch ? this.#element : this.#composer.input).focus({ preventScroll: true });
  }

  /** Starts a session, or replaces one that the element's settings have left behind. */
  #follow(): void {
    const settings = settingsOf(this.#host);
    if (!settings || this.#session?.adopt(settings)) return;
    this.#drop();
    const session = new Session(settings, {
      connect: (options) => (this.#host.connect ?? createConversation)(options),
      paint: () => this.#paint(),
      fire: (type, detail) =>
        this.#host.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true })),
    });
    this.#session = session;
    this.#composer.text ||= session.draft;
    void session.start();
  }

  #drop(): void {
    this.#session?.dispose();
    this.#session = undefined;
    this.#attempted = undefined;
    this.#log.clear();
    this.#banner.hide();
  }

  async #answer(answer: Answer): Promise<void> {
    const session = this.#session;
    const typed = answer.typed ? answer.text : "";
    if (!session?.accepts || (answer.typed && !typed.trim())) return;
    if (typed) this.#composer.text = "";
    this.#attempted = answer;
    this.#leaveBanner();
    // After a click the visitor can type at once. A keyboard keeps its place, just before the next options.
    if (this.#root.activeElement?.matches(":not(:focus-visible)")) this.#focus();
    const taken = await session.answer(answer);
    if (session !== this.#session) return;
    if (typed && !taken) this.#composer.text = [typed, this.#composer.text].filter(Boolean).join("\n");
    this.#keepDraft();
  }

  /** Text on its way counts too, since a reload would cut it off. */
  #keepDraft(): void {
    const { awaiting } = this.#session ?? {};
    const sent = typeof awaiting === "object" && awaiting.typed && awaiting.text;
    if (this.#session) this.#session.draft = [sent, this.#composer.text].filter(Boolean).join("\n");
  }

  #paint(): void {
    const { messages = [], turn, awaiting, error } = this.#session ?? {};
    const download = downloadWords(this.#language) ?? downloadMarkdown(messages);
    if (download) {
      void download.then(() => this.#paint());
      return;
    }
    const words = this.#words;
    const heading = this.#host.getAttribute("heading") ?? words.heading;
    set(this.#element, { lang: words.lang, "aria-label": heading });
    set(this.#frame.element, { "aria-label": heading });
    this.#header.paint(heading, turn, words);
    // A run that the site's backend created cannot be started again from here.
    this.#header.restart.hidden = Boolean(this.#host.token);
    this.#composer.paint(turn, fieldInFocus(turn), words);

    const sent = typeof awaiting === "object" && awaiting.text;
    const shown = sent ? [...messages, { role: "user" as const, text: sent }] : messages;
    const added = this.#log.paint(shown, Boolean(awaiting || turn?.held), words);
    if (turn !== this.#turn) {
      this.#turn = turn;
      if (turn) this.#announce(turn, added, words);
      this.#log.ask(turn, words, this.#host.token ? undefined : () => this.#restart());
      this.#log.reveal();
    }
    if (error !== this.#error) {
      this.#error = error;
      this.#paintError();
    }
    this.#poller.run(Boolean(turn?.held) && !error && this.#host.isConnected && this.#host.opened);
  }

  #announce(turn: Turn, added: HTMLElement[], words: Words): void {
    // After a reload the log is old, and only the open question is news.
    // biome-ignore lint/performance/useDomNodeTextContent: only innerText keeps rows and list items apart.
    const fresh = added.filter((node) => node.part.contains("assistant")).map((node) => node.innerText);
    const lines = fresh.length ? fresh : turn.messages.slice(-1);
    if (turn.suggestions.length) lines.push(spoken(turn.suggestions, words));
    if (turn.state === "done") lines.push(words.ended);
    this.#announcer.say(lines.join("\n"));
  }

  #paintError(): void {
    const session = this.#session;
    this.#banner.hide();
    if (!session?.error) return;
    const words = this.#words;
    const { text, remedy, fatal } = explain(session.error, words);
    const mend = () => {
      this.#leaveBanner();
      const answer = this.#attempted;
      if (remedy === "carryOn") void session.carryOn();
      else if (!session.accepts || !answer) void session.start();
      else
        void this.#answer(answer.typed ? { text: this.#composer.text || answer.text, typed: true } : answer);
    };
    this.#banner.error(text, remedy && [words[remedy], mend], fatal && session.error.message);
  }

  #askToRestart(): void {
    if (!this.#session?.answered || this.#session.turn?.state === "done") {
      this.#restart();
      return;
    }
    const words = this.#words;
    const cancel = () => {
      this.#header.restart.focus();
      this.#paintError();
    };
    this.#banner.confirm(
      words.restartQuestion,
      [words.restart, () => this.#restart()],
      [words.cancel, cancel],
    );
  }

  #restart(): void {
    this.#focus();
    this.reset();
  }

  /** Hides the banner without dropping the focus that one of its buttons holds. */
  #leaveBanner(): void {
    if (this.#banner.element.contains(this.#root.activeElement)) this.#focus();
    this.#banner.hide();
  }

  /** Keeps typing from the page's shortcuts. Tab, and Escape when inline, are for a dialog around the widget. */
  #guardKey(event: KeyboardEvent): void {
    const escapes = event.key === "Escape" && !isComposing(event);
    if (event.key === "Tab" || (escapes && this.#host.inline)) return;
    event.stopPropagation();
    if (escapes && event.type === "keydown") this.#host.close();
  }
}

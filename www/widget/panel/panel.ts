import { buildOf, type Known } from "../../engine/conversation.js";
import { loadFor, localeFor } from "../../engine/language.js";
import { type Chat, type ConversationOptions, createConversation, type Turn } from "../../entries/index.js";
import { loadCore } from "../../entries/wasm/beside.js";
import { type Answer, type Box, typed } from "../conversation/answer.js";
import { Conversation } from "../conversation/conversation.js";
import { Outbox } from "../conversation/outbox.js";
import { awaitsApproval } from "../conversation/place.js";
import { Poller } from "../conversation/poller.js";
import { settingsOf } from "../conversation/settings.js";
import { directionOf } from "../direction.js";
import { adopt, h, localeOf, set } from "../dom.js";
import type { AskbackChat } from "../element.js";
import { fetchOpening } from "../opening.js";
import css from "../styles/index.css";
import { panelWords, type Words } from "../words/index.js";
import { Actions } from "./actions.js";
import { Announcer } from "./announcer.js";
import { Banner, explain } from "./banner.js";
import { Composer } from "./composer.js";
import { spoken } from "./controls/choices.js";
import { endingText } from "./controls/ending.js";
import { catchFiles } from "./controls/files.js";
import { Frame } from "./frame.js";
import { Header } from "./header.js";
import { isEscape, isTouchScreen } from "./keys.js";
import { Log } from "./log.js";
import { lexer } from "./markdown.js";
import { nameOf } from "./name.js";
import { Prompt } from "./prompt.js";

/** How long the last message shows before a redirect. */
const READING_MS = 1500;

/** Everything that is downloaded when the widget is opened: joins a conversation to the parts that paint it. */
export class Panel {
  readonly #host: AskbackChat;
  readonly #root: ShadowRoot;
  readonly #launcher: HTMLElement;
  readonly #markUnread: () => void;
  readonly #frame = new Frame(
    () => this.#host.close(),
    () => Boolean(this.#launcher.popover),
  );
  readonly #header = new Header();
  readonly #log = new Log();
  readonly #prompt = new Prompt(this.#log, {
    answer: (answer) => this.#answer(answer),
    change: (answers) => this.#press(answers),
    keep: (edits) => {
      if (this.#conversation) this.#conversation.edits = edits;
    },
    upload: (...sent) => this.#conversation?.upload(...sent) ?? Promise.reject(),
    focus: () => this.#focus(),
  });
  readonly #actions = new Actions((answer) => this.#press([answer]));
  readonly #banner = new Banner();
  readonly #announcer = new Announcer();
  readonly #composer = new Composer(
    () => this.#submit(),
    () => this.#keepDraft(),
  );
  readonly #poller = new Poller(() => this.#conversation?.poll());
  readonly #element = h(
    "section",
    { class: "panel", part: "panel", tabindex: -1 },
    this.#header.element,
    this.#log.element,
    this.#banner.element,
    this.#actions.element,
    this.#composer.element,
    h("slot", { name: "notice" }),
    this.#announcer.element,
  );
  #conversation: Conversation | undefined;
  /** Whether the conversation is that of `widget.ask()`, which has one result and so cannot start again. */
  #isRequest = false;
  #outbox: Outbox | undefined;
  /** The turn and the error on show, so that each is painted and announced once. */
  #turn: Turn | undefined;
  #error: Error | undefined;
  /** The flow's name, which is the default heading. It is `null` until the server has been asked. */
  #flowName: string | null | undefined;

  constructor(host: AskbackChat, root: ShadowRoot, launcher: HTMLElement, markUnread: () => void) {
    this.#host = host;
    this.#root = root;
    this.#launcher = launcher;
    this.#markUnread = markUnread;
    adopt(root, css);
    catchFiles(this.#element);
    this.#header.close.onclick = () => host.close();
    this.#header.restart.onclick = () => this.#askToRestart();
    for (const type of ["keydown", "keypress", "keyup"] as const) {
      this.#element.addEventListener(type, (event) => this.#guardKey(event));
    }
  }

  /** Begins the downloads that a conversation will need. It starts none, stores nothing and reports no failure. */
  async preload(): Promise<void> {
    const { flow, connect } = this.#host;
    const needs = flow
      ? { build: "lean" as const, locale: localeFor(flow, localeOf(this.#host)) }
      : await fetchOpening(this.#host);
    if (!needs || connect) return;
    panelWords.downloadOf(this.#host.lang || `${needs.locale}`)?.isAwaited(() => {});
    if (!this.#host.token && !("runs" in needs && needs.runs === "server"))
      await loadFor(loadCore, buildOf(needs), needs.locale).catch(() => {});
  }

  /** Follows the element's attributes and properties, once all that a framework sets together has been set. */
  update(): void {
    queueMicrotask(() => {
      this.#place();
      if (this.#host.isConnected && (this.#host.opened || awaitsApproval(this.#host))) this.#follow();
      this.#paint();
    });
  }

  /** A modal dialog stops being modal when it leaves the document, even for a move, so it is shown anew. */
  detach(): void {
    this.#frame.hide();
    this.update();
  }

  /** Forgets the widget's conversations, with any inputs, and starts again. */
  reset(): void {
    settingsOf(this.#host)?.store.clearAll();
    this.#startAgain();
  }

  #startAgain(): void {
    this.#conversation?.erase();
    this.#drop();
    this.#composer.write("plain", "");
    this.update();
  }

  get #language(): string {
    return this.#host.lang || this.#conversation?.locale || localeOf(this.#host);
  }

  get #words(): Words {
    return panelWords.in(this.#language);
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
    (isTouchScreen() ? this.#element : this.#composer.input).focus({ preventScroll: true });
  }

  /** Starts a conversation, or replaces one that the element's settings have left behind. */
  #follow(): void {
    const settings = settingsOf(this.#host);
    if (!settings && this.#isRequest) this.#drop();
    if (!settings || this.#conversation?.adopt(settings)) return;
    this.#isRequest = Boolean(settings.chat);
    // What was typed for one flow stays with it.
    if (this.#conversation && !this.#conversation.isFor(settings)) this.#composer.write("plain", "");
    this.#drop();
    const conversation: Conversation = new Conversation(settings, {
      connect: async (options) => settings.chat ?? this.#host.connect?.(options) ?? this.#connect(options),
      paint: this.#paint,
      redirect: (url) => {
        // A host that supplies the chat, as the editor does, decides for itself.
        if (!this.#host.connect)
          setTimeout(() => conversation.isDisposed || location.assign(url), READING_MS);
      },
      fire: (type, detail, more) =>
        this.#host.dispatchEvent(
          Object.assign(new CustomEvent(type, { detail, bubbles: true, composed: true }), more),
        ),
    });
    this.#conversation = conversation;
    this.#outbox = new Outbox(conversation, {
      isEmpty: () => !this.#composer.read("plain").trim(),
      giveBack: (text, box) => this.#giveBack(text, box),
      tellUnsent: () => this.#banner.note(this.#words.unsent),
    });
    this.#composer.write("plain", this.#composer.read("plain") || conversation.draft);
    void this.#resumeAfter(conversation.start());
    void this.#findName(conversation);
    // The engine would fetch the wasm only after the flow. The opening has already told which build that is.
    if (!this.#host.flow && !settings.chat) void this.preload();
  }

  /** Opens a chat with what the opening has told, if that has come. It never waits for it. */
  async #connect(options: ConversationOptions): Promise<Chat> {
    const opening = await Promise.race([fetchOpening(this.#host), undefined]);
    const known: Known = { runs: opening?.runs };
    return createConversation({ ...options, ...known });
  }

  async #findName(conversation: Conversation): Promise<void> {
    const { flow } = this.#host;
    this.#flowName = null;
    const name = flow ? nameOf(flow, localeOf(this.#host)) : (await fetchOpening(this.#host))?.name;
    if (conversation !== this.#conversation) return;
    this.#flowName = name;
    this.#paint();
  }

  #drop(): void {
    this.#conversation?.dispose();
    this.#conversation = this.#outbox = undefined;
    this.#log.clear();
    this.#banner.hide();
  }

  /** Sends the messages that wait, once the conversation has a turn again. */
  async #resumeAfter(call: Promise<void> | undefined): Promise<void> {
    const outbox = this.#outbox;
    await call;
    if (outbox === this.#outbox) await outbox?.resume();
  }

  #submit(): void {
    const { box, isClosed } = this.#composer;
    const text = this.#composer.read(box);
    if (text.trim() && !isClosed) this.#answer(typed(text, box));
  }

  /** Changes that stand unsaved in the summary go in an answer's place, so that nobody confirms the old values. */
  #answer(answer: Answer): void {
    const { summary } = this.#prompt;
    const changes = summary && this.#conversation?.accepts ? summary.save() : [];
    if (changes?.length !== 0) {
      this.#prompt.untick();
      if (changes) this.#press(changes);
    } else if (!answer.box) this.#press([answer]);
    else if (this.#outbox) {
      this.#beginSending();
      this.#composer.write(answer.box, "");
      this.#keepDraft();
      void this.#outbox.type(answer);
    }
  }

  #press(answers: Answer[]): void {
    if (!answers.length || !this.#conversation?.accepts) return;
    this.#beginSending();
    void this.#outbox?.press(answers);
  }

  #beginSending(): void {
    this.#leaveBanner();
    // After a click the visitor can type at once. A keyboard keeps its place, just before the next options.
    if (this.#root.activeElement?.matches(":not(:focus-visible)")) this.#focus();
  }

  #giveBack(text: string, box: Box): void {
    // A secret goes back only to the box that masks it.
    if (box === "masked" && this.#composer.box !== box) return;
    const typedSince = box === "plain" && this.#composer.read(box);
    this.#composer.write(box, typedSince ? `${text}\n${typedSince}` : text);
    this.#keepDraft();
  }

  #keepDraft(): void {
    if (this.#conversation) this.#conversation.draft = this.#composer.read("plain");
  }

  readonly #paint = (): void => {
    const { messages = [], queue = [], turn, waiting, progress, error } = this.#conversation ?? {};
    const hasMarkdown = messages.some((message) => message.markdown);
    // A turn on the server may stream an agent's answer, whose first words should not wait for this download.
    const lacksMarkdown = (hasMarkdown || progress) && lexer.isAwaited(this.#paint) && hasMarkdown;
    if (panelWords.downloadOf(this.#language)?.isAwaited(this.#paint) || lacksMarkdown) return;
    const words = this.#words;
    const heading = this.#host.getAttribute("heading") ?? (this.#flowName || words.heading);
    set(this.#element, { lang: words.lang, dir: directionOf(this.#language), "aria-label": heading });
    set(this.#frame.element, { "aria-label": heading });
    // No stand-in flashes by while the name is on its way.
    this.#header.paint(this.#flowName === null && heading === words.heading ? "" : heading, turn, words);
    // A run that the site's backend created cannot be started again from here.
    this.#header.restart.hidden = Boolean(this.#host.token) || this.#isRequest;
    this.#composer.paint(turn, Boolean(error && !turn), words);
    if (this.#actions.paint(turn?.actions ?? [], words)) this.#focus();
    this.#log.paint(messages, waiting ? (progress?.tool ? "tool" : "turn") : undefined, words);
    this.#log.paintQueue(queue, words);
    // The page's own HTML stands in until there is something to show in its place.
    if (messages.length || error) this.#root.querySelector("slot.first")?.remove();

    const isNews = turn !== this.#turn;
    if (isNews || error !== this.#error) this.#paintBanner();
    this.#turn = turn;
    this.#error = error;
    if (isNews) this.#paintTurn(turn, words);
    this.#poller.run(Boolean(turn?.held) && !error && this.#host.isConnected);
  };

  #paintTurn(turn: Turn | undefined, words: Words): void {
    const fresh = this.#log.latest(turn?.messages.length ?? 0).map(({ node }) => node);
    // biome-ignore lint/performance/useDomNodeTextContent: only innerText keeps rows and list items apart.
    const lines = fresh.map((node) => node.innerText);
    if (turn?.suggestions.length) lines.push(spoken(turn.suggestions, words));
    if (turn?.state === "done" && !turn.error?.retryable) lines.push(endingText(turn, words));
    if (turn) this.#announcer.say(lines.join("\n"));
    this.#prompt.show(
      turn,
      this.#conversation?.edits ?? [],
      words,
      this.#host.token || this.#isRequest ? undefined : () => this.#restart(),
    );
    // After repeated misses, the question and its control matter more than the reason, which was given before.
    const first = turn?.actions.includes("stop") ? fresh.at(-1) : fresh[0];
    this.#log.reveal(this.#prompt.summary?.rowToMend ?? first);
    if (turn && !turn.held && !this.#host.opened) this.#markUnread();
  }

  #paintBanner(): void {
    const conversation = this.#conversation;
    const words = this.#words;
    this.#leaveBanner();
    if (conversation?.error) {
      const explanation = explain(conversation.error, Boolean(this.#host.token), words);
      const { remedy } = explanation;
      const mend = {
        retry: () => this.#retry(),
        carryOn: () => void this.#resumeAfter(conversation.carryOn()),
        reload: () => location.reload(),
      };
      this.#banner.error(explanation, remedy && [words[remedy], mend[remedy]], conversation.error.message);
    } else if (conversation?.waiting) return;
    else if (conversation?.turn?.error?.retryable) {
      this.#banner.error({ text: words.interrupted }, [words.retry, () => this.#retry()]);
    } else if (conversation?.turn?.ignored) this.#banner.note(words.ignored);
  }

  /** Repeats whatever failed: the run's last call, the visitor's answer, or the start. */
  #retry(): void {
    const conversation = this.#conversation;
    const failed = this.#outbox?.failed;
    this.#leaveBanner();
    if (conversation?.turn?.error?.retryable) void this.#resumeAfter(conversation.retry());
    else if (!conversation?.accepts || !(failed || conversation.queue.length))
      void this.#resumeAfter(conversation?.start());
    // The text is back in its box, where the visitor may have changed it.
    else if (failed?.box && this.#composer.read(failed.box).trim()) this.#submit();
    else void this.#outbox?.retry();
  }

  #askToRestart(): void {
    const { answered, sending, progress, turn } = this.#conversation ?? {};
    const isBusy = sending || progress?.tool;
    if (!isBusy && (!answered || (turn?.state === "done" && !turn.error?.retryable))) {
      this.#restart();
      return;
    }
    const words = this.#words;
    const cancel = () => {
      this.#header.restart.focus();
      this.#paintBanner();
    };
    this.#banner.confirm(
      isBusy ? `${words.restartWhileBusy} ${words.restartQuestion}` : words.restartQuestion,
      [words.restart, () => this.#restart()],
      [words.cancel, cancel],
    );
  }

  #restart(): void {
    this.#focus();
    this.#startAgain();
  }

  /** Hides the banner without dropping the focus that one of its buttons holds. */
  #leaveBanner(): void {
    if (this.#banner.element.contains(this.#root.activeElement)) this.#focus();
    this.#banner.hide();
  }

  /** Keeps typing from the page's shortcuts. Tab, and Escape when inline, are for a dialog around the widget. */
  #guardKey(event: KeyboardEvent): void {
    const escapes = isEscape(event);
    if (event.key === "Tab" || (escapes && this.#host.inline)) return;
    event.stopPropagation();
    if (escapes && event.type === "keydown") this.#host.close();
  }
}

import type { Pane } from '../contracts/dock.js';
import type { PanelHandle, PanelPart } from '../contracts/panel.js';
import hostStyles from './panel-element.css';
import { loadPart } from './parts.js';
import { ThemedElement } from './themed-element.js';

/** @internal */
export interface PanelDefinition<Services, Handle extends PanelHandle> {
  title: string;
  /** An SVG path, stroked on a 24 by 24 grid. */
  icon: string;
  load(): Promise<PanelPart<Services, Handle>>;
  services(): Services;
}

/** What an element holds from being connected until it is removed. */
interface Connection<Handle> {
  pane?: Pane;
  attached?: Promise<void>;
  handle?: Handle;
  drawn?: Promise<void>;
}

/** Drawn panels whose elements have just been removed. Turbo and frameworks put a new element in at once. */
const removed = new Set<PanelElement>();

/** A panel in the dock. The dock loads when the element is connected, the panel when it is first shown or asked for. */
export abstract class PanelElement<Services = unknown, Handle extends PanelHandle = PanelHandle> extends ThemedElement {
  static observedAttributes = ['floating', 'open', 'position', 'hidden-fab', 'hotkey', 'theme', 'hidden'];

  /** @internal */
  protected abstract definition(): PanelDefinition<Services, Handle>;

  #connection?: Connection<Handle>;
  /** Kept for a moment after removal, for an element that takes this one's place. */
  #lastConnection?: Connection<Handle>;
  #wasToggled = false;
  #awaitingConnection: Array<() => void> = [];

  /** Resolves once the panel is drawn, or a message that says why it cannot be. */
  get ready(): Promise<void> {
    return this.drawnPanel().then(() => undefined);
  }

  /** Opens a floating panel, in front of any other. */
  show(): void {
    this.#wasToggled = true;
    this.toggleAttribute('open', true);
    this.#connection?.pane?.bringToFront();
  }

  /** Closes a floating panel. */
  hide(): void {
    this.#wasToggled = true;
    this.removeAttribute('open');
  }

  connectedCallback(): void {
    if (this.#connection || !this.isConnected) return;
    const previous = removed.has(this) ? this : [...removed].find((other) => this.#canReplace(other));
    if (previous) this.#takeOver(previous as this);
    else this.#connect();
    for (const resume of this.#awaitingConnection.splice(0)) resume();
  }

  disconnectedCallback(): void {
    if (!this.#connection) return;
    this.#lastConnection = this.#connection;
    this.#connection = undefined;
    this.#wasToggled = false;
    if (this.#lastConnection.handle) {
      removed.add(this);
      queueMicrotask(() => removed.has(this) && this.#release());
    } else this.#release();
  }

  attributeChangedCallback(_name?: string, _before?: string | null, _now?: string | null): void {
    if (this.#connection?.pane?.update()) void this.drawnPanel();
  }

  /** The mounted panel, or nothing where it could not load. @internal */
  protected async drawnPanel(): Promise<Handle | undefined> {
    while (!this.#connection) await new Promise<void>((resume) => this.#awaitingConnection.push(resume));
    const connection = this.#connection;
    connection.drawn ??= this.#mountPanel(connection).catch((error) => this.#fail(connection, error));
    await connection.drawn;
    return connection === this.#connection ? connection.handle : this.drawnPanel();
  }

  #connect(): void {
    const connection: Connection<Handle> = {};
    this.#connection = connection;
    this.adopt(hostStyles);
    connection.attached = this.#attachPane(connection).catch((error) => this.#fail(connection, error));
  }

  #canReplace(other: PanelElement): boolean {
    return other.localName === this.localName && other.hasAttribute('floating') === this.hasAttribute('floating');
  }

  /** Keeps a live panel, with its result and any call that is still running. */
  #takeOver(previous: PanelElement<Services, Handle>): void {
    const connection = previous.#lastConnection;
    previous.#lastConnection = undefined;
    removed.delete(previous);
    const opens = this.#wasToggled && this.hasAttribute('open');
    this.root.adoptedStyleSheets = [...previous.root.adoptedStyleSheets];
    connection?.pane?.moveTo(this);
    this.#connection = connection;
    if (opens) this.show();
  }

  #release(): void {
    removed.delete(this);
    this.#lastConnection?.handle?.free();
    this.#lastConnection?.pane?.free();
    this.#lastConnection = undefined;
    this.root.replaceChildren();
  }

  async #attachPane(connection: Connection<Handle>): Promise<void> {
    // Fetched side by side with the dock; a failure is shown when the panel mounts.
    if (this.matches(':not([floating]), [open]')) queueMicrotask(() => void this.drawnPanel());
    const wasOpen = this.hasAttribute('open');
    const part = await loadPart('dock');
    if (connection !== this.#connection) return;
    const { title, icon } = this.definition();
    this.adopt(part.styles);
    connection.pane = part.attach(this, title, icon, this.#wasToggled || wasOpen !== this.hasAttribute('open'));
    this.attributeChangedCallback();
  }

  async #mountPanel(connection: Connection<Handle>): Promise<void> {
    const definition = this.definition();
    const [part] = await Promise.all([definition.load(), connection.attached]);
    if (connection !== this.#connection || !connection.pane) return;
    this.adopt(part.styles);
    connection.pane.update();
    connection.pane.container.replaceChildren();
    connection.handle = part.mount(connection.pane.container, definition.services());
    await connection.handle.ready();
  }

  #fail(connection: Connection<Handle>, error: unknown): void {
    if (connection !== this.#connection) return;
    const message = document.createElement('p');
    message.className = 'failure';
    message.role = 'alert';
    message.textContent = error instanceof Error ? error.message : String(error);
    (connection.pane?.container ?? this.root).replaceChildren(message);
  }
}

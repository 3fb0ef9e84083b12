import type { Dock } from '../contracts/dock.js';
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
interface Stay<Handle> {
  dock?: Dock;
  docked?: Promise<void>;
  handle?: Handle;
  drawn?: Promise<void>;
}

/** A panel in a dock. The dock loads when the element is connected, the panel when it is first shown or asked for. */
export abstract class PanelElement<Services = unknown, Handle extends PanelHandle = PanelHandle> extends ThemedElement {
  static observedAttributes = ['floating', 'open', 'position', 'hidden-fab', 'hotkey', 'theme', 'hidden'];

  /** @internal */
  protected abstract definition(): PanelDefinition<Services, Handle>;

  #stay?: Stay<Handle>;
  #awaitingConnection: Array<() => void> = [];

  /** Resolves once the panel is drawn, or a message that says why it cannot be. */
  get ready(): Promise<void> {
    return this.drawnPanel().then(() => undefined);
  }

  /** Opens a floating panel. */
  show(): void {
    this.toggleAttribute('open', true);
  }

  /** Closes a floating panel. */
  hide(): void {
    this.removeAttribute('open');
  }

  connectedCallback(): void {
    if (this.#stay || !this.isConnected) return;
    const stay: Stay<Handle> = {};
    this.#stay = stay;
    this.adopt(hostStyles);
    stay.docked = this.#attachDock(stay).catch((error) => this.#fail(stay, error));
    for (const resume of this.#awaitingConnection.splice(0)) resume();
  }

  disconnectedCallback(): void {
    const stay = this.#stay;
    this.#stay = undefined;
    stay?.handle?.free();
    stay?.dock?.free();
    this.root.replaceChildren();
  }

  attributeChangedCallback(_name?: string, _before?: string | null, _now?: string | null): void {
    if (this.#stay?.dock?.update()) void this.drawnPanel();
  }

  /** The mounted panel, or nothing where it could not load. @internal */
  protected async drawnPanel(): Promise<Handle | undefined> {
    while (!this.#stay) await new Promise<void>((resume) => this.#awaitingConnection.push(resume));
    const stay = this.#stay;
    stay.drawn ??= this.#mountPanel(stay).catch((error) => this.#fail(stay, error));
    await stay.drawn;
    return stay === this.#stay ? stay.handle : this.drawnPanel();
  }

  async #attachDock(stay: Stay<Handle>): Promise<void> {
    // Fetched side by side with the dock; a failure is shown when the panel mounts.
    if (this.matches(':not([floating]), [open]')) queueMicrotask(() => void this.drawnPanel());
    const part = await loadPart('dock');
    if (stay !== this.#stay) return;
    const { title, icon } = this.definition();
    this.adopt(part.styles);
    stay.dock = part.attach(this, title, icon);
    this.attributeChangedCallback();
  }

  async #mountPanel(stay: Stay<Handle>): Promise<void> {
    const definition = this.definition();
    const [part] = await Promise.all([definition.load(), stay.docked]);
    if (stay !== this.#stay || !stay.dock) return;
    this.adopt(part.styles);
    stay.dock.update();
    stay.dock.container.replaceChildren();
    stay.handle = part.mount(stay.dock.container, definition.services());
    await stay.handle.ready();
  }

  #fail(stay: Stay<Handle>, error: unknown): void {
    if (stay !== this.#stay) return;
    const message = document.createElement('p');
    message.className = 'failure';
    message.role = 'alert';
    message.textContent = error instanceof Error ? error.message : String(error);
    (stay.dock?.container ?? this.root).replaceChildren(message);
  }
}

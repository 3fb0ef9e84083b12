/** The frame around a panel. It reads its host's attributes. */
export interface Dock {
  /** Where the panel draws. */
  readonly container: HTMLElement;
  /** Follows the host's attributes. True while the panel is on show. */
  update(): boolean;
  free(): void;
}

export interface DockPart {
  styles: string;
  /** `icon` is an SVG path, stroked on a 24 by 24 grid. */
  attach(host: HTMLElement, title: string, icon: string): Dock;
}

declare module '../runtime/provide.js' {
  interface Parts {
    dock: DockPart;
  }
}

/** One element's share of the dock. It reads its host's attributes. */
export interface Pane {
  /** Where the panel draws. */
  readonly container: HTMLElement;
  /** Follows the host's attributes. True while the panel is inline or open. */
  update(): boolean;
  /** Shows an open panel that is behind another's tab. */
  bringToFront(): void;
  /** Goes on in an element that has taken the place of the host. */
  moveTo(host: HTMLElement): void;
  free(): void;
}

export interface DockPart {
  styles: string;
  /**
   * `icon` is an SVG path, stroked on a 24 by 24 grid. Unless a script has opened or closed the host, which
   * `wasToggled` says, it becomes as it last was in this tab.
   */
  attach(host: HTMLElement, title: string, icon: string, wasToggled: boolean): Pane;
}

declare module '../runtime/provide.js' {
  interface Parts {
    dock: DockPart;
  }
}

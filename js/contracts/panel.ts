// What an element needs from a panel's wasm module.

export interface PanelHandle {
  /** Resolves once the panel has drawn its data. */
  ready(): Promise<void>;
  /** Unmounts, and releases every listener and timer. */
  free(): void;
}

export interface PanelPart<Services, Handle extends PanelHandle = PanelHandle> {
  /** The style sheet's text. */
  styles: string;
  /** Draws into `container`: a flex column, the CSS size container `panel`, inside a shadow root. */
  mount(container: HTMLElement, services: Services): Handle;
}

import { ElementBase } from './element.js';
import { once } from './shared.js';

export type Theme = 'light' | 'dark';

/** An element with an open shadow root and a `theme`. */
export class ThemedElement extends ElementBase {
  /** @internal */
  protected readonly root = this.attachShadow({ mode: 'open' });

  /** `light`, `dark`, or `null` to follow the system. */
  get theme(): Theme | null {
    const theme = this.getAttribute('theme');
    return theme === 'light' || theme === 'dark' ? theme : null;
  }

  set theme(theme: Theme | null) {
    if (theme) this.setAttribute('theme', theme);
    else this.removeAttribute('theme');
  }

  /** Adopted sheets work under any `style-src`. @internal */
  protected adopt(css: string): void {
    const sheet = once(css, () => {
      const made = new CSSStyleSheet();
      made.replaceSync(css);
      return made;
    });
    if (!this.root.adoptedStyleSheets.includes(sheet)) this.root.adoptedStyleSheets.push(sheet);
  }
}

import '../jsx.js';
import { inPage } from './shared.js';

/** `HTMLElement`, or a stand-in that lets a server evaluate our classes. */
export const ElementBase = (inPage ? HTMLElement : class {}) as typeof HTMLElement;

/** Defines the tag unless a copy of us has, and returns the class that the page uses for it. */
export function defineElement<T extends CustomElementConstructor>(tag: string, element: T): T {
  if (!inPage) return element;
  if (!customElements.get(tag)) customElements.define(tag, element);
  return customElements.get(tag) as T;
}

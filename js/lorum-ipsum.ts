import styles from './lorum-ipsum.css';
import { defineElement } from './runtime/element.js';
import { ThemedElement } from './runtime/themed-element.js';

const PLACEHOLDER =
  'Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt ut labore et dolore magna aliqua.';

/** `<machvive-lorum-ipsum>`: shows its content, or placeholder text while it has none. */
class LorumIpsum extends ThemedElement {
  constructor() {
    super();
    const slot = document.createElement('slot');
    const placeholder = document.createTextNode(PLACEHOLDER);
    // Not the slot's own fallback, which the white space between two tags would hide.
    const showIfEmpty = () => {
      placeholder.data = this.childElementCount || this.textContent?.trim() ? '' : PLACEHOLDER;
    };
    new MutationObserver(showIfEmpty).observe(this, { childList: true, characterData: true, subtree: true });
    showIfEmpty();
    this.adopt(styles);
    this.root.append(slot, placeholder);
  }
}

export const MachviveLorumIpsum = defineElement('machvive-lorum-ipsum', LorumIpsum);
export type MachviveLorumIpsum = LorumIpsum;

declare global {
  interface HTMLElementTagNameMap {
    'machvive-lorum-ipsum': MachviveLorumIpsum;
  }
}

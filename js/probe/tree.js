// The page as one tree, through its open shadow roots and its frames of the same origin.

/** @param {Node | EventTarget} node @returns {node is HTMLElement} */
export const isElement = (node) => /** @type {Node} */ (node).nodeType === Node.ELEMENT_NODE;

/** Our panels are no part of the page. @param {Node | EventTarget} node */
export const isOurs = (node) => isElement(node) && node.localName.startsWith('machvive-');

/** @param {Node} node @returns {Element | null} */
export const parentOf = (node) =>
  node.parentElement ?? /** @type {ShadowRoot | null} */ (node.parentNode)?.host ?? null;

/** @param {Node} node */
export const rootOf = (node) => /** @type {Document | ShadowRoot} */ (node.getRootNode());

/** @param {Element} element */
export const windowOf = (element) => element.ownerDocument.defaultView ?? window;

/** `null` for a frame of another origin, and for any other element. @param {Element} element */
export const documentIn = (element) => /** @type {HTMLIFrameElement} */ (element).contentDocument ?? null;

/** The frame element around an element's document, below the top page. @param {Element} element */
export const frameAround = (element) => (element.ownerDocument === document ? null : windowOf(element).frameElement);

/** Opacity does not count, since much fades in. @param {Element | null} element @returns {boolean} */
export function isVisible(element) {
  if (!element?.isConnected || !element.ownerDocument.defaultView) return false;
  if (!element.checkVisibility({ visibilityProperty: true })) {
    return getComputedStyle(element).display === 'contents' && isVisible(parentOf(element));
  }
  const frame = frameAround(element);
  return !frame || isVisible(frame);
}

/** Every element of one document or shadow root. @param {ParentNode} root @returns {Element[]} */
export function elementsIn(root) {
  return [...root.querySelectorAll('*')].flatMap((element) =>
    element.shadowRoot && !isOurs(element) ? [element, ...elementsIn(element.shadowRoot)] : element,
  );
}

/** Every element of a document and of its frames. @param {Document} top @returns {Element[]} */
export function elementsInFrames(top) {
  return elementsIn(top).flatMap((element) => {
    const inner = documentIn(element);
    return inner ? elementsInFrames(inner) : element;
  });
}

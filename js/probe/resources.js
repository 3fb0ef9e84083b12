// Sees the scripts, style sheets, images and other files of the page's own origin that fail to load.

import { attempt, listen } from './guest.js';
import { report } from './listeners.js';

/** @typedef {PerformanceEntry & { initiatorType?: string, responseStatus?: number }} ResourceTiming */

/** @param {string} url @param {{ status?: number, failure?: string }} ending */
function reportResource(url, ending) {
  // Whether a browser asks for the tab's icon is its own choice.
  if (!url.startsWith(`${origin}/`) || url.includes('favicon')) return;
  report({ saw: 'failure', request: { method: 'GET', url, resource: true, ...ending } });
}

/** @param {ResourceTiming} timing */
const hasErrorStatus = ({ responseStatus = 0 }) => responseStatus >= 400;

/** @param {Window & typeof globalThis} realm */
export function watchResources(realm) {
  /** @param {ResourceTiming} timing */
  const onTiming = (timing) => {
    if (!hasErrorStatus(timing) || /fetch|xmlhttp|beacon|ping/.test(timing.initiatorType ?? '')) return;
    reportResource(timing.name, { status: timing.responseStatus });
  };
  const observer = new realm.PerformanceObserver((list) => attempt(() => list.getEntries().forEach(onTiming)));
  observer.observe({ type: 'resource', buffered: true });

  // A development server often answers for a missing file with its index page, which only the element refuses.
  listen(realm, 'error', ({ target }) => {
    const url =
      target.matches?.('script, img, link[rel=stylesheet]') && (target.currentSrc || target.src || target.href);
    if (!url || url === target.baseURI || realm.performance.getEntriesByName(url).some(hasErrorStatus)) return;
    // A style sheet that did load has this event too if one of its imports fails, as a font does offline.
    if (attempt(() => target.sheet.cssRules.length)) return;
    reportResource(url, { failure: 'The browser could not use the file' });
  });
}

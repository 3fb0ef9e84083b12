// Sees the top page arrive, land, move and leave.

/** @import { NavigationKind, Observation } from '../generated/flow.js' */
import { attempt, listen, wrapMethod } from './guest.js';
import { mode, report } from './listeners.js';

/** @typedef {{ index: number, url: string, sameDocument: boolean }} HistoryEntry */
/**
 * @typedef {EventTarget & {
 *   currentEntry: HistoryEntry | null,
 *   entries(): HistoryEntry[],
 *   activation?: { navigationType: string, from: HistoryEntry | null, entry: HistoryEntry } | null,
 * }} NavigationApi
 */
/**
 * @typedef {Event & {
 *   navigationType: string, userInitiated: boolean, hashChange: boolean, sourceElement?: Element | null,
 *   downloadRequest: string | null, destination: HistoryEntry,
 * }} NavigateEvent
 */

/** Rust's reader would refuse a much deeper block, and the landing with it. */
const MAX_JSON_DEPTH = 64;

/** The document that the page has asked for. @type {{ kind: NavigationKind, url: string } | undefined} */
let asked;
/** The address and title last reported. Absent until the document is ready. @type {string | undefined} */
let landedAs;
let isRestored = false;
let earlierScripts = 0;

const navigationApi = () => /** @type {{ navigation?: NavigationApi }} */ (/** @type {unknown} */ (window)).navigation;
const loadTiming = () =>
  /** @type {(PerformanceNavigationTiming & { responseStatus?: number }) | undefined} */ (
    performance.getEntriesByType('navigation')[0]
  );

/** @param {{ flush: () => void, onRestore: () => void }} hooks */
export function watchNavigation({ flush, onRestore }) {
  const api = navigationApi();
  if (api) {
    listen(api, 'navigate', (event) => noteNavigate(event, flush));
    listen(api, 'navigateerror', () => (asked = undefined));
    listen(api, 'currententrychange', () => {
      asked = undefined;
      reportLanding();
    });
  }
  // The `navigate` event for these can come after the next page has started.
  for (const [method, steps] of Object.entries({ back: -1, forward: 1, go: undefined })) {
    wrapMethod(History.prototype, method, (call, [distance]) => {
      attempt(() => reportJump(steps ?? distance));
      return call();
    });
  }
  listen(window, 'pagehide', () => {
    flush();
    reportAsked();
    report({ saw: 'leaving' });
  });
  listen(window, 'pageshow', (/** @type {PageTransitionEvent} */ event) => {
    isRestored = event.persisted;
    if (isRestored) report(arrival());
    reportLoaded();
    if (isRestored) onRestore();
  });
}

/** @param {NavigateEvent} event @param {() => void} flush */
function noteNavigate(
  { navigationType, userInitiated, hashChange, sourceElement, downloadRequest, destination },
  flush,
) {
  const { url, index, sameDocument } = destination;
  const kind = kindOf(navigationType, navigationApi()?.currentEntry?.index, index);
  const byBrowserButton = userInitiated && (kind !== 'navigate' || (hashChange && sourceElement === null));
  const staysHere = sameDocument || downloadRequest !== null || !/^https?:/.test(url);
  asked = byBrowserButton || staysHere ? undefined : { kind, url };
  // Only at `beforeunload` is it sure that no router has taken the navigation over.
  if (asked) addEventListener('beforeunload', reportAsked, { once: true });
  if (byBrowserButton && sameDocument && !mode.driven) {
    flush();
    report({ saw: 'action', gesture: kind === 'navigate' ? { action: 'address', to: url } : { action: kind } });
  }
}

/** @param {string | undefined} type @returns {NavigationKind} */
function kindOf(type, from = -1, to = -1) {
  if (type === 'traverse' || type === 'back_forward') return from >= 0 && to > from ? 'forward' : 'back';
  return type === 'reload' ? type : 'navigate';
}

/** @param {number} distance */
function reportJump(distance) {
  const api = navigationApi();
  const entry = api?.currentEntry && api.entries()[api.currentEntry.index + distance];
  if (!entry || entry.sameDocument) return;
  report({ saw: 'navigating', kind: distance > 0 ? 'forward' : 'back', url: entry.url, driven: mode.driven });
}

function reportAsked() {
  const unprompted = navigator.userActivation?.isActive === false;
  if (asked) report({ saw: 'navigating', ...asked, driven: mode.driven, unprompted });
  asked = undefined;
}

/** @returns {Observation} */
export function arrival() {
  const activation = navigationApi()?.activation;
  const type = activation?.navigationType ?? (isRestored ? 'traverse' : loadTiming()?.type);
  const kind = kindOf(type, activation?.from?.index, activation?.entry.index);
  return { saw: 'arrived', kind, url: location.href, referred: document.referrer !== '', driven: mode.driven };
}

/** @param {boolean} isLoaded @returns {Observation} */
export function landing(isLoaded) {
  const blocks = [...document.querySelectorAll('script[type="application/ld+json"]')];
  const jsonLd = blocks.flatMap(
    (block) => attempt(() => [JSON.parse(block.textContent ?? '')].filter(isShallow)) ?? [],
  );
  const status = (isLoaded && loadTiming()?.responseStatus) || undefined;
  return { saw: 'landed', landing: { url: location.href, status, title: document.title, jsonLd, earlierScripts } };
}

/** Counts the page's scripts that may have run before the recorder's. A module or a bundle may be any of them. */
export function noteEarlierScripts() {
  const scripts = [...document.scripts];
  const own = scripts.indexOf(/** @type {HTMLScriptElement} */ (document.currentScript));
  earlierScripts = own < 0 ? scripts.length : own;
}

/** @param {unknown} value */
function isShallow(value) {
  let level = [value];
  for (let depth = 0; depth < MAX_JSON_DEPTH && level.length > 0; depth++) {
    level = level.flatMap((member) => (member && typeof member === 'object' ? Object.values(member) : []));
  }
  return level.length === 0;
}

export const hasLanded = () => landedAs !== undefined;

const whereabouts = () => `${location.href} ${document.title}`;

export function reportLoaded() {
  landedAs = whereabouts();
  report(landing(true));
}

/** Reports a change of address or title. */
export function reportLanding() {
  if (!hasLanded() || landedAs === whereabouts()) return;
  landedAs = whereabouts();
  if (mode.watch) report(landing(false));
  else report({ saw: 'landed', landing: { url: location.href, title: document.title } });
}

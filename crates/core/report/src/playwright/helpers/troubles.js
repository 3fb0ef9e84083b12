// Errors and failed requests.

import { REPLAY } from './test.js';

export function watchTraffic(page, origin) {
  const troubles = [];
  const writes = [];
  const running = new Set();
  let changedAt = 0;
  const isData = (it) => ['fetch', 'xhr'].includes(it.resourceType());
  const isResource = (it) =>
    !/fetch|xhr|ping|eventsource|media|manifest|other/.test(it.resourceType()) &&
    it.url().startsWith(`${origin}/`) &&
    !it.url().includes('favicon');
  const fail = (failed, how) => {
    const { pathname, origin: host } = new URL(failed.url());
    const name = `${failed.method()} ${host === origin ? '' : host}${pathname}`;
    troubles.push({ text: request(failed.method(), pathname), place: `@request=${name}`, words: `${name} ${how}` });
  };
  const ended = (it) => {
    if (running.delete(it)) changedAt = Date.now();
  };
  page.on('pageerror', (error) => {
    const words = error.name ? `${error.name}: ${error.message}` : error.message;
    troubles.push({ text: error.message, place: `@error=${words}`, words });
  });
  // A framework may catch an error, and only log it. The browser's own lines have no arguments.
  page.on('console', (line) => {
    const [, ofAngular, name = ofAngular, message] = new RegExp(REPLAY.loggedError).exec(line.text()) ?? [];
    if (!name || line.type() !== 'error' || line.args().length === 0 || line.text().match(REPLAY.networkError)) return;
    troubles.push({ text: message, place: `@error=${name}: ${message}`, words: `${name}: ${message}`, isLogged: true });
  });
  page.on('request', (it) => (isData(it) || isResource(it) || it.isNavigationRequest()) && running.add(it));
  page.on('request', (it) => {
    if (it.method() !== 'GET') writes.push(request(it.method(), new URL(it.url()).pathname));
  });
  page.on('requestfinished', ended);
  page.on('requestfailed', (it) => {
    ended(it);
    const isOwn = isData(it) && it.url().startsWith(`${origin}/`);
    if (isOwn && !it.failure().errorText.includes('ABORTED')) fail(it, 'got no answer');
  });
  page.on('response', (response) => {
    const it = response.request();
    const counts = isData(it) || isResource(it) || (it.isNavigationRequest() && it.frame() === page.mainFrame());
    if (counts && response.status() >= 400) fail(it, `failed with status ${response.status()}`);
    const isPage = response.ok() && response.headers()['content-type']?.includes('text/html');
    if (isPage && isResource(it) && /script|stylesheet|image/.test(it.resourceType())) fail(it, 'gave a web page');
  });
  const quiet = async () => {
    changedAt = Date.now();
    const deadline = changedAt + REPLAY.settleMs;
    while (Date.now() < deadline && (running.size > 0 || Date.now() - changedAt < REPLAY.quietMs))
      await new Promise((waited) => setTimeout(waited, 20));
  };
  return { troubles, writes, quiet };
}

/** Stands for a request that may fail, whatever ids and content hashes its path has. */
export function request(method, path) {
  return `${method} ${path.replace(/[-.][\w-]{8}(?=\.\w+$)/, '').replace(/[^/]*\d[^/]*/g, '*')}`;
}

/** Stands for the errors or requests that a rule of the recording's `ignore` names. */
export function ignored(rule) {
  const start = rule.includes('=') ? rule.replace(/\*$/, '') : `${rule}=`;
  return { covers: (place) => (start === rule ? place === rule : place.startsWith(start)) };
}

/** Runs in the page. The recording did not see what the scripts before the recorder's threw. */
export function hideEarlyErrors(counts) {
  let isParsed = false;
  addEventListener('DOMContentLoaded', () => (isParsed = true));
  const hasRecorder = () =>
    Object.getOwnPropertySymbols(window).some((it) => it.description?.includes('machvive.probe'));
  const isEarly = () => !isParsed && document.scripts.length <= counts[location.pathname] && !hasRecorder();
  for (const type of ['error', 'unhandledrejection']) addEventListener(type, (it) => isEarly() && it.preventDefault());
}

// Sees `fetch`, `XMLHttpRequest` and `WebSocket`. Libraries keep their own reference to these, so they are wrapped from
// the start.

/** @import { RecordedRequest } from '../generated/model.js' */
import { bodyText, isTextType, readCopy, sentBody, watchStreams } from './bodies.js';
import { attempt, wrapMethod } from './guest.js';
import { mode, report } from './listeners.js';

/** @typedef {Window & typeof globalThis} Realm */
/** @typedef {(news: Partial<RecordedRequest>, done: boolean) => void} Update */

const XHR_ENDINGS = ['load', 'error', 'timeout', 'abort'];
/** @type {Record<string, string>} */
const XHR_FAILURES = { error: 'Network error', timeout: 'Timed out' };
/** What keeps a socket open, as a development server's does, and changes nothing. */
const HEARTBEAT = /^([23]?|ping|pong)$|^.{0,40}"(ping|pong|heartbeat)"/i;

/** @type {WeakMap<XMLHttpRequest, { method: string, url: string, type?: string, abandon?: () => void }>} */
const opened = new WeakMap();
let lastRequestId = 0;

/** @param {Realm} realm */
export function watchRequests(realm) {
  watchStreams(realm.Response);
  wrapMethod(realm, 'fetch', (call, args) => {
    const follow = mode.watch?.requests && attempt(() => beginFetch(realm, args));
    const promise = call();
    return (follow && attempt(() => follow(promise))) || promise;
  });

  const { prototype } = realm.XMLHttpRequest;
  wrapMethod(prototype, 'open', (call, args, xhr) => {
    attempt(() => {
      opened.get(xhr)?.abandon?.();
      opened.set(xhr, { method: textOf(realm, args, 0), url: textOf(realm, args, 1) });
    });
    return call();
  });
  wrapMethod(prototype, 'setRequestHeader', (call, args, xhr) => {
    const request = opened.get(xhr);
    if (request && isContentType(args[0])) attempt(() => (request.type = textOf(realm, args, 1)));
    return call();
  });
  wrapMethod(prototype, 'send', (call, [body], xhr) => {
    const end = mode.watch?.requests && attempt(() => beginXhr(realm, xhr, body));
    try {
      return call();
    } catch (error) {
      // A synchronous request throws, and fires no event.
      if (end) attempt(() => end('error'));
      throw error;
    }
  });

  wrapMethod(realm.WebSocket.prototype, 'send', (call, [message]) => {
    const isNews = mode.watch?.requests && !(typeof message === 'string' && HEARTBEAT.test(message));
    if (isNews) attempt(() => report({ saw: 'socketMessage' }));
    return call();
  });
}

/**
 * An argument as text. The page's own `toString` must run only once, so the browser is handed its outcome.
 * @param {Realm} realm
 * @param {any[]} args
 * @param {number} at
 * @returns {string}
 */
function textOf(realm, args, at) {
  const value = args[at];
  if (Object(value) !== value) return `${value}`;
  const { prototype } = realm.URL;
  if (value.toString === prototype.toString) return Reflect.get(prototype, 'href', value);
  try {
    const text = `${value}`;
    // An object with no text of its own may mean something to a wrapper beneath ours.
    if (!text.startsWith('[object ')) args[at] = text;
    return text;
  } catch (error) {
    args[at] = {
      toString() {
        throw error;
      },
    };
    throw error;
  }
}

/**
 * Reports a request's start, unless it stays in the browser as a `data:` URL does.
 * @param {Realm} realm
 * @param {RecordedRequest} request
 * @returns {Update | undefined}
 */
function beginRequest(realm, request) {
  const url = new URL(request.url, realm.document.baseURI).href;
  if (!url.startsWith('http')) return undefined;
  const [id, startedAt] = [++lastRequestId, performance.now()];
  let known = { ...request, url, method: request.method.toUpperCase() };
  report({ saw: 'request', id, request: known, done: false });
  return (news, done) => {
    known = { durationMs: Math.round(performance.now() - startedAt), ...known, ...news };
    report({ saw: 'request', id, request: known, done });
  };
}

/** @param {Realm} realm @param {any[]} args */
function beginFetch(realm, args) {
  const [input, init] = [args[0], /** @type {RequestInit} */ (args[1] ?? {})];
  const limit = mode.watch?.bodyBytes ?? 0;
  /** @type {Request | undefined} */
  const given = input?.[Symbol.toStringTag] === 'Request' ? input : undefined;
  const sent = sentBody(init.body, contentTypeIn(init.headers ?? given?.headers), limit);
  const method = init.method ?? given?.method ?? 'GET';
  const beacon = (init.keepalive ?? given?.keepalive) ? { keepalive: true } : {};
  const update = beginRequest(realm, { method, url: given?.url ?? textOf(realm, args, 0), sent, ...beacon });
  if (!update) return undefined;
  const sending = sent ?? (given && !/^(get|head)$/i.test(method) ? readCopy(given, limit) : undefined);

  /** @param {Response} response */
  const answered = async (response) => {
    const receiving = readCopy(response, limit);
    // The status of an opaque answer is 0.
    update({ status: response.status || undefined }, false);
    update({ sent: await sending, received: await receiving }, true);
  };
  /** @param {any} error */
  const failed = async (error) => {
    const isAborted = (init.signal ?? given?.signal)?.aborted && error?.name !== 'TimeoutError';
    update({ failure: isAborted ? undefined : String(error?.message ?? error) }, false);
    update({ sent: await sending }, true);
  };
  // The page gets this promise in place of the browser's, so a rejection that it leaves unhandled stays unhandled.
  return (/** @type {Promise<Response>} */ promise) =>
    promise.then(
      (response) => {
        answered(response).catch(() => {});
        return response;
      },
      (error) => {
        failed(error).catch(() => {});
        throw error;
      },
    );
}

/** @param {unknown} name */
const isContentType = (name) => typeof name === 'string' && /^content-type$/i.test(name);

/** Runs none of the page's code: no getter, no `toString`, and no iterator, which can be read once. @param {any} headers */
function contentTypeIn(headers) {
  if (!headers) return undefined;
  if (headers[Symbol.toStringTag] === 'Headers') return headers.get('content-type') ?? undefined;
  const type = Array.isArray(headers)
    ? headers.find((pair) => isContentType(pair?.[0]))?.[1]
    : Object.getOwnPropertyDescriptor(headers, Object.keys(headers).find(isContentType) ?? '')?.value;
  return typeof type === 'string' ? type : undefined;
}

/** @param {Realm} realm @param {XMLHttpRequest} xhr @param {unknown} body */
function beginXhr(realm, xhr, body) {
  const request = opened.get(xhr);
  if (!request || request.abandon) return undefined;
  const limit = mode.watch?.bodyBytes ?? 0;
  const sent = /^(get|head)$/i.test(request.method) ? undefined : sentBody(body, request.type, limit);
  const update = beginRequest(realm, { method: request.method, url: request.url, sent });
  if (!update) return undefined;

  const listening = new AbortController();
  /** @param {string} ending */
  const end = (ending) => {
    if (listening.signal.aborted) return;
    listening.abort();
    const isAnswered = ending === 'load' || (xhr.readyState === xhr.DONE && xhr.status > 0);
    update(
      isAnswered ? { status: xhr.status, received: xhrBody(xhr, limit) } : { failure: XHR_FAILURES[ending] },
      true,
    );
  };
  request.abandon = () => end('abort');
  for (const ending of XHR_ENDINGS) {
    xhr.addEventListener(ending, () => attempt(() => end(ending)), { capture: true, signal: listening.signal });
  }
  return end;
}

/** @param {XMLHttpRequest} xhr @param {number} limit */
function xhrBody(xhr, limit) {
  const contentType = xhr.getResponseHeader('content-type');
  if (!contentType) return undefined;
  if (limit === 0 || !isTextType(contentType) || !['', 'text', 'json'].includes(xhr.responseType))
    return { contentType };
  return { contentType, ...bodyText(xhr.responseType === 'json' ? JSON.stringify(xhr.response) : xhr.response, limit) };
}

// Reads the text of a body and leaves the body as it was.

/** @import { RecordedBody } from '../generated/model.js' */
import { attempt, cancelLater, later } from './guest.js';

const TEXT_TYPE = /^text\/|json|xml|x-www-form-urlencoded|graphql/i;
const STREAM_TYPE = /event-stream|ndjson|jsonl|json-seq|stream\+json/i;
/** A body that takes longer than this is a stream. */
const PATIENCE_MS = 2000;
/** The same, once the page reads it as a stream: our copy would keep open a connection that the page cancels. */
const STREAM_PATIENCE_MS = 50;

/** For each response that we are reading, the way to stop soon. @type {WeakMap<object, () => void>} */
const hurries = new WeakMap();

/** @param {string | null | undefined} type */
export const isTextType = (type) => TEXT_TYPE.test(type ?? '') && !STREAM_TYPE.test(type ?? '');

/** Rust cuts a text to the limit in bytes, so it is given a little more. @param {string} text @param {number} limit */
export const bodyText = (text, limit) => (limit > 0 ? { text: text.slice(0, limit + 1) } : {});

/** Notices when the page takes a response's stream. @param {typeof Response} responses */
export function watchStreams(responses) {
  const { get, ...rest } = Object.getOwnPropertyDescriptor(responses.prototype, 'body') ?? {};
  if (!get) return;
  /** @type {ProxyHandler<() => unknown>} */
  const handler = {
    apply(getter, response) {
      hurries.get(response)?.();
      return Reflect.apply(getter, response, []);
    },
  };
  Object.defineProperty(responses.prototype, 'body', { ...rest, get: new Proxy(get, handler) });
}

/**
 * Reads the start of a copy. It never rejects.
 * @param {Request | Response} message
 * @param {number} limit
 * @returns {Promise<RecordedBody | undefined>}
 */
export async function readCopy(message, limit) {
  const contentType = attempt(() => message.headers.get('content-type')) ?? undefined;
  const reader = limit > 0 && isTextType(contentType) && attempt(() => message.clone().body?.getReader());
  if (!reader) return contentType ? { contentType } : undefined;

  let isStream = false;
  const stop = () => reader.cancel().catch(() => {});
  const giveUp = () => {
    isStream = true;
    stop();
  };
  const timers = [later(giveUp, PATIENCE_MS)];
  hurries.set(message, () => timers.push(later(giveUp, STREAM_PATIENCE_MS)));
  try {
    const decoder = new TextDecoder();
    let text = '';
    while (text.length <= limit) {
      const { done, value } = await reader.read();
      if (done) break;
      text += decoder.decode(value.subarray(0, 4 * limit), { stream: true });
    }
    return isStream ? { contentType } : { contentType, ...bodyText(text, limit) };
  } catch {
    return { contentType };
  } finally {
    hurries.delete(message);
    for (const timer of timers) cancelLater(timer);
    stop();
  }
}

/**
 * What was given to `fetch` or `send` as the body.
 * @param {any} body
 * @param {string | undefined} contentType
 * @param {number} limit
 * @returns {RecordedBody | undefined}
 */
export function sentBody(body, contentType, limit) {
  if (body === undefined || body === null) return undefined;
  if (typeof body === 'string') return { contentType: contentType ?? 'text/plain', ...bodyText(body, limit) };
  const kind = body[Symbol.toStringTag];
  if (kind === 'URLSearchParams') {
    return { contentType: contentType ?? 'application/x-www-form-urlencoded', ...bodyText(String(body), limit) };
  }
  if (kind === 'FormData') {
    const fields = [...body].map(([name, value]) => [name, typeof value === 'string' ? value : `(file ${value.name})`]);
    return { contentType: 'multipart/form-data', ...bodyText(String(new URLSearchParams(fields)), limit) };
  }
  return { contentType: contentType ?? (body.type || undefined) };
}

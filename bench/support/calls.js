// Page scripts for the log's benchmarks: realistic calls, and a recorder on Dexie to compare with.
import { bundle, SCRIPT } from './browser.js';

/** `makeCalls(count, bytes)` gives seeded params whose call, with its result, has about that many bytes of JSON. */
const CALLS = `<script>
  let seed = 7;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const WORDS = 'green tea sencha kettle delivery Zürich order cart weekend 抹茶 gift express return paper blue large'.split(' ');
  const words = (count) => Array.from({ length: count }, () => WORDS[random(WORDS.length)]).join(' ');
  const product = () => ({
    sku: 'SKU-' + random(1e6).toString(36), name: words(3), price: random(1e4) / 100, inStock: random(4) > 0,
    url: 'https://shop.test/products/' + random(1e5) + '?ref=search', tags: [words(1), words(1)], description: words(12),
    updatedAt: new Date(1.7e12 + random(1e9) * 10).toISOString(),
  });
  const results = [];
  function makeCalls(count, bytes) {
    for (let kind = 0; kind < Math.min(count, bytes > 1e5 ? 5 : 200); kind++) {
      results[kind] = bytes <= 100 ? { found: random(50), first: words(3) } : { items: Array.from({ length: bytes / 320 }, product) };
    }
    // One call in a hundred passes a secret that is new.
    return Array.from({ length: count }, (_, at) => ({
      query: words(3), page: at % results.length, ...(at % 100 === 50 && { token: 'k' + random(1e9) + 'x' + random(1e9) }),
    }));
  }
  for (let index = 0; index < 10; index++) {
    const inputSchema = { type: 'object', properties: { query: { type: 'string' }, page: { type: 'integer' } } };
    navigator.modelContext.registerTool({ name: 'search_' + index, inputSchema, execute: wrap('search_' + index, ({ page }) => results[page]) });
  }
  async function makeEach(calls) {
    let turn = 0;
    for (const params of calls) await navigator.modelContext.callTool('search_' + (turn++ % 10), params);
  }
</script>`;

const DEXIE_RECORDER = `
  import Dexie from 'dexie';
  const db = new Dexie('calls');
  db.version(1).stores({ calls: '++key' });
  let queue = [], timer, saved;
  const flush = () => {
    clearTimeout(timer);
    const batch = queue;
    [queue, timer] = [[], undefined];
    return (saved = Promise.all([saved, batch.length && db.calls.bulkAdd(batch)]));
  };
  window.wrap = (tool, execute) => async (params) => {
    const [startedAt, start] = [new Date().toISOString(), performance.now()];
    const result = await execute(params);
    queue.push({ id: crypto.randomUUID(), tool, params, result, status: 'ok', startedAt, durationMs: performance.now() - start });
    timer ??= setTimeout(flush, 50);
    return result;
  };
  window.log = { flush, load: async () => (await db.calls.toArray()).length };`;

const POLYFILL = '<script src="/pkg/machvive-polyfill.js"></script>';

const OUR_RECORDER = `<script>
  const { callLog } = machvive;
  const wrap = (_, execute) => execute;
  const log = { flush: () => callLog.flush(), load: () => callLog.ready.then(() => callLog.entries.length) };
</script>`;

/** Each opens a page on a new origin with ten tools on our polyfill. `log.load()` reads every call as an object. */
export async function recorders(open) {
  const scripts = { '/dexie.js': await bundle(DEXIE_RECORDER) };
  return {
    ours: () => open(SCRIPT + OUR_RECORDER + CALLS),
    dexie: () => open(`${POLYFILL}<script src="/dexie.js"></script>${CALLS}`, scripts),
  };
}

/** Makes and saves that many calls of 100 bytes. */
export const fillLog = (page, count) =>
  page.evaluate(async (count) => {
    if (window.machvive.callLog) window.machvive.callLog.limit = 250_000;
    const calls = makeCalls(count, 100);
    for (let at = 0; at < count; at += 5000) await makeEach(calls.slice(at, at + 5000)).then(log.flush);
  }, count);

/** The milliseconds that an expression takes in the page, until it has settled. */
export const timed = (page, expression) =>
  page.evaluate(
    `(async () => { const start = performance.now(); await (${expression}); return performance.now() - start })()`,
  );

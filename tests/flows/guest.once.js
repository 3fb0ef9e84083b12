// The same scenarios run without our script and inside a recorded step, and must give the same.

import { createServer } from 'node:http';
import { expect, SCRIPT, test as base } from '../support/fixtures.js';

const test = base.extend({
  /** `/endless?type=…` sends a first piece and stays open, `/open` counts those, and any other path echoes. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  api: async ({}, use) => {
    let open = 0;
    const server = createServer(async (request, response) => {
      const { pathname, searchParams } = new URL(request.url, 'http://localhost');
      const type = searchParams.get('type') ?? 'application/json';
      if (pathname === '/reset') return request.socket.destroy();
      response.writeHead(pathname === '/empty' ? 204 : 200, {
        'content-type': type,
        'x-content-type-options': 'nosniff',
        'access-control-allow-origin': '*',
        'access-control-allow-headers': '*',
      });
      if (pathname === '/open') return response.end(String(open));
      if (pathname === '/large') return response.end('é'.repeat(1e6));
      if (pathname === '/endless') {
        open++;
        response.on('close', () => open--);
        return response.write('first');
      }
      const body = Buffer.concat(await request.toArray()).toString();
      response.end(JSON.stringify({ method: request.method, extra: request.headers['x-extra'], body }));
    });
    await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
    await use(`http://127.0.0.1:${server.address().port}`);
    server.closeAllConnections();
    server.close();
  },
});

/** Runs in the page. */
async function runScenarios(api) {
  const tick = () => new Promise((later) => setTimeout(later, 20));
  const until = async (holds) => {
    while (!(await holds())) await tick();
  };
  const allClosed = () => until(async () => (await (await fetch(`${api}/open`)).json()) === 0);
  const xhrEvents = (path, prepare, afterSend) =>
    new Promise((resolve) => {
      const [xhr, events] = [new XMLHttpRequest(), []];
      for (const type of ['loadstart', 'load', 'error', 'abort', 'timeout']) xhr[`on${type}`] = () => events.push(type);
      xhr.onloadend = () => resolve([events, xhr.status, xhr.response]);
      xhr.open('POST', api + path);
      prepare?.(xhr);
      xhr.send('body');
      afterSend?.(xhr);
    });
  const stream = (type) => async () => {
    const reader = (await fetch(`${api}/endless?type=${type}`)).body.getReader();
    const first = new TextDecoder().decode((await reader.read()).value);
    await reader.cancel();
    await allClosed();
    return first;
  };

  const scenarios = {
    async response() {
      const response = await fetch(`${api}/echo`, { method: 'POST', body: 'é' });
      const before = [response.bodyUsed, response.body.locked, response.type, response.url, Reflect.ownKeys(response)];
      return [before, await response.clone().text(), await response.json(), response.bodyUsed];
    },
    async request() {
      const request = new Request(`${api}/echo`, { method: 'POST', body: 'once' });
      return [await (await fetch(request)).json(), request.bodyUsed, await fetch(request).catch(String)];
    },
    headersFromAnIterator: async () => (await fetch(`${api}/echo`, { headers: [['x-extra', 'kept']].values() })).json(),
    largeBody: async () => (await (await fetch(`${api}/large`)).text()).length,
    emptyBody: async () => (await fetch(`${api}/empty`)).body,
    async ownBuffer() {
      const reader = (await fetch(`${api}/echo`)).body.getReader({ mode: 'byob' });
      return (await reader.read(new Uint8Array(4))).value.join();
    },
    eventStream: stream('text/event-stream'),
    plainStream: stream('text/plain'),
    jsonStream: stream('application/json'),
    async abortWhileReading() {
      const controller = new AbortController();
      const reading = (await fetch(`${api}/endless`, { signal: controller.signal })).text();
      controller.abort();
      return [await reading.catch((error) => error.name), await allClosed()];
    },
    async abortBeforeReading() {
      const controller = new AbortController();
      const response = await fetch(`${api}/endless`, { signal: controller.signal });
      controller.abort();
      return [await response.text().catch((error) => error.name), await allClosed()];
    },
    badArguments: () => Promise.all([fetch(), fetch('http://'), fetch('/', { body: 'x' })].map((p) => p.catch(String))),
    async conversions() {
      const seen = [];
      const counted = (text, object = {}) => Object.assign(object, { toString: () => seen.push(text) && text });
      const headers = { 'x-extra': counted('kept'), 'content-type': counted('text/plain') };
      const answer = await (await fetch(counted(`${api}/echo`, new URL(api)), { headers })).json();
      const refusal = await fetch({ toString: () => seen.push('throws') && undefined.url }).catch(String);
      const xhr = new XMLHttpRequest();
      xhr.open(counted('POST'), counted(`${api}/echo`), false);
      xhr.setRequestHeader('content-type', counted('text/plain'));
      xhr.send();
      const { toString: own } = URL.prototype;
      URL.prototype.toString = function () {
        return seen.push('prototype') && own.call(this);
      };
      await fetch(new URL(`${api}/echo?object`)).finally(() => Object.assign(URL.prototype, { toString: own }));
      return [answer, refusal, xhr.response, seen];
    },
    wrongReceiver: () => fetch.call({}, '/').catch(String),
    async unhandledRejection() {
      fetch(`${api}/reset`);
      fetch(`${api}/reset`).catch(() => {});
      await until(() => unhandled.length > 0);
    },
    xhr: () => xhrEvents('/echo', (xhr) => Object.assign(xhr, { responseType: 'json' })),
    xhrFailure: () => xhrEvents('/reset'),
    xhrAbort: () => xhrEvents('/echo', undefined, (xhr) => xhr.abort()),
    xhrUnopened: async () => new XMLHttpRequest().send(),
    async xhrSynchronousFailure() {
      const xhr = new XMLHttpRequest();
      xhr.open('GET', `${api}/reset`, false);
      xhr.send();
    },
    async consoleTouchesNothing() {
      const touched = [];
      const ring = { toJSON: () => touched.push('toJSON') };
      Object.defineProperty(ring, 'lazy', { enumerable: true, get: () => touched.push('getter') });
      const { proxy, revoke } = Proxy.revocable({}, {});
      revoke();
      return [console.warn('odd', Object.assign(ring, { ring }), proxy, 1n), touched];
    },
    methods: async () =>
      [fetch, XMLHttpRequest.prototype.send, console.error, confirm, Element.prototype.attachShadow].map((method) => [
        method.name,
        method.length,
        String(method).includes('[native code]'),
      ]),
  };

  const [unhandled, results] = [[], {}];
  addEventListener('unhandledrejection', ({ reason }) => unhandled.push(String(reason)));
  for (const [name, run] of Object.entries(scenarios)) results[name] = await run().catch((error) => `threw ${error}`);
  return { results, unhandled };
}

test("the page's requests, streams, errors and console are as they are without us", async ({ page, open, api }) => {
  let lines = [];
  page.on('console', (line) => line.type() === 'warning' && lines.push(line.text()));
  await open('');
  const without = { ...(await page.evaluate(runScenarios, api)), lines };
  expect(without.unhandled).toEqual(['TypeError: Failed to fetch']);

  lines = [];
  await open(`${SCRIPT}<script>
    navigator.modelContext.registerTool({ name: 'wait', execute: () => new Promise((resolve) => (window.finish = resolve)) });
    window.called = navigator.modelContext.callTool('wait');
  </script>`);
  await page.waitForFunction(() => window.finish);
  expect({ ...(await page.evaluate(runScenarios, api)), lines }).toEqual(without);

  const effects = await page.evaluate(async () => {
    finish();
    await called;
    return machvive.callLog.entries[0].effects;
  });
  expect(effects.requests.find(({ url }) => url.endsWith('/large')).received.cut).toBe(true);
  expect(effects.requests.find(({ url }) => url.includes('plain')).received).toEqual({ contentType: 'text/plain' });
  expect(effects.requests.map(({ url }) => url)).toContain(`${api}/echo?object`);
  expect([effects.errors.length, effects.console.length]).toEqual([1, 1]);
});

test('between steps the console and the dialogs are the browser’s own', async ({ page, open }) => {
  await open(`<script>const own = [console.error, confirm]</script>${SCRIPT}<button>Go</button>`);
  const areOwn = () => page.evaluate(() => own[0] === console.error && own[1] === confirm);
  expect(await areOwn()).toBe(true);
  await page.getByText('Go').click();
  await expect.poll(areOwn).toBe(true);
});

test('the polyfill alone patches none of this', async ({ page, open }) => {
  const read = '[fetch, XMLHttpRequest.prototype.send, console.error, confirm]';
  await open(`<script>const own = ${read}</script><script src="/pkg/machvive-polyfill.js"></script>`);
  expect(await page.evaluate(`${read}.map((method, at) => method === own[at])`)).toEqual([true, true, true, true]);
});

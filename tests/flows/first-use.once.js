// The recorder's wasm starts at its first use, and must miss nothing of what came before.

import { call } from '../apps/scenarios.js';
import { expect, html, SCRIPT, test } from '../support/fixtures.js';
import { outlineOf, recordingOf } from './support.js';

const PAGE = html(`<script>
  window.modules = 0;
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, { construct: (made, args) => (modules++, new made(...args)) });
</script>${SCRIPT}<button>Pay</button><script>
  const lifetime = new AbortController();
  const tool = (name, options) => document.modelContext.registerTool({ name, description: 'Works.', execute: () => 'done' }, options);
  window.ready = (async () => {
    await tool('gone', { signal: lifetime.signal });
    lifetime.abort();
    await tool('work');
    await fetch('/missing');
  })();
</script>`);

for (const [use, act, steps] of [
  ['a call', () => {}, ['work']],
  ['an action', (page) => page.getByText('Pay').click(), ['click Pay', 'work']],
]) {
  test(`only the polyfill runs until ${use}, and the recorder then has all that went before`, async ({
    page,
    site,
  }) => {
    await page.goto(site.add('/', PAGE));
    expect(await page.evaluate(() => window.ready.then(() => window.modules))).toBe(1);
    await act(page);
    await call(page, 'work');
    const recording = await recordingOf(page);
    expect(outlineOf(recording)).toEqual(steps);
    expect(recording.flows[0].opening.requests).toMatchObject([{ url: `${site.origin}/missing`, status: 404 }]);
    const registrations = await page.evaluate(() => machvive.callLog.registrations);
    expect(registrations.map(({ kind, tool }) => `${kind} ${tool}`)).toEqual([
      'registered gone',
      'unregistered gone',
      'registered work',
    ]);
  });
}

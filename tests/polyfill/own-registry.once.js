// Where Chromium cannot be the oracle: it crashes, or the observation is outside the page.

import { expect, POLYFILL, test } from './page.js';

test.use({ native: false });
test.beforeEach(({ open }) => open(POLYFILL));

test("Chromium's crashes are not copied", async ({ inPage }) => {
  const seen = await inPage(async (kit) => {
    const { element, context } = await kit.frame();
    const lifetime = kit.controller();
    await kit.register({}, { signal: lifetime.signal }, context);
    element.remove();
    lifetime.abort();
    const unshown = document.implementation.createHTMLDocument().modelContext;
    return [await kit.call(await kit.tool(() => Symbol('result'))), await kit.outcome(() => unshown.getTools())];
  });
  expect(seen).toEqual([{ value: 'Symbol(result)' }, { rejected: expect.stringContaining('InvalidStateError') }]);
});

test('the cause of a failure goes to the console', async ({ inPage, errors }) => {
  await inPage(async (kit) => kit.call(await kit.tool(() => Promise.reject(new RangeError('mine')))));
  expect(errors).toEqual([expect.stringContaining('RangeError: mine')]);
});

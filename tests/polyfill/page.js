// For the tests that load a page of their own.

import { test as base, expect } from '../support/fixtures.js';

export { expect };
export { POLYFILL } from './sides.js';

export const test = base.extend({
  /** `inPage(scenario)` runs it with a `Kit` that also has the `hub`, and gives its result as the kit serialises it. */
  inPage: ({ page }, use) =>
    use(async (scenario) => {
      const text = await page.evaluate(`import('/tests/polyfill/scenarios/kit.js').then(async ({ Kit }) => {
        const kit = Object.assign(new Kit(), { hub: window[Symbol.for('machvive.webmcp')]?.get('polyfill').hub });
        return kit.serialise(await (${scenario})(kit));
      })`);
      return JSON.parse(text);
    }),
});

export const text = (text) => ({ content: [{ type: 'text', text }] });
export const failure = (message) => ({ ...text(message), isError: true });

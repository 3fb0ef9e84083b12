import { snippets } from '../support/docs.js';
import { expect, test, text } from './page.js';

test("the manual's snippets run", async ({ open, page, errors }) => {
  // The one with a frame needs a second site, and has tests of its own.
  const markup = snippets('docs/polyfill.md', 'html').filter((snippet) => !snippet.includes('<iframe'));
  await open(markup.join(''));
  for (const code of snippets('docs/polyfill.md', 'js')) await page.evaluate(`(async () => {${code}})()`);
  const call = (...args) => page.evaluate((args) => navigator.modelContext.callTool(...args), args);
  expect(await call('greet', { name: 'Ada' })).toEqual(text('Hello, Ada!'));
  expect(await call('subscribe', { email: 'ada@example.com' })).toEqual(text('Subscribed ada@example.com'));
  expect(await call('get_title')).toEqual(text('Test'));
  expect(errors).toEqual([]);
});

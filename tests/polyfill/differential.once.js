import { GROUPS } from './scenarios/groups.js';
import { expectSame, observe, test } from './sides.js';

for (const group of GROUPS)
  test(`${group}: a page observes what it does on native WebMCP`, async ({ sides }) => {
    const running = [sides.oracle(group), observe(sides.polyfill, group), observe(sides.observed, group)];
    const [oracle, polyfill, observed] = await Promise.all(running);
    expectSame('the polyfill', polyfill, oracle);
    expectSame('the full script on native', observed, oracle);
  });

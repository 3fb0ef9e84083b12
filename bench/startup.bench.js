// What a page pays for the script tag, beside eruda.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync } from 'node:zlib';
import { pkg } from '../tests/support/paths.js';
import { html } from '../tests/support/site.js';
import { SCRIPT, withBrowser } from './support/browser.js';
import { compare, reportLimit, reportRatio } from './support/results.js';

const eruda = readFileSync(new URL('node_modules/eruda/eruda.js', import.meta.url), 'utf8');
const machvive = readFileSync(join(pkg, 'machvive.js'), 'utf8');
const kilobytes = (text) => brotliCompressSync(text).length / 1000;
const size = (...files) => files.reduce((sum, file) => sum + kilobytes(readFileSync(join(pkg, `${file}.js`))), 0);

const PANELS = `<machvive-webmcp-inspect floating></machvive-webmcp-inspect>
  <machvive-webmcp-analytics floating></machvive-webmcp-analytics>`;

export default async function () {
  await withBrowser({}, async ({ open }) => {
    // From just before the tag until the page's next script runs, on a new origin, so with no cache.
    const blocked = (tags) => async () => {
      const body = `<script>const start = performance.now()</script>${tags}<script>took = performance.now() - start</script>`;
      const page = await open('', { '/timed.html': html(body), '/eruda.js': eruda, '/pkg/machvive.js': machvive });
      // A new tab's start-up would take one of the cores.
      await page.waitForTimeout(500);
      await page.goto(new URL('/timed.html', page.url()).href);
      const took = await page.evaluate(() => window.took);
      await page.close();
      return took;
    };
    await compare({
      work: 'Script tag to a usable page, overlay closed',
      peer: 'eruda',
      ours: blocked(SCRIPT + PANELS),
      theirs: blocked('<script src="/eruda.js"></script><script>eruda.init()</script>'),
      target: 4,
      rounds: 11,
    });
  });

  const sizes = [
    ['`machvive.js`', size('machvive'), 250],
    ['`machvive-polyfill.js`', size('machvive-polyfill'), 60],
    ['The dock, loaded with an element', size('parts/dock')],
    ['The dock and both panels', size('parts/dock', 'parts/inspector', 'parts/analytics')],
    ['Replay and reports, loaded on first use', size('parts/replayer')],
    ['The validator and the audit, loaded after the first form', size('parts/validator')],
    ['`sdk.js`', size('sdk'), 2],
  ];
  for (const [what, value, limit] of sizes) reportLimit({ work: `${what}, brotli`, value, limit, unit: 'KB' });
  const ours = size('machvive', 'parts/dock');
  reportRatio({
    work: 'Bytes before any panel opens, brotli',
    peer: 'eruda',
    ours,
    theirs: kilobytes(eruda),
    unit: 'KB',
  });
}

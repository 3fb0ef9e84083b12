// What a page pays for the script until it is idle again, beside eruda.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync } from 'node:zlib';
import { pkg } from '../tests/support/paths.js';
import { mainThreadTime, untilIdle, withBrowser } from './support/browser.js';
import { compare, reportLimit, reportRatio } from './support/results.js';

const eruda = readFileSync(new URL('node_modules/eruda/eruda.js', import.meta.url), 'utf8');
const kilobytes = (text) => brotliCompressSync(text).length / 1000;
const size = (...files) => files.reduce((sum, file) => sum + kilobytes(readFileSync(join(pkg, `${file}.js`))), 0);

const PANELS = `document.body.innerHTML = '<machvive-webmcp-inspect floating></machvive-webmcp-inspect>'
  + '<machvive-webmcp-analytics floating></machvive-webmcp-analytics>'`;
const CALL = `navigator.modelContext.registerTool({ name: 'echo', execute: (input) => input });
  await navigator.modelContext.callTool('echo', { text: 'tea' })`;

export default async function () {
  await withBrowser({}, async ({ open }) => {
    // On a new origin, so with no cache.
    const loading = (script, afterwards) => async () => {
      const page = await open('', { '/eruda.js': eruda });
      await untilIdle(page);
      const spent = await mainThreadTime(page, async () => {
        await page.evaluate(`new Promise((onload) => {
          document.head.append(Object.assign(document.createElement('script'), { src: '${script}', onload }));
        }).then(async () => { ${afterwards} })`);
        await untilIdle(page);
      });
      await page.close();
      return spent;
    };
    const rows = [
      ['Main-thread time to load `machvive.js`', '', 4],
      ['The same, with both panels closed in the dock', PANELS, 4],
      ['The same, and a first call logged', `${PANELS}; ${CALL}`],
    ];
    const theirs = loading('/eruda.js', 'eruda.init()');
    for (const [work, afterwards, target] of rows) {
      await compare({
        work,
        peer: 'eruda, with `init()`',
        ours: loading('/pkg/machvive.js', afterwards),
        theirs,
        target,
      });
    }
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

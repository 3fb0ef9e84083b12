// The main-thread time that a form and a keystroke take until the page is idle, beside @rjsf/core with live validation.

import { bundle, mainThreadTime, SCRIPT, withBrowser } from './support/browser.js';
import { compare } from './support/results.js';

const PEER = `
  import Form from '@rjsf/core';
  import validator from '@rjsf/validator-ajv8';
  import { flushSync } from 'react-dom';
  import { createRoot } from 'react-dom/client';

  const container = document.querySelector('main');
  container.style = 'height: 560px; overflow: auto';
  const root = createRoot(container);
  let schema;
  window.prepare = (next) => {
    schema = next;
    flushSync(() => root.render(null));
  };
  window.draw = () => flushSync(() => root.render(<Form schema={schema} validator={validator} liveValidate="onChange" />));
`;

const OURS = `
  const inspector = document.querySelector('machvive-webmcp-inspect');
  const add = (name, inputSchema, signal) =>
    document.modelContext.registerTool({ name, description: 'A tool.', inputSchema, execute() {} }, { signal });
  add('blank');
  let round = 0;
  let lifetime;
  window.prepare = async (schema) => {
    await inspector.select('blank');
    lifetime?.abort();
    lifetime = new AbortController();
    await add('form' + ++round, schema, lifetime.signal);
  };
  window.draw = () => inspector.select('form' + round);
`;

const KINDS = [
  { type: 'string', maxLength: 200 },
  { type: 'integer', minimum: 0, maximum: 100 },
  { type: 'string', enum: ['small', 'medium', 'large', 'huge'] },
  { type: 'boolean' },
  { type: 'string', pattern: '^[a-z]+$' },
  { type: 'number', default: 1.5 },
];
const KEYS = 'abcdefghij';

/** Half the fields are at the top, and half in groups of ten. */
function schemaWith(size) {
  const field = (index) => [
    `field${index}`,
    { ...KINDS[index % KINDS.length], description: `What field ${index} is for.` },
  ];
  const fields = (count) => Object.fromEntries(Array.from({ length: count }, (_, index) => field(index)));
  const group = (index) => [`group${index}`, { type: 'object', properties: fields(10) }];
  const groups = Object.fromEntries(Array.from({ length: size / 20 }, (_, index) => group(index)));
  return { type: 'object', properties: { ...fields(size / 2), ...groups }, required: ['field0', 'field3'] };
}

/** Longer than any work is put off, such as the storing of our draft or the browser's autofill. */
const IDLE_MS = 600;

async function idle(page) {
  await page.waitForTimeout(IDLE_MS);
  await page.evaluate(() => new Promise((done) => requestIdleCallback(done)));
}

/** Each form has a schema of its own, so neither side reuses a compiled one. */
async function show(page, schema) {
  await page.bringToFront();
  await page.evaluate((schema) => window.prepare({ ...schema, $comment: crypto.randomUUID() }), schema);
  await idle(page);
  return mainThreadTime(page, async () => {
    await page.evaluate(() => window.draw());
    await idle(page);
  });
}

async function keystroke(page, selector) {
  await page.bringToFront();
  await page.locator(selector).fill('x');
  await idle(page);
  const busy = await mainThreadTime(page, async () => {
    for (const key of KEYS) {
      await page.keyboard.press(key);
      await page.evaluate(() => new Promise(requestAnimationFrame));
    }
    await idle(page);
  });
  return busy / KEYS.length;
}

export default async function () {
  const peerScript = await bundle(PEER);
  await withBrowser({}, async ({ open }) => {
    const ours = await open(`${SCRIPT}<machvive-webmcp-inspect></machvive-webmcp-inspect><script>${OURS}</script>`);
    const theirs = await open('<main></main><script src="/peer.js"></script>', { '/peer.js': peerScript });
    for (const size of [20, 300, 3000]) {
      const schema = schemaWith(size);
      const row = { peer: '@rjsf/core', target: size < 300 ? undefined : 2, rounds: size > 300 ? 3 : 5 };
      const fields = `${size.toLocaleString('en')} fields`;
      await compare({
        ...row,
        work: `Main-thread time for a form, ${fields}`,
        ours: () => show(ours, schema),
        theirs: () => show(theirs, schema),
      });
      await compare({
        ...row,
        work: `Main-thread time for a keystroke, ${fields}`,
        rounds: 3,
        ours: () => keystroke(ours, '[data-pointer="/field0"]'),
        theirs: () => keystroke(theirs, '#root_field0'),
      });
    }
  });
}

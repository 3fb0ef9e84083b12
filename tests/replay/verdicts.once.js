// Kinds of bug that leave a tool's answer as it was. The page's replay, the CLI and the exported test must agree on each.

import { call } from '../apps/scenarios.js';
import { startApps, test } from '../apps/serve.js';
import { file, machvive } from '../cli/run.js';
import { expect } from '../support/fixtures.js';
import { exportTest } from '../report/exported-test.js';
import { faults, record, replay } from './flows.js';

const PAGE = '/sketch/index.html';

async function sketch(page, origin) {
  await page.goto(`${origin}/sketch/`);
  await page.getByText('Pen: ink').waitFor();
  await page.locator('canvas').click({ position: { x: 30, y: 20 } });
  await page.keyboard.press('ArrowRight');
  await page.getByRole('heading').dblclick();
  await page.getByPlaceholder('e.g. Sunset').fill('Harbour');
  await page.getByRole('button', { name: 'Save' }).click();
  await page.waitForFunction(() => window.saves === 1);
  await page.getByRole('button', { name: 'Clear' }).click();
  await call(page, 'describe');
}

let recording;
test.beforeAll(async ({ browser }) => {
  recording = await record(browser, sketch);
});

const byCli = async (apps, ...more) => {
  const args = ['replay', file('sketch.json', recording), '--url', apps.origin, '--yes', '--json', '--wait', '2'];
  return JSON.parse((await machvive([...args, ...more])).stdout);
};

test('an unchanged app passes, with its canvas, its keys and the faults that it always had', async ({
  browser,
  apps,
}) => {
  apps.edit('/sketch/sketch.css', /^/, '@import "http://fonts.invalid/offline.css";');
  const report = await replay(browser, `${apps.origin}/sketch/`, recording);
  expect(faults(report)).toEqual([]);
  expect(report.steps.map((step) => step.title)).toEqual([
    'Click the element canvas#board at 30, 20',
    'Press ArrowRight in the page',
    'Click the heading "Sketch"',
    'Click the heading "Sketch" again, quickly',
    'Type "Harbour" into the field "Title"',
    'Click the button "Save"',
    'save',
    'Click the button "Clear"',
    'describe',
  ]);

  const bare = await startApps({ script: '' });
  expect(faults(await byCli(bare))).toEqual([]);
  const playwright = await exportTest(file('sketch.json', recording));
  expect(await playwright({ MACHVIVE_URL: bare.origin })).toMatchObject({ status: 0 });
  await bare.close();
});

test('a file that no longer loads, and an error as the page opens, are named', async ({ browser, apps }) => {
  apps.fail('/sketch/sketch.css', 404);
  apps.edit(PAGE, '<canvas', '<img src="index.html" alt=""><script>undefinedName</script>$&');
  for (const report of [await replay(browser, `${apps.origin}/sketch/`, recording), await byCli(apps)]) {
    expect(faults(report).sort()).toEqual([
      'Before this step: GET /sketch/index.html now gives no file that the browser can use.',
      'Before this step: GET /sketch/sketch.css now fails with status 404.',
      'Before this step: The page has a new uncaught error: ReferenceError: undefinedName is not defined',
    ]);
  }
  const { stdout } = await (await exportTest(file('sketch.json', recording)))({ MACHVIVE_URL: apps.origin });
  for (const evidence of ['index.html gave a web page', 'sketch.css failed', 'undefinedName is not defined'])
    expect(stdout).toContain(evidence);
});

test('a button that no longer calls its tool fails', async ({ browser, apps }) => {
  apps.edit(PAGE, 'save.onclick', 'save.onpaste');
  const missing = 'The page did not call save, which it did by itself in the recording.';
  expect(faults(await replay(browser, `${apps.origin}/sketch/`, recording, { waitMs: 1000 }))).toContain(missing);
  expect(faults(await byCli(apps))).toContain(missing);
  const { stdout } = await (await exportTest(file('sketch.json', recording)))({ MACHVIVE_URL: apps.origin });
  expect(stdout).toContain(missing);
});

test('--mock answers what the first page asks for before any step', async ({ apps }) => {
  apps.fail('/sketch/pen.json');
  const report = await byCli(apps, '--mock');
  expect(faults(report)).toEqual([]);
  expect(report.flows[0].requests.answered).toEqual(['GET /sketch/pen.json 200']);
});

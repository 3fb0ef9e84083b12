// Flows that reach into frames.

import { call, startCall } from '../apps/scenarios.js';
import { file, machvive } from '../cli/run.js';
import { expect, html, SCRIPT, test } from '../support/fixtures.js';
import { faults, replay } from './flows.js';

const exported = (page) => page.evaluate(() => machvive.callLog.exportAsync());
const byCli = async (recording, site) =>
  JSON.parse(
    (await machvive(['replay', file('flow.json', recording), '--url', site.origin, '--yes', '--json'])).stdout,
  );

test('a form call in a frame is completed as the person did', async ({ browser, page, site }) => {
  site.add(
    '/frame',
    html(`${SCRIPT}<form toolname="book" tooldescription="Books."><label>Seats <input name="seats"></label><button>Book</button></form>
      <script>document.forms[0].onsubmit = (event) => {
        event.preventDefault();
        event.respondWith?.('Booked ' + event.target.seats.value);
      };</script>`),
  );
  await page.goto(site.add('/', html(`${SCRIPT}<iframe src="/frame"></iframe>`)));
  const frame = page.frameLocator('iframe');
  await startCall(page, 'book', { seats: '2' });
  await expect(frame.getByLabel('Seats')).toHaveValue('2');
  await frame.getByLabel('Seats').fill('4');
  await frame.getByRole('button').click();
  expect(await page.evaluate(() => window.answer)).toBe('Booked 4');
  await expect.poll(() => exported(page)).toContain('Booked 4');
  const recording = await exported(page);

  for (const report of [await byCli(recording, site), await replay(browser, `${site.origin}/`, recording)]) {
    expect(faults(report)).toEqual([]);
    expect(report.steps.map(({ title }) => title)).toEqual(['book']);
  }
});

test('a click in a frame of another origin keeps a replay from passing', async ({ page, site }) => {
  site.add('/pay', html('<button>Pay</button>'));
  const tool = `<script>document.modelContext.registerTool({ name: 'ping', description: 'Pings', execute: () => 1 })</script>`;
  await page.goto(site.add('/', html(`${SCRIPT}<iframe id="pay" src="${site.otherOrigin}/pay"></iframe>${tool}`)));
  await call(page, 'ping');
  await page.frameLocator('iframe').getByRole('button').click();
  await expect.poll(() => exported(page)).toContain('unrepeatable');
  const report = await byCli(await exported(page), site);
  expect(report.ok).toBe(false);
  expect(faults(report)).toEqual(['A replay cannot repeat what was done to the element iframe#pay.']);
});

import { expect, test } from '../support/fixtures.js';
import { analytics, boxOf, centre, drag, greet, inspector, parts, START } from './support.js';

test('dragging and resizing are remembered, and never strand the panel', async ({ page, open }) => {
  await open(START + inspector('floating open'));
  const { panel, bar } = parts(page);
  const first = await boxOf(panel);
  await drag(page, centre(await boxOf(bar)), { x: -300, y: -20 });
  const corner = { x: first.x - 300 + first.width, y: first.y - 20 + first.height };
  await drag(page, corner, { x: 60, y: -100 });
  const placed = { x: first.x - 300, y: first.y - 20, width: first.width + 60, height: first.height - 100 };
  expect(await boxOf(panel)).toEqual(placed);

  await page.reload();
  expect(await boxOf(panel)).toEqual(placed);
  await page.setViewportSize({ width: 360, height: 400 });
  await expect(panel).toBeInViewport({ ratio: 1 });
  await page.setViewportSize({ width: 1280, height: 720 });
  await drag(page, centre(await boxOf(bar)), { x: 650, y: 600 });
  await expect(panel).toBeInViewport({ ratio: 1 });

  await bar.dblclick();
  expect(await boxOf(panel)).toEqual(first);
});

test('the keyboard moves and resizes the panel', async ({ page, open }) => {
  await open(START + inspector('floating open'));
  const { panel } = parts(page);
  const first = await boxOf(panel);
  const grip = page.getByRole('button', { name: /^Move with the arrow keys/ });
  await grip.press('ArrowLeft');
  await grip.press('Shift+ArrowUp');
  expect(await boxOf(panel)).toEqual({ ...first, x: first.x - 24, height: first.height - 24 });
  await grip.press('Enter');
  expect(await boxOf(panel)).toEqual(first);
});

test('two panels leave both launchers free, also when dragged over them', async ({ page, open }) => {
  await open(START + inspector('floating open') + analytics('floating'));
  const [first, second] = ['inspect', 'analytics'].map((name) => parts(page.locator(`machvive-webmcp-${name}`)));
  await drag(page, centre(await boxOf(first.bar)), { x: 200, y: 200 });
  await second.launcher.click();
  await expect(second.panel).toBeVisible();
  await first.launcher.click();
  await expect(second.panel).toBeHidden();
  await first.launcher.click();
  await expect(first.panel).toBeHidden();
});

test('an overlay adds nothing to the layout, and escapes a transformed, clipped ancestor', async ({ page, open }) => {
  await open(`${START}<div id="box" style="display: inline-flex; gap: 50px; overflow: hidden; transform: scale(.5);
    contain: paint; pointer-events: none"><p style="width: 20px"></p>${inspector('floating open')}</div>`);
  await expect(await greet(page, 'free')).toContainText('Hello, free');
  await expect(parts(page).panel).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => [box.offsetWidth, document.documentElement.scrollHeight])).toEqual([20, 720]);
});

test('it is usable at 360 px', async ({ page, open }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await open(START + analytics('floating') + inspector('floating'));
  const { launcher, panel } = parts(page.locator('machvive-webmcp-inspect'));
  await launcher.click();
  await expect(panel).toBeInViewport({ ratio: 1 });
  await expect(await greet(page, 'phone')).toContainText('Hello, phone');
});

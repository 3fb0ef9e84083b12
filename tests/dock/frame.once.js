// Floating panels share one frame.
import { accessibilityFaults } from '../support/accessibility.js';
import { expect, html, test } from '../support/fixtures.js';
import { analytics, boxOf, centre, dock, drag, greet, inspector, START } from './support.js';

const BOTH = START + inspector('floating') + analytics('floating');

test('two panels take turns in one place, and the hidden one takes no focus', async ({ page, open, errors }) => {
  await open(`${BOTH}<button>After</button>`);
  const { inspect, log, tab } = dock(page);
  await inspect.launcher.click();
  const place = await boxOf(inspect.panel);
  await greet(page, 'tabs');
  await tab('Analytics').click();
  expect(await boxOf(log.panel)).toEqual(place);
  await expect(inspect.panel).toBeHidden();
  await expect(inspect.element).not.toHaveAttribute('open');
  await expect(log.element.locator('[part~=call]')).toContainText('greet');

  await expect(tab('Analytics')).toBeFocused();
  await page.keyboard.press('Shift+Tab');
  await expect(log.launcher).toBeFocused();
  await page.keyboard.press('Shift+Tab');
  await expect(inspect.launcher).toBeFocused();
  await tab('Analytics').press('ArrowRight');
  await expect(tab('Inspector')).toBeFocused();
  await expect(inspect.element.locator('[part~=result]')).toContainText('Hello, tabs');

  await log.element.evaluate((element) => element.show());
  await expect(log.panel).toBeFocused();
  await inspect.element.evaluate((element) => element.show());
  await expect(log.panel).toBeHidden();
  await page.keyboard.press('Escape');
  await expect(page.locator('[floating][open]')).toHaveCount(0);
  expect(errors).toEqual([]);
});

test('panels go side by side while the frame is wide', async ({ page, open }) => {
  await open(BOTH);
  const { inspect, log, button } = dock(page);
  await inspect.launcher.click();
  await button('Side by side').click();
  await expect(button('Side by side')).toBeFocused();
  const [left, right] = [await boxOf(inspect.panel), await boxOf(log.panel)];
  expect(right).toEqual({ ...left, x: left.x + left.width });
  await greet(page, 'both');
  await expect(log.element.locator('[part~=call]')).toContainText('greet');
  expect(await accessibilityFaults(page, '[floating]')).toEqual([]);

  await page.setViewportSize({ width: 800, height: 720 });
  await expect(log.panel).toBeHidden();
  await expect(button('Side by side')).toBeHidden();
  await page.setViewportSize({ width: 1280, height: 720 });
  await expect(log.panel).toBeVisible();
  await button('Side by side').click();
  await expect(log.panel).toBeHidden();
  expect((await boxOf(inspect.panel)).width).toBe(2 * left.width);
});

test('docked to the right, it gives the page the rest, and takes nothing when closed', async ({ page, open }) => {
  await open(`<style>body { margin: 0 }</style><main>Page</main>${BOTH}`);
  const { inspect, button } = dock(page);
  await inspect.launcher.click();
  await button('Dock to the right').click();
  expect(await boxOf(inspect.panel)).toEqual({ x: 780, y: 0, width: 500, height: 720 });
  await drag(page, { x: 778, y: 300 }, { x: -100, y: 40 });
  expect(await boxOf(inspect.panel)).toEqual({ x: 680, y: 0, width: 600, height: 720 });
  expect((await boxOf(page.locator('body > main'))).width).toBe(680);
  expect((await boxOf(inspect.launcher)).x).toBeLessThan(680);
  await button('Close').click();
  expect((await boxOf(page.locator('body > main'))).width).toBe(1280);
  expect(await page.evaluate(() => document.adoptedStyleSheets.length)).toBe(0);
});

test("the page's fixed header, drawer and toast make way for a docked frame", async ({ page, open }) => {
  await open(`<header style="position: fixed; top: 0; left: 0; width: 100%; height: 40px"></header>
    <aside style="position: fixed; top: 0; right: 0; width: 200px; height: 100%" hidden></aside>
    <output style="position: fixed; right: 0; bottom: 0; margin: 10px; width: 100px; height: 30px"></output>
    ${START}${inspector('floating open')}`);
  const { button } = dock(page);
  const place = (tag) => expect.poll(() => page.locator(`body > ${tag}`).boundingBox());
  const markup = () => page.locator('body > header').evaluate((header) => header.outerHTML);
  const before = await markup();
  await button('Dock to the right').click();
  await place('header').toEqual({ x: 0, y: 0, width: 780, height: 40 });
  await page.locator('body > aside').evaluate((drawer) => drawer.removeAttribute('hidden'));
  await place('aside').toEqual({ x: 580, y: 0, width: 200, height: 720 });
  await button('Dock to the bottom').click();
  await place('aside').toEqual({ x: 1080, y: 0, width: 200, height: 360 });
  await place('output').toEqual({ x: 1170, y: 320, width: 100, height: 30 });
  expect(await markup()).toBe(before);
  await button('Close').click();
  await place('output').toEqual({ x: 1170, y: 680, width: 100, height: 30 });
  expect(await page.evaluate(() => document.getAnimations().length)).toBe(0);
});

test('a fixed header that its parent centres stays on the screen', async ({ page, open }) => {
  await open(`<div style="display: flex; flex-direction: column; align-items: center">
    <nav id="site" style="position: fixed; top: 0; width: 100%; height: 40px"></nav></div>
    ${START}${inspector('floating open')}`);
  await dock(page).button('Dock to the right').click();
  await expect.poll(() => page.locator('#site').boundingBox()).toEqual({ x: 0, y: 0, width: 780, height: 40 });
});

const PAGES = {
  'a long page': 'main { height: 2000px }',
  'a page that overflows its root': 'html, body { height: 100% } main { height: 2000px }',
  'an app as high as its root': 'html, body, main { height: 100% }',
  'an app as high as the window': 'main { height: 100vh }',
};
for (const [name, styles] of Object.entries(PAGES)) {
  test(`docked to the bottom, it leaves the end of ${name} in reach`, async ({ page, open }) => {
    await open(`<style>body { margin: 0 } ${styles}</style><main></main>${START}${inspector('floating open')}`);
    const { inspect, button } = dock(page);
    await button('Dock to the bottom').click();
    expect(await boxOf(inspect.panel)).toEqual({ x: 0, y: 360, width: 1280, height: 360 });
    await page.evaluate(() => scrollTo(0, 1e5));
    const { y, height } = await boxOf(page.locator('body > main'));
    expect(y + height).toBe(360);
  });
}

test('on a phone it is a sheet, whose title bar sets its height', async ({ page, open }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await open(BOTH);
  const { inspect, log, tab, button } = dock(page);
  await inspect.launcher.click();
  expect(await boxOf(inspect.panel)).toEqual({ x: 0, y: 160, width: 360, height: 480 });
  await expect(button('Dock to the right')).toBeHidden();
  await expect(inspect.launcher).toBeHidden();
  await drag(page, centre(await boxOf(inspect.bar)), { x: 30, y: 100 });
  await tab('Analytics').click();
  expect(await boxOf(log.panel)).toEqual({ x: 0, y: 260, width: 360, height: 380 });
});

test('it stays as it was through a reload and a navigation, in this tab alone', async ({ page, open, site }) => {
  await open(START + inspector('floating open') + analytics('floating'));
  const { inspect, log, tab, button } = dock(page);
  await button('Dock to the right').click();
  await tab('Analytics').click();
  const place = await boxOf(log.panel);
  await page.reload();
  expect(await boxOf(log.panel)).toEqual(place);
  await expect(inspect.element).not.toHaveAttribute('open');
  await page.goto(site.add('/next', html(BOTH)));
  expect(await boxOf(log.panel)).toEqual(place);

  const other = await page.context().newPage();
  await other.goto(`${site.origin}/next`);
  await expect(dock(other).log.launcher).toHaveAttribute('aria-expanded', 'false');
  await other.close();

  await button('Close').click();
  await page.goto(site.origin);
  await expect(inspect.launcher).toHaveAttribute('aria-expanded', 'false');
  const showAtOnce = "<script>document.querySelector('machvive-webmcp-inspect').show()</script>";
  await page.goto(site.add('/shown', html(BOTH + showAtOnce)));
  await expect(inspect.panel).toBeVisible();
});

test('it floats where 0.1.0 left the overlay, until it is put back', async ({ page, open }) => {
  const key = 'machvive-webmcp:dock:machvive-webmcp-analytics:top-left';
  await open(`<script>localStorage.setItem('${key}', '100 80 500 400')</script>
    ${START}${inspector('floating open')}${analytics('floating position=top-left')}`);
  const { inspect } = dock(page);
  expect(await boxOf(inspect.panel)).toEqual({ x: 100, y: 80, width: 500, height: 400 });
  await inspect.bar.dblclick();
  await page.reload();
  expect((await boxOf(inspect.panel)).width).toBe(780);
});

for (const zoomed of ['html', 'body']) {
  test(`it follows the pointer when ${zoomed} is zoomed`, async ({ page, open }) => {
    await page.setViewportSize({ width: 1800, height: 1200 });
    await open(`<style>${zoomed} { zoom: 1.5 } body { margin: 0 }</style><main>Page</main>${BOTH}`);
    const { inspect, button } = dock(page);
    await inspect.launcher.click();
    const first = await boxOf(inspect.panel);
    await drag(page, centre(await boxOf(inspect.bar)), { x: -150, y: -60 });
    expect(await boxOf(inspect.panel)).toEqual({ ...first, x: first.x - 150, y: first.y - 60 });
    await button('Dock to the right').click();
    const { x, width, height } = await boxOf(inspect.panel);
    expect([x + width, height, (await boxOf(page.locator('body > main'))).width]).toEqual([1800, 1200, x]);
  });
}

test('a hotkey may be a shifted symbol, and does not fire while the user types', async ({ page, open }) => {
  await open(`<input>${START}${inspector('floating hotkey="shift+i"')}${analytics('floating hotkey="ctrl+shift+/"')}`);
  const { inspect, log } = dock(page);
  await expect(log.launcher).toBeVisible();
  await page.locator('body > input').press('Shift+I');
  await expect(page.locator('body > input')).toHaveValue('I');
  await expect(inspect.panel).toBeHidden();
  await page.keyboard.press('Control+Shift+Slash');
  await expect(log.panel).toBeFocused();
  await page.keyboard.press('Shift+I');
  await page.locator('[data-pointer="/who"]').press('Shift+I');
  await expect(page.locator('[data-pointer="/who"]')).toHaveValue('I');
});

test('it works where storage throws', async ({ page, open, errors }) => {
  await open(BOTH, { 'content-security-policy': 'sandbox allow-scripts' });
  const { inspect, log, tab, button } = dock(page);
  await inspect.launcher.click();
  await button('Dock to the bottom').click();
  await tab('Analytics').click();
  expect((await boxOf(log.panel)).width).toBe(1280);
  expect(errors).toEqual([]);
});

test('the keyboard alone opens it, docks it, runs a tool and gives the focus back', async ({ page, open }) => {
  await open(`<button>Start</button>${BOTH}`);
  const { inspect, button } = dock(page);
  async function tabTo(control) {
    await expect(control).toBeVisible();
    const isFocused = () => control.evaluate((element) => element.matches(':focus'));
    for (let presses = 0; presses < 30 && !(await isFocused()); presses++) await page.keyboard.press('Tab');
    await expect(control).toBeFocused();
  }
  await tabTo(inspect.launcher);
  await page.keyboard.press('Enter');
  await tabTo(button('Dock to the right'));
  await page.keyboard.press('Space');
  await tabTo(button('Move with the arrow keys'));
  await page.keyboard.press('ArrowLeft');
  expect((await boxOf(inspect.panel)).width).toBe(524);
  await tabTo(page.locator('[data-pointer="/who"]'));
  await page.keyboard.type('keys');
  await tabTo(page.locator('[part~=run]'));
  await page.keyboard.press('Enter');
  await expect(page.locator('[part~=result]')).toContainText('Hello, keys');
  await page.keyboard.press('Escape');
  await expect(inspect.launcher).toBeFocused();
});

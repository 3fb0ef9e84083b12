import { accessibilityFaults } from '../support/accessibility.js';
import { snippets } from '../support/docs.js';
import { expect, test } from '../support/fixtures.js';
import { pageListeners } from '../support/listeners.js';
import { analytics, greet, inspector, parts, START } from './support.js';

const TAG = 'machvive-webmcp-inspect';
const call = (page, method) => page.locator(TAG).evaluate((element, method) => element[method](), method);

test('a closed overlay loads only its dock, and opens by launcher, method and hotkey', async ({ page, open, site }) => {
  await open(START + inspector('floating hotkey="ctrl+shift+k"'));
  const { launcher, panel, close } = parts(page);
  await expect(launcher).toHaveAttribute('aria-expanded', 'false');
  expect(site.requests.filter((path) => path.includes('/parts/'))).toEqual(['/pkg/parts/dock.js']);

  const ways = [
    [() => launcher.click(), () => close.click()],
    [() => call(page, 'show'), () => call(page, 'hide')],
    [() => page.keyboard.press('Control+Shift+K'), () => page.keyboard.press('Control+Shift+K')],
    [() => launcher.press('Enter'), () => page.keyboard.press('Escape')],
  ];
  for (const [show, hide] of ways) {
    await expect(panel).toBeHidden();
    await show();
    await expect(page.locator(`${TAG}[open] [part~=tool]`)).toBeVisible();
    await hide();
    await expect(page.locator(TAG)).not.toHaveAttribute('open');
  }
  await expect(launcher).toBeFocused();
});

test('there is no hotkey by default, and hidden-fab hides only the launcher', async ({ page, open }) => {
  await open(START + inspector('floating hidden-fab'));
  const { launcher, panel } = parts(page);
  await expect(launcher).toBeAttached();
  await page.keyboard.press('Control+Shift+K');
  await expect(panel).toBeHidden();
  await call(page, 'show');
  await expect(panel).toBeVisible();
  await expect(launcher).toBeHidden();
});

test('each position is a corner, moved by the offset tokens of an ancestor', async ({ page, open }) => {
  await open(
    `${START}<div style="--mv-fab-offset-block: 40px; --mv-fab-offset-inline: 30px">${inspector('floating')}</div>`,
  );
  const { width, height } = page.viewportSize();
  await expect(parts(page).launcher).toBeVisible();
  for (const position of ['top-left', 'top-right', 'bottom-left', 'bottom-right']) {
    await page.locator(TAG).evaluate((element, position) => element.setAttribute('position', position), position);
    const box = await parts(page).launcher.boundingBox();
    expect(position.includes('top') ? box.y : height - box.y - box.height).toBe(40);
    expect(position.includes('left') ? box.x : width - box.x - box.width).toBe(30);
  }
});

test('the theme follows the system, then the attribute, then a token', async ({ page, open }) => {
  await page.emulateMedia({ colorScheme: 'dark' });
  await open(START + inspector());
  const { panel } = parts(page);
  await expect(panel).toHaveCSS('background-color', 'rgb(21, 22, 29)');
  await page.locator(TAG).evaluate((element) => (element.theme = 'light'));
  await expect(panel).toHaveCSS('background-color', 'rgb(255, 255, 255)');
  await page.evaluate(() => document.body.style.setProperty('--mv-bg', 'rgb(1, 2, 3)'));
  await expect(panel).toHaveCSS('background-color', 'rgb(1, 2, 3)');
});

test('an inline panel takes the height that the page gives it, and can start floating', async ({ page, open }) => {
  await open(START + inspector('style="height: 400px"'));
  const { launcher, panel } = parts(page);
  await expect(await greet(page, 'inline')).toContainText('Hello, inline');
  expect((await panel.boundingBox()).height).toBe(400);
  await expect(launcher).toBeHidden();
  await page.locator(TAG).evaluate((element) => element.toggleAttribute('floating'));
  await expect(panel).toBeHidden();
  await launcher.click();
  await expect(page.locator('[data-pointer="/who"]')).toHaveValue('inline');
});

test('removing the elements leaves no listener, and putting them back works', async ({ page, open, errors }) => {
  await open(`${START}<template>${inspector('floating open hotkey="f2"')}${analytics('floating')}</template>`);
  // The polyfill and the log add listeners of their own when they are first used.
  await page.evaluate(async () => {
    await navigator.modelContext.callTool('greet', {});
    window[Symbol.for('machvive.webmcp')].get('polyfill').hub.onToolsChanged(() => {})();
    await machvive.callLog.ready;
  });
  await page.locator('body').click({ force: true, position: { x: 0, y: 0 } });
  // The log has one of these for as long as something is unsaved.
  const listeners = async () => (await pageListeners(page)).filter((name) => name !== 'window beforeunload');
  const before = await listeners();
  await page.evaluate(async () => {
    window.panels = [...document.importNode(document.querySelector('template').content, true).children];
    document.body.append(...panels);
    await Promise.all(panels.map((panel) => panel.ready));
    for (const panel of panels) panel.remove();
  });
  await expect.poll(listeners).toEqual(before);
  expect(await page.evaluate(() => panels.map((panel) => panel.shadowRoot.childElementCount))).toEqual([0, 0]);

  await page.evaluate(() => document.body.append(panels[0]));
  await expect(await greet(page, 'again')).toContainText('Hello, again');
  expect(errors).toEqual([]);
});

test('a part that does not load is named in place of the panel', async ({ page, open }) => {
  await page.route('**/parts/inspector.js', (route) => route.fulfill({ status: 404 }));
  await open(START + inspector());
  await expect(page.getByRole('alert')).toContainText('could not load its file parts/inspector.js');
});

for (const theme of ['light', 'dark']) {
  test(`axe-core finds nothing in the ${theme} overlay`, async ({ page, open }) => {
    await open(START + inspector(`floating open theme=${theme}`));
    await expect(await greet(page, 'axe')).toContainText('Hello, axe');
    expect(await accessibilityFaults(page, TAG)).toEqual([]);
  });
}

test("the manual's example restyles the launcher", async ({ page, open }) => {
  await open(START + snippets('docs/theming.md', 'html')[0]);
  await expect(parts(page).launcher).toHaveCSS('color', 'rgb(45, 212, 191)');
  await expect(parts(page).launcher).toHaveCSS('border-top-left-radius', '50%');
});

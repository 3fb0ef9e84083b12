import { expect, SCRIPT, STRICT_CSP, test } from '../support/fixtures.js';
import { analytics, greet, inspector, parts, START, TOOL } from './support.js';

const DIALOGS = `<dialog id="outer" style="transform: scale(.9); overflow: hidden"><input id="field"></dialog>
  <div id="widget"><template shadowrootmode="open"><dialog><button>Inner</button></dialog></template></div>`;
const isAtHome = (page) =>
  page.evaluate(
    () =>
      !document.querySelector('machvive-webmcp-stand-in') &&
      Boolean(document.querySelector('machvive-webmcp-inspect').shadowRoot.querySelector('[part~=panel]')),
  );

test('it takes clicks and typing under any modal dialog, which stays usable', async ({ page, open, errors }) => {
  await open(START + DIALOGS + inspector('floating position=top-left style="--mv-bg: rgb(250, 240, 230)"'));
  const { launcher, panel } = parts(page);
  await expect(launcher).toBeVisible();
  await page.evaluate(() => outer.showModal());
  await page.locator('#field').fill('the page works');
  await launcher.click();
  await expect(await greet(page, 'outer')).toContainText('Hello, outer');
  await expect(panel).toHaveCSS('background-color', 'rgb(250, 240, 230)');

  await page.evaluate(() => widget.shadowRoot.firstChild.showModal());
  await expect(await greet(page, 'inner')).toContainText('Hello, inner');
  await page.evaluate(() => widget.shadowRoot.firstChild.close());
  await expect(await greet(page, 'outer again')).toContainText('Hello, outer again');

  await page.keyboard.press('Escape');
  await expect(panel).toBeHidden();
  expect(await page.evaluate(() => outer.open)).toBe(true);
  await page.evaluate(() => outer.close());
  await expect.poll(() => isAtHome(page)).toBe(true);
  expect(errors).toEqual([]);
});

test('it survives a modal that was open first, is redrawn, and is then removed', async ({ page, open }) => {
  await open(`${START}${DIALOGS}<script>outer.showModal()</script>${inspector('floating open')}`);
  await expect(await greet(page, 'early')).toContainText('Hello, early');
  await page.evaluate(() => outer.replaceChildren('Redrawn'));
  await expect(await greet(page, 'redrawn')).toContainText('Hello, redrawn');
  await page.evaluate(() => outer.remove());
  await expect(await greet(page, 'home')).toContainText('Hello, home');
  expect(await isAtHome(page)).toBe(true);
});

test("keys and clicks do not reach the page's handlers", async ({ page, open }) => {
  await open(`${START}${inspector('floating')}<script>
    window.heard = [];
    for (const type of ['keydown', 'keyup', 'keypress', 'click', 'mousedown', 'pointerdown', 'pointerup', 'focusin', 'input'])
      document.addEventListener(type, () => heard.push(type));
  </script>`);
  await parts(page).launcher.click();
  await expect(await greet(page, 'quiet')).toContainText('Hello, quiet');
  expect(await page.evaluate(() => heard)).toEqual([]);
});

test('both panels work, styled, under a strict policy with Trusted Types', async ({ page, open, site, errors }) => {
  site.add('/tool.js', TOOL);
  const body = `${SCRIPT}<script src="/tool.js"></script>${inspector('floating open')}${analytics()}<machvive-lorum-ipsum>`;
  await open(body, { 'content-security-policy': STRICT_CSP });
  await expect(parts(page).panel.first()).toHaveCSS('border-top-left-radius', '12px');
  await expect((await greet(page, 'strict')).first()).toContainText('Hello, strict');
  await expect(page.locator('[part~=call]')).toContainText('greet');
  expect(errors).toEqual([]);
});

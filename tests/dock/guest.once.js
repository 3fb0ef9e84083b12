import { expect, SCRIPT, STRICT_CSP, test } from '../support/fixtures.js';
import { analytics, boxOf, greet, inspector, parts, START, TOOL } from './support.js';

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

/** A page whose tool waits for the person's answer in a dialog of this size. */
const confirming = (size) => `${SCRIPT}${inspector('floating open')}
  <dialog style="${size}"><form method="dialog"><button value="yes">Confirm</button></form></dialog>
  <script>
    const dialog = document.querySelector('dialog');
    const execute = () => new Promise((answer) => {
      dialog.onclose = () => answer('Answered ' + dialog.returnValue);
      dialog.showModal();
    });
    document.modelContext.registerTool({ name: 'pay', description: 'Pays.', execute });
  </script>`;

test("the frame moves aside for a tool's own dialog, and comes back", async ({ page, open }) => {
  await open(confirming('width: 300px; height: 200px'));
  const { panel } = parts(page);
  const before = await boxOf(panel);
  await page.locator('[part~=run]').click();
  const dialog = await boxOf(page.locator('body > dialog'));
  expect((await boxOf(panel)).x).toBeGreaterThan(dialog.x + dialog.width);
  await page.getByRole('button', { name: 'Confirm' }).click();
  await expect(page.locator('[part~=result]')).toContainText('Answered yes');
  await expect.poll(() => boxOf(panel)).toEqual(before);
});

test('the frame waits where a dialog leaves no room, unless the user calls it', async ({ page, open }) => {
  await open(confirming('width: 90vw; height: 80vh'));
  const { panel, launcher } = parts(page);
  await page.locator('[part~=run]').click();
  await expect(panel).toBeHidden();
  await page.getByRole('button', { name: 'Confirm' }).click();
  await expect(page.locator('[part~=result]')).toContainText('Answered yes');
  await page.locator('[part~=run]').click();
  await expect(panel).toBeHidden();
  await launcher.click();
  await expect(page.locator('[part~=result]')).toBeInViewport();
});

test("the page's field hears that it lost the focus, but not to whom", async ({ page, open }) => {
  await open(
    `<input onfocusout="(window.heard ??= []).push(event.relatedTarget)">${START}${inspector('floating open')}`,
  );
  await page.locator('body > input').click();
  await page.locator('[data-pointer="/who"]').click();
  expect(await page.evaluate(() => heard)).toEqual([null]);
});

test('it uncovers the submit button of a form that waits for the person', async ({ page, open }) => {
  await open(`${SCRIPT}<form toolname="book" tooldescription="Books." style="position: fixed; right: 60px; bottom: 200px"
      onsubmit="event.preventDefault(); event.respondWith('Booked')"><input name="who"><button>Book</button></form>
    ${inspector('floating open')}`);
  const { panel } = parts(page);
  await page.locator('[data-pointer="/who"]').fill('Ada');
  const { x, y } = await boxOf(panel);
  const submit = page.getByRole('button', { name: 'Book', exact: true });
  const isCovered = (button) => {
    const { x, y } = button.getBoundingClientRect();
    return document.elementFromPoint(x + 5, y + 5) !== button;
  };
  expect(await submit.evaluate(isCovered)).toBe(true);
  await page.locator('[part~=run]').click();
  await expect(submit).toBeFocused();
  await submit.click();
  await expect(page.locator('[part~=result]')).toContainText('Booked');
  await expect.poll(() => panel.boundingBox()).toMatchObject({ x, y });
});

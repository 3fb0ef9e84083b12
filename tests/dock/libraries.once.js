// The dock beside the real libraries that `package.json` here names.
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, html, root, SCRIPT, test } from '../support/fixtures.js';
import { analytics, dock, greet, inspector, parts, START } from './support.js';

const here = join(root, 'tests/dock');
const bundle = (entry) =>
  buildSync({ absWorkingDir: here, entryPoints: [entry], bundle: true, write: false, jsx: 'automatic', minify: true })
    .outputFiles[0].text;

for (const library of ['Radix', 'HeadlessUI', 'FocusTrap', 'DismissibleFocusTrap']) {
  test(`it takes clicks and keys under the modal of ${library}, which stays open`, async ({ page, site, errors }) => {
    site.add('/app.js', bundle('apps/modals.jsx'));
    await page.goto(`${site.add('/', html(`${START}<div id="app"></div><script src="/app.js"></script>`))}?${library}`);
    const { launcher, panel } = parts(page);
    const inModal = page.getByLabel('In the modal');
    await expect(launcher).toBeVisible();
    await page.getByRole('button', { name: 'Open the modal' }).click();
    await inModal.click();

    await page.getByRole('button', { name: 'WebMCP Inspector' }).click();
    await expect(await greet(page, library)).toContainText(`Hello, ${library}`);
    await page.locator('[data-pointer="/who"]').press('Tab');
    await expect(panel.locator(':focus')).toHaveCount(1);
    await page.keyboard.press('Escape');
    await expect(panel).toBeHidden();

    await expect(inModal).toBeFocused();
    await page.keyboard.press('Tab');
    await page.keyboard.press('Tab');
    await expect(inModal).toBeFocused();
    await page.keyboard.press('Escape');
    await expect(inModal).toBeHidden();
    await expect(page.locator('machvive-webmcp-inspect [part~=launcher]')).toBeVisible();
    expect(errors).toEqual([]);
  });
}

test("it outlasts Turbo's body swap and morph, with the result of the tool that navigated", async ({
  page,
  site,
  errors,
}) => {
  site.add('/turbo.js', bundle('@hotwired/turbo'));
  site.add(
    '/tools.js',
    `const execute = () => new Promise((answer) => {
      addEventListener('turbo:load', () => answer('Arrived at ' + location.pathname), { once: true });
      Turbo.visit('/second');
    });
    document.modelContext.registerTool({ name: 'go', description: 'Goes on.', execute });`,
  );
  const head = `${SCRIPT}<script src="/turbo.js"></script><script src="/tools.js"></script>
    <meta name="turbo-refresh-method" content="morph">`;
  const turboPage = (title) =>
    html(`<h1>${title}</h1>${inspector('floating')}${analytics('floating')}`).replace('</head>', `${head}</head>`);
  site.add('/second', turboPage('Second'));
  await page.goto(site.add('/', turboPage('First')));
  const { inspect } = dock(page);
  const result = inspect.element.locator('[part~=result]');
  await inspect.launcher.click();
  await page.locator('[part~=run]').click();
  await expect(page.locator('h1')).toHaveText('Second');
  await expect(result).toContainText('Arrived at /second');

  site.add('/second', turboPage('Morphed'));
  await page.evaluate(() => Turbo.visit('/second', { action: 'replace' }));
  await expect(page.locator('h1')).toHaveText('Morphed');
  await expect(result).toBeVisible();
  await page.goBack();
  await expect(page.locator('h1')).toHaveText('First');
  await expect(result).toBeVisible();
  await expect(page.locator('[part~=launcher]')).toHaveCount(2);
  expect(errors).toEqual([]);
});

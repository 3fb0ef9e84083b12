import { expect, SCRIPT, test } from '../support/fixtures.js';

test("it shows placeholder text in the page's colour until it has content", async ({ page, open }) => {
  await open(`${SCRIPT}<p style="color: rgb(200, 0, 0)"><machvive-lorum-ipsum>\n </machvive-lorum-ipsum></p>`);
  const element = page.locator('machvive-lorum-ipsum');
  await expect(element).toContainText('Lorem ipsum dolor');
  await expect(element).toHaveCSS('color', 'rgb(200, 0, 0)');
  await element.evaluate((host) => host.append('Real words'));
  await expect(element).toHaveText('Real words');
  await element.evaluate((host) => (host.theme = 'dark'));
  await expect(element).toHaveCSS('background-color', 'rgb(21, 22, 29)');
});

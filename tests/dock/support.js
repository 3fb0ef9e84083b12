import { expect, SCRIPT } from '../support/fixtures.js';

export const TOOL = `document.modelContext.registerTool({
  name: 'greet',
  description: 'Greets someone.',
  inputSchema: { type: 'object', properties: { who: { type: 'string' } } },
  execute: ({ who }) => 'Hello, ' + who,
});`;

export const START = `${SCRIPT}<script>${TOOL}</script>`;
export const inspector = (attributes = '') => `<machvive-webmcp-inspect ${attributes}></machvive-webmcp-inspect>`;
export const analytics = (attributes = '') => `<machvive-webmcp-analytics ${attributes}></machvive-webmcp-analytics>`;

/** The dock's parts, wherever on the page they are. */
export const parts = (scope) => ({
  launcher: scope.locator('[part~=launcher]'),
  panel: scope.locator('[part~=panel]'),
  bar: scope.locator('.dock-title'),
  close: scope.getByRole('button', { name: 'Close', exact: true }),
});

/** Uses the inspector by mouse and keyboard, and returns the result's place. */
export async function greet(page, who) {
  await page.locator('[part~=tool][data-tool=greet]').click();
  await page.locator('[data-pointer="/who"]').click();
  await page.keyboard.press('Control+a');
  await page.keyboard.type(who);
  await page.locator('[part~=run]').click();
  return page.locator('[part~=result]');
}

export async function drag(page, from, by) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(from.x + by.x, from.y + by.y, { steps: 3 });
  await page.mouse.up();
}

export const centre = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });

export async function boxOf(locator) {
  await expect(locator).toBeVisible();
  return locator.boundingBox();
}

/** Each element's parts, and the controls of the frame that they share. */
export function dock(page) {
  const element = (tag) => ({ element: page.locator(tag), ...parts(page.locator(tag)) });
  return {
    inspect: element('machvive-webmcp-inspect'),
    log: element('machvive-webmcp-analytics'),
    tab: (name) => page.locator('.dock-bar').getByRole('tab', { name }),
    button: (name) => page.locator('.dock-bar').getByRole('button', { name }),
  };
}

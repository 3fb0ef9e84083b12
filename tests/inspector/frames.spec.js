import { html, SCRIPT } from '../support/fixtures.js';
import { expect, test } from './panel.js';

function frame(site, path, options, attributes) {
  const tool = `{ name: 'pay', description: 'Pays.', inputSchema: { properties: { sum: { type: 'number' } } },
    execute: ({ sum }) => 'Paid ' + sum }`;
  site.add(path, html(`${SCRIPT}<script>document.modelContext.registerTool(${tool}, ${options})</script>`));
  return `<iframe src="${site.otherOrigin}${path}" ${attributes}></iframe>`;
}

test('a tool that a frame of another origin exposes is listed and called', async ({ panel, page, site }) => {
  await panel.open(frame(site, '/open', `{ exposedTo: ['${site.origin}'] }`, 'allow="tools"'));
  await expect(page.getByText(`in the frame ${site.otherOrigin}`)).toBeVisible();
  await panel.field('/sum').fill('4');
  await panel.run.click();
  await expect(panel.result).toContainText('Paid 4');
  await expect(page.getByText('out of reach')).toHaveCount(0);
});

test('frames whose tools are out of reach are named, with the way to reach them', async ({ panel, page, site }) => {
  await panel.open(frame(site, '/closed', '{}', 'allow="tools"') + frame(site, '/barred', '{}', ''));
  await expect(page.getByText('2 frames of another origin are out of reach')).toBeVisible();
  await expect(page.locator('.unreachable li')).toHaveText([/127\.0\.0\.1.*exposedTo/, /allow="tools"/]);
});

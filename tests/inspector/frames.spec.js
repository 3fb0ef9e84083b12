import { html, SCRIPT } from '../support/fixtures.js';
import { startSite } from '../support/site.js';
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

for (const place of ['*', 'the origin that it goes to']) {
  test(`a frame that has redirected is listed, if the page allows ${place}`, async ({ panel, page, site }) => {
    frame(site, '/final', `{ exposedTo: ['${site.origin}'] }`, '');
    site.add('/hop', html(`<meta http-equiv="refresh" content="0; url=${site.otherOrigin}/final">`));
    const allowed = place === '*' ? '*' : site.otherOrigin;
    await panel.open(`<script>window.heard = []; addEventListener('message', ({ data }) => heard.push(data))</script>
      <iframe src="${site.origin}/hop" allow="tools ${allowed}"></iframe>`);
    await panel.field('/sum').fill('4');
    await panel.run.click();
    await expect(panel.result).toContainText('Paid 4');
    expect(await page.evaluate(() => heard)).toEqual([]);
  });
}

test("a frame inside another origin's frame is listed", async ({ panel, site }) => {
  const inner = await startSite();
  site.add('/outer', html(frame(inner, '/inner', `{ exposedTo: ['${site.origin}'] }`, 'allow="tools"')));
  await panel.open(`<iframe src="${site.otherOrigin}/outer" allow="tools"></iframe>`);
  await panel.field('/sum').fill('4');
  await panel.run.click();
  await expect(panel.result).toContainText('Paid 4');
  await inner.close();
});

import { expect, SCRIPT, test } from '../support/fixtures.js';

const PAGE = `${SCRIPT}<script>
  document.modelContext.registerTool({
    name: 'add_to_cart',
    description: 'Adds plants to the cart.',
    inputSchema: {
      type: 'object',
      properties: { plant: { type: 'string' }, quantity: { type: 'integer' } },
      required: ['plant', 'quantity'],
    },
    execute(input) {
      window.receive?.(input);
      return { total: input.quantity * 18 };
    },
  });
</script>
<machvive-webmcp-inspect></machvive-webmcp-inspect>
<machvive-webmcp-analytics></machvive-webmcp-analytics>`;

async function runFromForm(page) {
  await page.locator('[part~=tool][data-tool=add_to_cart]').click();
  await page.locator('[data-pointer="/plant"]').pressSequentially('fern');
  await page.locator('[data-pointer="/quantity"]').pressSequentially('3');
  await page.locator('[part~=run]').click();
  await expect(page.locator('machvive-webmcp-inspect [part~=result]')).toContainText('54');
}

/** The tool's inputs, kept outside the page, since a replay repeats the flow's reload. */
async function inputsOf(page) {
  const inputs = [];
  await page.exposeFunction('receive', (input) => inputs.push(input));
  return inputs;
}

const importFile = (page, file) => page.locator('machvive-webmcp-analytics input[type=file]').setInputFiles(file);

test('try a tool, find it in the log, export it, and replay it elsewhere', async ({ page, open, browser, errors }) => {
  const received = await inputsOf(page);
  await open(PAGE);
  await runFromForm(page);
  expect(received).toEqual([{ plant: 'fern', quantity: 3 }]);

  await page.reload();
  await expect(page.locator('[part~=call]')).toContainText('add_to_cart');
  const downloading = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export' }).click();
  const file = await (await downloading).path();

  const colleague = await browser.newPage();
  const replayed = await inputsOf(colleague);
  await colleague.goto(page.url());
  await importFile(colleague, file);
  await expect(colleague.locator('[part~=call]')).toHaveCount(1);
  expect(replayed).toEqual([]);
  await colleague.locator('[part~=call]').click();
  await colleague.getByRole('button', { name: 'Replay', exact: true }).click();
  await colleague.getByRole('button', { name: 'Run the replay' }).click();
  await expect.poll(() => replayed).toEqual([{ plant: 'fern', quantity: 3 }]);
  // The call, and the reload after it. Chromium drops a request to close a page that is navigating.
  await expect(colleague.locator('[data-outcome=same]')).toHaveCount(2);
  await colleague.close();
  expect(errors).toEqual([]);
});

test('a file that is no recording gets a clear error and changes nothing', async ({ page, open }) => {
  await open(PAGE);
  await runFromForm(page);
  const entries = () => page.evaluate(() => machvive.callLog.ready.then(() => machvive.callLog.entries));
  const before = await entries();
  await importFile(page, {
    name: 'package.json',
    mimeType: 'application/json',
    buffer: Buffer.from('{"name": "shop"}'),
  });
  await expect(page.locator('machvive-webmcp-analytics').getByRole('alert')).toContainText('recording');
  expect(await entries()).toEqual(before);
});

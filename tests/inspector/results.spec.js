import { expect, test, tools } from './panel.js';

test('results and failures show as what they are', async ({ panel }) => {
  await panel.open(
    tools({
      blocks: () => {
        const data = Object.assign(document.createElement('canvas'), { width: 3, height: 2 }).toDataURL().split(',')[1];
        return {
          content: [
            { type: 'text', text: '{"total":7}' },
            { type: 'image', mimeType: 'image/png', data },
          ],
        };
      },
      reports: () => ({ isError: true, content: [{ type: 'text', text: 'Sold out' }] }),
      throws: function restock() {
        throw new RangeError('No such shelf');
      },
      circular: () => window,
      nothing: () => {},
      empty: () => '',
      accents: () => 'é€',
    }),
  );
  const cases = [
    ['blocks', 'ok', /JSON in text.*total.*7.*Image, 3 × 2/s],
    ['reports', 'error', /isError.*Sold out/s],
    ['throws', 'error', /RangeError: No such shelf.*restock/s],
    ['circular', 'error', /cannot be turned into JSON/],
    ['nothing', 'ok', /undefined/],
    ['accents', 'ok', /ms · 5 B.*é€/s],
    ['empty', 'ok', /""/],
  ];
  for (const [name, status, shown] of cases) {
    await panel.select(name);
    await panel.run.click();
    await expect(panel.result).toHaveAttribute('data-status', status);
    await expect(panel.result).toContainText(shown);
  }
  await panel.tab('Agent text');
  await expect(panel.result.locator('pre')).toHaveText('Operation succeeded');
});

test('a running call shows its time, outlasts a look at another tool, and can be cancelled', async ({
  panel,
  page,
}) => {
  const slow = (_, { signal }) =>
    new Promise(() => signal.addEventListener('abort', () => Object.assign(window, { aborted: true })));
  await panel.open(tools({ slow, other: () => 1 }));
  await panel.select('slow');
  await panel.run.click();
  await panel.select('other');
  await expect(panel.result).toHaveCount(0);
  await panel.select('slow');
  const timer = page.getByRole('timer');
  await expect(timer).not.toHaveText(await timer.textContent());
  await panel.button('Cancel').click();
  await expect(panel.result).toHaveAttribute('data-status', 'cancelled');
  await expect(panel.run).toBeFocused();
  await page.waitForFunction(() => window.aborted);
  await panel.tab('History');
  await expect(page.locator('.earlier-run')).toContainText('Cancelled');
});

test('a 10 MB result is drawn only in part', async ({ panel }) => {
  await panel.open(tools({ rows: () => Array.from({ length: 100_000 }, (_, id) => ({ id, text: 'x'.repeat(82) })) }));
  await panel.run.click();
  await expect(panel.result).toContainText('10 MB');
  expect(await panel.result.locator('*').count()).toBeLessThan(2000);
  await panel.tab('Agent text');
  await expect(panel.result).toContainText('Show more');
  expect((await panel.result.textContent()).length).toBeLessThan(10_000);
});

test('a tool that removes itself keeps its result on show', async ({ panel, page }) => {
  await panel.open(`<script>
    const lifetime = new AbortController();
    const execute = () => (lifetime.abort(), 'Paid');
    document.modelContext.registerTool({ name: 'pay', description: 'Pays.', execute }, { signal: lifetime.signal });
  </script>`);
  await panel.run.click();
  await expect(page.getByText('no longer registered')).toBeVisible();
  await expect(panel.result).toContainText('Paid');
  await expect(panel.run).toBeDisabled();
});

test('a run that waits for the validator outlasts a look at another tool', async ({ panel, page }) => {
  const held = new Promise((hold) => page.route('**/parts/validator.js', hold));
  await panel.open(tools({ first: () => 'The answer', other: () => 1 }));
  await panel.run.click();
  await panel.select('other');
  await (await held).continue();
  await panel.select('first');
  await expect(panel.result).toContainText('The answer');
});

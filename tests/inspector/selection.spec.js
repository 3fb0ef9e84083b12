import { expect, register, test } from './panel.js';

const tools = (...names) => names.map((name) => ({ name }));
const heading = (page) => page.getByRole('heading', { level: 3 });

for (const how of ['picked', 'shown first']) {
  test(`a tool that was ${how} stays while it is registered again, and when a reload adds one`, async ({
    panel,
    page,
  }) => {
    await panel.open();
    await register(page, tools('m', 'n', 'z'));
    const shown = how === 'picked' ? 'n' : 'm';
    if (how === 'picked') await page.locator('[data-tool=n]').click();
    await expect(heading(page)).toHaveText(shown);

    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 60_000);
    await page.evaluate((name) => window.lifetimes[name].abort(), shown);
    await expect(async () => {
      await page.clock.runFor(20);
      expect(await panel.tools.count()).toBe(2);
    }).toPass();
    await page.clock.runFor(700);
    await expect(heading(page)).toHaveText(shown);
    await page.clock.resume();
    await register(page, tools(shown));
    await expect(panel.run).toBeEnabled();

    await page.reload();
    await register(page, tools('a'));
    await expect(panel.tools).toHaveCount(1);
    await register(page, tools('m', 'n', 'z'));
    await expect(heading(page)).toHaveText(shown);
  });
}

test('a tool that nobody used gives way once it has stayed away', async ({ panel, page }) => {
  await panel.open();
  await register(page, tools('a', 'b'));
  await expect(heading(page)).toHaveText('a');
  await page.evaluate(() => window.lifetimes.a.abort());
  await expect(heading(page)).toHaveText('b');
});

test('2,500 awaited registrations are listed in work that grows with their number', async ({ panel }) => {
  test.slow();
  await panel.withProperties({});
  const redraws = await panel.element.evaluate(async (element) => {
    const list = element.shadowRoot.querySelector('[role=listbox]');
    const redraws = [];
    new MutationObserver(() => redraws.push(list.childElementCount)).observe(list, { childList: true });
    for (let index = 0; index < 2500; index++) {
      await document.modelContext.registerTool({ name: `t${index}`, description: 'A tool.', execute() {} });
    }
    while (list.childElementCount < 2501) await new Promise(requestAnimationFrame);
    return redraws;
  });
  // Drawing at each frame, as against resting in between, handles over a million rows.
  expect(redraws.reduce((rows, more) => rows + more)).toBeLessThan(2500 * 40);
});

test('a tool can be selected while a long list rests between two changes', async ({ panel, page }) => {
  await page.clock.install();
  await panel.withProperties({});
  await page.clock.pauseAt(Date.now() + 60_000);
  await register(page, tools(...Array.from({ length: 200 }, (_, index) => `t${index}`)));
  await expect(async () => {
    await page.clock.runFor(20);
    expect(await panel.tools.count()).toBe(201);
  }).toPass();
  await panel.select('t7');
  await expect(heading(page)).toHaveText('t7');
});

test('a timer is cancelled although the page has installed another clock since', async ({ panel, errors }) => {
  await panel.withProperties({ text: { type: 'string' } });
  await panel.field('/text').evaluate(async (field) => {
    const wait = setTimeout;
    field.value = 'typed';
    field.dispatchEvent(new Event('input'));
    window.clearTimeout = () => {};
    // This stores the draft at once, and cancels the timer that would have.
    dispatchEvent(new Event('pagehide'));
    await new Promise((resume) => wait(resume, 500));
  });
  expect(errors).toEqual([]);
});

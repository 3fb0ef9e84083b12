// One scenario for each app, in which a person and an agent take turns. Each takes a Playwright page and the origin.

/** Starts a call through the registry, once the tool is there. `answer` in the page is the call's promise. */
export async function startCall(page, name, params = {}) {
  await page.evaluate(
    async ([name, params]) => {
      const find = async () => (await document.modelContext.getTools()).find((tool) => tool.name === name);
      while (!(await find())) await new Promise((later) => setTimeout(later, 20));
      const tool = await find();
      window.answer = new Promise((resolve) =>
        setTimeout(() => document.modelContext.executeTool(tool, params).then(resolve, (error) => resolve(error.name))),
      );
    },
    [name, params],
  );
}

/** The text that an agent gets, or the name of its error. */
export async function call(page, name, params) {
  await startCall(page, name, params);
  return page.evaluate(() => window.answer);
}

export const CARD = '4242424242424242';

export const scenarios = {
  async shop(page, origin) {
    await page.goto(`${origin}/shop/`);
    // A person looks at the page first, which is when its ticker shows itself to be one.
    for (let tick = 0; tick < 8; tick++) {
      await page.waitForFunction((seen) => ticker.textContent !== seen, await page.locator('#ticker').textContent());
    }
    await page.getByRole('listitem').filter({ hasText: 'Assam' }).getByRole('button').click();
    await call(page, 'add_to_cart', { name: 'Sencha' });
    await page.getByRole('link', { name: 'Cart' }).click();
    page.once('dialog', (dialog) => dialog.accept());
    await page.getByRole('listitem').filter({ hasText: 'Assam' }).getByRole('button').click();
    await page.getByLabel('Card number').pressSequentially(CARD);
    await page.getByText('Gift wrap').click();
    await call(page, 'get_cart');
    await call(page, 'checkout');
  },

  async tracking(page, origin) {
    await page.goto(`${origin}/tracking/`);
    await startCall(page, 'track_parcel', { parcel: 'P-7' });
    await page.waitForURL(/result/);
    await page.goBack();
    await page.getByLabel('Parcel number').fill('P-8');
    await page.keyboard.press('Enter');
    await page.waitForURL(/P-8/);
    await page.reload();
  },

  async bistro(page, origin) {
    await page.goto(`${origin}/bistro/`);
    await startCall(page, 'book_table', { occasion: 'birthday', seating: 'Terrace' });
    await page.waitForFunction(() => document.forms[0].occasion.value === 'birthday');
    await page.getByLabel('Occasion').fill('anniversary');
    await page.getByRole('button', { name: 'Book' }).click();
    await page.evaluate(() => window.answer);
    await page.getByRole('button', { name: 'Close' }).click();
  },

  async flights(page, origin) {
    await page.goto(`${origin}/flights/`);
    await call(page, 'search_flights', { to: 'Oslo' });
    await page.getByText('3 flights').waitFor();
    await page.getByLabel('Airline').click();
    await page.keyboard.type('bor');
    await page.getByText('1 flights').waitFor();
    await call(page, 'list_flights');
    await page.goBack();
    await page.getByText('0 flights').waitFor();
  },
};

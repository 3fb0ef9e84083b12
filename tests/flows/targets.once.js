import { expect, test } from '../support/fixtures.js';
import { gestures, PROBE } from './probe.js';

const rows = (...names) =>
  `<ul>${names.map((name) => `<li><h3>${name}</h3><p>In stock</p><button ${name === 'Assam' ? 'data-it' : ''}>Add</button></li>`).join('')}</ul>`;

const cards = (...names) =>
  names
    .map(
      (name) => `<div><h3>${name}</h3><p><i>A night</i><button ${name === 'Loft' ? 'data-it' : ''}>Book</button></div>`,
    )
    .join('');

const ICON = '<p>Tea <svg data-it width="20" height="20"><rect width="20" height="20"/></svg>';

// Each case: the page as recorded, the page as replayed, and the miss if there must be one. `data-it` marks the element.
const CASES = {
  'a test id outlives new words': [
    '<button data-it data-testid="pay">Pay</button>',
    '<p><button data-it data-testid="pay">Buy</button><button>Pay</button>',
  ],
  'a name outlives a new layout': [
    '<button data-it>Pay</button>',
    '<button>Back</button><div><button data-it><b>Pay</b></button></div>',
  ],
  'an id outlives new words': ['<button data-it id="pay">Pay</button>', '<button data-it id="pay">Buy</button>'],
  'a count in the name may change': [
    '<a href="#" data-it>Cart (1)</a><a href="#">Help</a>',
    '<a href="#" data-it>Cart (2)</a><a href="#">Help</a>',
  ],
  'a generated id may change': ['<button data-it id=":r1:"></button>', '<button data-it id=":r7:"></button>'],
  'an icon with a listener of its own is the target': [ICON, ICON],
  'a hidden twin is passed over': [
    '<button data-it>Menu</button>',
    '<button hidden>Menu</button><button data-it>Menu</button>',
  ],
  'a row is followed when it moves': [rows('Sencha', 'Assam'), rows('Assam', 'Rooibos', 'Sencha')],
  'a card is told by its heading, not by words that each has': [cards('Loft', 'Inn'), cards('Inn', 'Loft')],
  'a card is found when it is the last one left': [cards('Inn', 'Loft'), cards('Loft')],
  "a row's neighbour is not taken for it": [rows('Assam', 'Sencha'), rows('Sencha'), { why: 'gone' }],
  "a button's neighbour is not taken for it": [
    '<button data-it>Save</button><button>Delete</button>',
    '<button>Delete</button>',
    { why: 'gone' },
  ],
  'twins are not guessed between': [
    '<p><button data-it>Pay</button>',
    '<button>Pay</button><button>Pay</button>',
    { why: 'ambiguous', count: 2 },
  ],
  'a hidden target is said to be': ['<button data-it>Pay</button>', '<button hidden>Pay</button>', { why: 'hidden' }],
  'a disabled target is said to be': [
    '<button data-it>Pay</button>',
    '<button disabled>Pay</button>',
    { why: 'disabled' },
  ],
};

test('a target is found again in a changed page, or the reason is given', async ({ page, open }) => {
  await open(`${PROBE}<main></main>`);
  const show = (markup) => page.locator('main').evaluate((main, markup) => main.setHTMLUnsafe(markup), markup);
  for (const [name, [recorded, replayed, miss = null]] of Object.entries(CASES)) {
    await show(recorded);
    await page.locator('[data-it]').click();
    const gesture = (await gestures(page)).at(-1);
    await show(replayed);
    const outcome = await page.evaluate((gesture) => {
      let isRight = false;
      document.body.onclick = (event) => {
        isRight = event.target.hasAttribute('data-it');
      };
      return { miss: probe.perform(gesture), isRight };
    }, gesture);
    expect.soft(outcome, name).toEqual({ miss, isRight: miss === null });
  }
});

test('real input is not aimed through an element that covers the target', async ({ page, open }) => {
  await open(`${PROBE}<button>Pay</button><div id="veil" hidden style="position: fixed; inset: 0"></div>`);
  await page.getByText('Pay').click();
  const [click] = await gestures(page);
  await page.evaluate(() => veil.removeAttribute('hidden'));
  expect(await page.evaluate((click) => probe.aim(click).miss, click)).toEqual({ why: 'covered', by: 'div#veil' });
});

test('a replay goes to no other origin', async ({ page, open, site }) => {
  await open(PROBE);
  const miss = await page.evaluate((to) => probe.perform({ action: 'address', to }), site.otherOrigin);
  expect(miss).toEqual({ why: 'unrepeatable' });
});

test('chosen inputs are hidden for a screenshot, a revealed password among them', async ({ page, open }) => {
  await open(`${PROBE}<input name="user"><input name="word" type="password">`);
  const opacities = await page.evaluate(() => {
    const fields = [...document.querySelectorAll('input')];
    const read = () => fields.map((field) => getComputedStyle(field).opacity).join();
    fields[1].type = 'text';
    probe.flush();
    probe.hideInputs(probe.inputs().filter(({ type }) => type === 'password'));
    const hidden = read();
    probe.hideInputs([]);
    return [hidden, read()];
  });
  expect(opacities).toEqual(['1,0', '1,1']);
});

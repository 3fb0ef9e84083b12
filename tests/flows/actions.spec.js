import { startCall } from '../apps/scenarios.js';
import { expect, html, SCRIPT, test } from '../support/fixtures.js';
import { brief, gestures, PROBE } from './probe.js';

const CONTROLS = `
  <form onsubmit="event.preventDefault(); log.push('submit')">
    <label>Name <input name="name"></label>
    <label><input type="checkbox" name="news" style="display: none"> News</label>
    <label><input type="radio" name="size" value="s"> Small</label>
    <label>Colour <select name="colour"><option>Red</option><option value="g">Green</option></select></label>
    <label>Note <textarea name="note"></textarea></label>
    <button>Send</button>
  </form>
  <textarea aria-label="Chat" onkeydown="if (event.key === 'Enter') { event.preventDefault(); log.push(this.value) }"></textarea>
  <div contenteditable aria-label="Story" role="textbox"></div>
  <div onclick="log.push('plain')"><span>Plain words</span></div>
  <button aria-label="Open" onclick="document.querySelector('dialog').showModal()"><svg width="9" height="9"><rect width="9" height="9"/></svg></button>
  <dialog oncancel="log.push('cancel')"><input aria-label="Inside"></dialog>
  <x-card></x-card>
  <iframe src="/frame" style="border: 5px solid; padding: 7px"></iframe>
  <script>
    const log = [];
    const root = document.querySelector('x-card').attachShadow({ mode: 'open' });
    root.innerHTML = '<button>Shadow</button>';
    root.firstChild.onclick = () => log.push('shadow');
    window.note = (what) => log.push(what);
    const state = () => ({
      ...Object.fromEntries(new FormData(document.forms[0])),
      story: document.querySelector('[contenteditable]').innerText,
      open: document.querySelector('dialog').open,
      log,
    });
  </script>`;

async function useEveryControl(page) {
  await page.getByLabel('Name').fill('Ada');
  await page.keyboard.press('Enter');
  await page.getByText('News').click();
  await page.getByLabel('Small').click();
  await page.getByLabel('Colour').press('ArrowDown');
  await page.getByLabel('Note').press('a');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Send' }).press('Enter');
  await page.getByLabel('Chat').fill('hello');
  await page.keyboard.press('Enter');
  await page.getByLabel('Story').fill('Once');
  await page.getByText('Plain words').click();
  await page.getByLabel('Open').click();
  await page.keyboard.press('Escape');
  await page.getByText('Shadow').click();
  await page.frameLocator('iframe').getByText('Framed').click();
}

/** As the CLI does it. */
async function doWithRealInput(page, gesture) {
  const aim = await page.evaluate((gesture) => probe.aim(gesture), gesture);
  expect(aim.miss).toBeUndefined();
  if (aim.input === 'click') await page.mouse.click(aim.x, aim.y);
  if (aim.input === 'type') await page.keyboard.insertText(aim.text);
  if (aim.input === 'press') await page.keyboard.press(aim.key);
}

test("a person's gestures are seen, and either way of repeating them gives the same page", async ({
  page,
  open,
  site,
}) => {
  site.add('/frame', html(`<button onclick="parent.note('framed')">Framed</button>`));
  await open(PROBE + CONTROLS);
  await useEveryControl(page);
  const recorded = await gestures(page);
  expect(recorded.map(brief)).toEqual([
    'edit Name Ada',
    'key Name Enter',
    'check News true',
    'check Small true',
    'select Colour Green',
    'edit Note a',
    'edit Note a\n',
    'click Send',
    'edit Chat hello',
    'key Chat Enter',
    'edit Story Once',
    'click Plain words',
    'click Open',
    'key Inside Escape',
    'click Shadow',
    'click Framed',
  ]);
  const expected = await page.evaluate(() => state());

  await open(PROBE + CONTROLS);
  for (const gesture of recorded) expect(await page.evaluate((gesture) => probe.perform(gesture), gesture)).toBeNull();
  expect(await page.evaluate(() => state())).toEqual(expected);
  expect(await gestures(page)).toEqual([]);

  await open(PROBE + CONTROLS);
  await page.evaluate(() => probe.setDriven(true));
  for (const gesture of recorded) await doWithRealInput(page, gesture);
  expect(await page.evaluate(() => state())).toEqual(expected);
  expect(await gestures(page)).toEqual([]);
});

test('what a script, an agent or our own elements do is no action', async ({ page, open }) => {
  await open(`${SCRIPT}${PROBE}
    <form toolname="order" tooldescription="Orders." toolautosubmit onsubmit="event.preventDefault(); window.sent = true">
      <input name="what"><label>Fast <input type="checkbox" name="fast"></label>
      <select name="size"><option>S</option><option>L</option></select><button>Order</button>
    </form>
    <machvive-example><button>Ours</button></machvive-example>`);
  await page.getByText('Ours').click();
  await startCall(page, 'order', { what: 'tea', fast: true, size: 'L' });
  await page.waitForFunction(() => window.sent);
  await page.evaluate(() => {
    document.querySelector('label').click();
    document.querySelector('button').click();
  });
  await page.evaluate(() => document.forms[0].requestSubmit());
  await page.evaluate(() => {
    document.querySelector('input').focus();
    document.execCommand('insertText', false, 'typed by a script');
  });
  expect(await gestures(page)).toEqual([]);
});

test('a drag of a slider’s handle is recorded in either direction, and a click on its track has a point', async ({
  page,
  open,
}) => {
  await open(`${PROBE}<p>Selected words</p><div id="track" style="position: relative; width: 300px; height: 20px">
    <div role="slider" aria-label="Price" style="position: absolute; left: 200px; width: 20px; height: 20px"></div></div>
    <script>
      const handle = track.firstChild.nextSibling;
      handle.onmousedown = (event) => event.preventDefault();
      onmousemove = ({ buttons, clientX }) => buttons && (handle.style.left = clientX - 18 + 'px');
    </script>`);
  await page.evaluate(() => getSelection().selectAllChildren(document.querySelector('p')));
  for (const distance of [-80, 80, 5]) {
    const { x, y } = await page.getByRole('slider').boundingBox();
    await page.mouse.move(x + 10, y + 10);
    await page.mouse.down();
    await page.mouse.move(x + 10 + distance, y + 10, { steps: 2 });
    await page.mouse.up();
  }
  await page.locator('#track').click({ position: { x: 30, y: 5 } });
  const seen = await gestures(page);
  expect(seen.slice(0, 3).map(brief)).toEqual(Array(3).fill('unrepeatable Price a drag'));
  expect(seen.slice(3)).toMatchObject([{ action: 'click', point: { x: 30, y: 5 } }]);
});

test('a drag and a file are marked as unrepeatable, and selecting text is nothing', async ({ page, open }) => {
  await open(
    `${PROBE}<div style="height: 99px; user-select: none">Board</div><p>Some words to select</p><input type="file" aria-label="Photo">`,
  );
  const drag = async (text) => {
    const { x, y } = await page.getByText(text).boundingBox();
    await page.mouse.move(x + 2, y + 9);
    await page.mouse.down();
    await page.mouse.move(x + 80, y + 9, { steps: 2 });
    await page.mouse.up();
  };
  await drag('Board');
  await drag('Some words');
  await page.getByLabel('Photo').setInputFiles(import.meta.filename);
  expect((await gestures(page)).map(brief)).toEqual([
    'unrepeatable Board a drag',
    'unrepeatable Photo a choice of files',
  ]);
});

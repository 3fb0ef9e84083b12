import { expect, html, SCRIPT, test } from '../support/fixtures.js';
import { PROBE, seen } from './probe.js';

/** The texts that were reported as shown, and not as gone. */
async function shownTexts(page) {
  const changes = (await seen(page, 'text')).map(({ change }) => change);
  const gone = changes.flatMap((change) => change.gone);
  return changes.flatMap(({ shown }) => shown.filter(({ id }) => !gone.includes(id)).map(({ text }) => text));
}

test('text appears when it is added or revealed, in shadow roots and frames too', async ({ page, open, site }) => {
  site.add('/frame', html('<p id="inner"></p>'));
  await open(`${PROBE}<style>.modal:not(.show) { display: none }</style>
    <nav>Menu</nav><h1>Loaded</h1><p id="count"></p><p id="toast"></p><p id="late" hidden>Revealed</p>
    <div class="modal">Modal</div><p id="never" hidden></p><x-card></x-card><machvive-example></machvive-example>
    <iframe src="/frame"></iframe>`);
  expect(await shownTexts(page)).toEqual(['Loaded']);
  await page.evaluate(() => {
    seen.length = 0;
    toast.textContent = 'Saving';
    probe.flush();
    toast.textContent = '';
    count.append('3', document.createComment(''), '  flights');
    late.hidden = false;
    never.textContent = 'Unseen';
    document.querySelector('.modal').classList.add('show');
    document.querySelector('x-card').attachShadow({ mode: 'open' }).append('Shadow');
    document.querySelector('machvive-example').attachShadow({ mode: 'open' }).append('Ours');
    frames[0].inner.textContent = 'Framed';
  });
  expect((await shownTexts(page)).sort()).toEqual(['3 flights', 'Framed', 'Modal', 'Revealed', 'Shadow']);
  expect(await page.evaluate(() => probe.visibleText().join())).toBe(
    'Menu,Loaded,3 flights,Revealed,Modal,Shadow,Framed',
  );
});

/** The texts that were reported as removed, and not as back. */
async function removedTexts(page) {
  const changes = (await seen(page, 'text')).map(({ change }) => change);
  const back = changes.flatMap((change) => change.back ?? []);
  return changes.flatMap(({ removed = [] }) => removed.filter(({ id }) => !back.includes(id)).map(({ text }) => text));
}

test('text goes away when it is removed or hidden, and not when it is drawn again or moved', async ({ page, open }) => {
  await open(`${PROBE}<style>.away, .sheet:not(.up) { display: none } .bold { font-weight: bold }</style>
    <ul id="few"></ul><ul id="many"></ul><ul id="late"></ul><main></main><p id="said"></p><p id="wrong">Too short</p>
    <dialog open><h2>Sure?</h2><svg><title>Icon</title></svg></dialog><p id="hint">Hint</p><p id="tab" class="active">Tab</p>
    <div class="sheet">Sheet</div><p id="moved">Moved</p>`);
  await page.evaluate(() => {
    const rows = (names) => names.map((name) => `<li><b>${name}</b> <button>Remove</button></li>`).join('');
    const teas = Array.from({ length: 250 }, (_, at) => `Tea ${at}`);
    const draw = (keeps) => {
      many.innerHTML = rows(teas.filter(keeps));
      document.querySelector('main').innerHTML = `<div><ul>${rows(['One', 'Two', 'Three'].filter(keeps))}</ul></div>`;
    };
    draw(() => true);
    few.innerHTML = '<li>Assam</li><li>Sencha</li>';
    late.innerHTML = rows(['Oolong', 'Mate']);
    probe.flush();
    seen.length = 0;

    draw((name) => !['Tea 240', 'Three'].includes(name));
    few.innerHTML = '<li>Sencha</li>';
    said.textContent = 'Deleted Assam';
    wrong.textContent = '';
    late.innerHTML = '';
    document.querySelector('dialog').close();
    hint.className = 'away';
    tab.className = 'bold';
    document.querySelector('.sheet').classList.add('up');
    document.body.append(moved);
    probe.flush();
    late.innerHTML = rows(['Mate']);
  });
  expect((await removedTexts(page)).sort()).toEqual([
    'Assam',
    'Hint',
    'Oolong\nRemove',
    'Sure?',
    'Tea 240\nRemove',
    'Three\nRemove',
    'Too short',
  ]);
  expect(await shownTexts(page)).toContain('Sheet');
  expect(await shownTexts(page)).not.toContain('Tab');
});

test('what fades out is removed, and so is an emoji, but not what was hidden already', async ({ page, open }) => {
  await open(`${PROBE}<style>dialog, .sheet { transition: display 0.2s allow-discrete } .sheet:not(.up), .wrong { display: none }</style>
    <dialog open>Saved</dialog><p class="sheet up">Sheet</p><p class="wrong">Never shown</p><p id="fruit">🍍</p>
    <div hidden><p id="inner">Inner</p></div>`);
  await page.getByText('Sheet').waitFor();
  await page.evaluate(() => {
    document.querySelector('dialog').close();
    document.querySelector('.sheet').classList.remove('up');
    document.querySelector('.wrong').style.display = 'none';
    inner.hidden = true;
    fruit.remove();
  });
  await expect.poll(async () => (await removedTexts(page)).sort()).toEqual(['Saved', 'Sheet', '🍍']);
});

test('what goes by itself, or because the pointer left, is no removal', async ({ page, open }) => {
  await open(
    `${PROBE}<p class="Toast">Saved</p><p onpointerleave="this.lastChild.remove()">Card <b>Edit</b></p><p id="row">Row</p>`,
  );
  await page.getByText('Card').hover();
  await page.getByText('Row').hover();
  await expect(page.getByText('Edit')).toHaveCount(0);
  await page.evaluate(() => [row, document.querySelector('.Toast')].map((element) => element.remove()));
  expect(await removedTexts(page)).toEqual(['Row']);
});

test('a field is emptied by the page, and not by the person who clears it', async ({ page, open }) => {
  await open(`${PROBE}<form><input aria-label="Title"><input aria-label="Urgent" type="checkbox"><input name="unused"></form>
    <input aria-label="Message" id="message"><input aria-label="Search">`);
  await page.getByLabel('Message').fill('Hello');
  await page.getByLabel('Search').fill('tea');
  await page.getByLabel('Search').clear();
  await page.getByLabel('Urgent').check();
  await page.evaluate(() => {
    document.forms[0][0].value = 'Set by a tool';
    document.forms[0].reset();
    message.value = '';
  });
  const emptied = await seen(page, 'emptied');
  expect(emptied.map(({ field }) => field.name)).toEqual(['Message', 'Urgent', 'Title']);
  await page.evaluate(() => (message.value = 'Draft'));
  expect(await seen(page, 'refilled')).toMatchObject([{ id: emptied[0].id }]);
  const fields = emptied.map(({ field }) => field);
  expect(await page.evaluate((fields) => probe.areFilled(fields), fields)).toEqual([true, false, false]);
});

test('a long list does not push out the message beside it', async ({ page, open }) => {
  await open(`${PROBE}<ul></ul><p></p>`);
  await page.evaluate(() => {
    document.querySelector('ul').innerHTML = Array.from({ length: 5000 }, (_, at) => `<li>Row ${at}`).join('');
    document.querySelector('p').textContent = 'Could not load prices';
  });
  expect(await shownTexts(page)).toContain('Could not load prices');
  expect((await seen(page, 'text')).at(-1).change).toMatchObject({ cut: true, shown: { length: 100 } });
});

test('requests are seen with their bodies, and no header but the content type', async ({ page, open, site }) => {
  site.add('/data.json', '{"ok":true}');
  await open(PROBE);
  await page.evaluate(async (otherOrigin) => {
    const headers = { 'Content-Type': 'application/json', 'X-Private': 'private' };
    await fetch('/data.json', { method: 'post', headers, body: '{"a":1}' });
    await fetch(new Request('/missing', { method: 'PUT', body: 'plain' }));
    await fetch(`${otherOrigin}/data.json`).catch(() => {});
    await fetch('/data.json', { signal: AbortSignal.abort() }).catch(() => {});
    await fetch('data:,nothing');
    const xhr = new XMLHttpRequest();
    xhr.open('POST', 'data.json');
    xhr.responseType = 'json';
    xhr.send(new URLSearchParams({ q: 'a b' }));
  }, site.otherOrigin);
  const finished = async () => (await seen(page, 'request')).filter(({ done }) => done).sort((a, b) => a.id - b.id);
  await expect.poll(finished).toHaveLength(5);
  const url = `${site.origin}/data.json`;
  const received = { contentType: 'application/json', text: '{"ok":true}' };
  expect((await finished()).map(({ request: { durationMs, ...request } }) => request)).toEqual([
    { method: 'POST', url, status: 200, sent: { contentType: 'application/json', text: '{"a":1}' }, received },
    {
      method: 'PUT',
      url: `${site.origin}/missing`,
      status: 404,
      sent: { contentType: 'text/plain;charset=UTF-8', text: 'plain' },
    },
    { method: 'GET', url: `${site.otherOrigin}/data.json`, failure: 'Failed to fetch' },
    { method: 'GET', url },
    {
      method: 'POST',
      url,
      status: 200,
      sent: { contentType: 'application/x-www-form-urlencoded', text: 'q=a+b' },
      received,
    },
  ]);
});

test('console lines, uncaught errors and dialogs are seen', async ({ page, open }) => {
  await open(PROBE);
  page.once('dialog', (dialog) => dialog.accept('Ada'));
  const answers = await page.evaluate(() => {
    console.warn('%cLow: %d', 'color: red', 3, { tea: [1, Number.NaN] });
    console.log('chatter');
    const typed = prompt('Name?');
    probe.answerDialogs([{ kind: 'confirm', message: 'Sure?', accepted: true }]);
    const script = document.createElement('script');
    script.text = `Promise.reject('plain'); throw Object.assign(new Error('outer', { cause: new RangeError('inner') }), { code: 7 })`;
    document.body.append(script);
    return [typed, confirm('Sure?'), confirm('Again?')];
  });
  expect(answers).toEqual(['Ada', true, false]);
  expect((await seen(page, 'console')).map(({ line }) => line)).toEqual([
    { level: 'warn', text: 'Low: 3 {"tea":[1,"NaN"]}' },
  ]);
  expect((await seen(page, 'dialog')).map(({ dialog }) => dialog)).toEqual([
    { kind: 'prompt', message: 'Name?', accepted: true, answer: 'Ada' },
    { kind: 'confirm', message: 'Sure?', accepted: true },
    { kind: 'confirm', message: 'Again?', accepted: false },
  ]);
  await expect
    .poll(() => seen(page, 'error'))
    .toMatchObject([
      { error: { name: 'Error', message: 'outer', cause: { name: 'RangeError' }, fields: { code: 7 } } },
      { error: { message: 'plain' } },
    ]);
});

test('a listener that comes late gets what was held for it', async ({ page, open }) => {
  await open(
    `${PROBE}<script>probe.hold({ requests: true, console: true, bodyBytes: 0, texts: 9 }); console.error('early')</script>`,
  );
  const kinds = await page.evaluate(() => {
    const late = [];
    probe.observe(({ saw }) => late.push(saw), null);
    return late;
  });
  expect(kinds.slice(0, 3)).toEqual(['arrived', 'console', 'landed']);
});

test('a step that sends over a WebSocket says so, unless that is a heartbeat', async ({ page, open }) => {
  await open(`${SCRIPT}<script>
    const execute = ({ message }) => {
      const socket = new WebSocket(location.href.replace('http', 'ws'));
      socket.close();
      socket.send(message);
    };
    navigator.modelContext.registerTool({ name: 'send', execute });
  </script>`);
  const sent = await page.evaluate(async () => {
    for (const message of ['{"type":"ping"}', '3', '{"add":"tea"}'])
      await navigator.modelContext.callTool('send', { message });
    return machvive.callLog.entries.map(({ effects }) => effects?.socket ?? false);
  });
  expect(sent).toEqual([false, false, true]);
});

test('a request with keepalive is marked', async ({ page, open }) => {
  await open(`${SCRIPT}<script>
    const execute = async () => {
      for (const keepalive of [true, false]) await fetch(location.href, { method: 'POST', keepalive });
    };
    navigator.modelContext.registerTool({ name: 'send', execute });
  </script>`);
  const { requests } = await page.evaluate(async () => {
    await navigator.modelContext.callTool('send');
    return machvive.callLog.entries[0].effects;
  });
  expect(requests.map(({ keepalive }) => keepalive)).toEqual([true, undefined]);
});

// Opening the app, and the steps that a test takes in it.

import { shiftClock } from '../../../../replay/src/shift-clock.js';
import { call, noteCalls } from './calls.js';
import { ANYTHING, clocks, disclose, fits, inWords } from './matching.js';
import { expectEmpty, expectGone, expectText, find, readTexts } from './page.js';
import { scrub, secret, withoutSecrets } from './secrets.js';
import { expect, REPLAY, test, WAIT } from './test.js';
import { hideEarlyErrors, request, watchTraffic } from './troubles.js';

/** The recording does not say which of a loaded page's texts stand here too. */
const MENUS = 'nav, footer, [role=navigation]';

/** Opens the flow's first page, and watches for errors and failed requests that `known` does not have. */
export async function openApp(
  page,
  { recordedAt, clock, liveClock, known = [], checksOpening, checksRemovals, unrecordedScripts },
) {
  const tested = new URL(process.env.MACHVIVE_URL ?? recordedAt ?? secret('MACHVIVE_URL'));
  const onTestedSite = (address) => {
    const { pathname, search, hash } = new URL(address, tested);
    return new URL(tested.origin + pathname + search + hash);
  };
  const start = clock && recordedAt ? onTestedSite(recordedAt) : tested;
  const added = [...tested.searchParams].filter(([name]) => start !== tested && !start.searchParams.has(name));
  for (const [name, value] of added) start.searchParams.append(name, value);

  const traffic = watchTraffic(page, tested.origin);
  const dialogs = [];
  page.on('dialog', (dialog) => {
    const { message, answer } = dialogs[0] ?? {};
    if (fits(dialog.message(), message)) dialogs.shift();
    const accepts = dialog.type() === 'beforeunload' || (answer ?? false) !== false;
    return accepts ? dialog.accept(answer === true ? undefined : answer) : dialog.dismiss();
  });
  // Playwright's own clock would also take over the timers, and swallow what they throw.
  clocks.shift = clock && !liveClock ? Date.parse(clock) - Date.now() : 0;
  if (clocks.shift) await page.addInitScript(shiftClock, clocks.shift);
  if (unrecordedScripts) await page.addInitScript(hideEarlyErrors, unrecordedScripts);
  await page.addInitScript(REPLAY.markPage);
  await page.addInitScript(noteCalls);
  await page.goto(start.href);
  if (clock) await traffic.quiet();
  // Where the recording does not say how the first page opened, what goes wrong there may be nothing new.
  const opening = traffic.troubles.splice(0);
  const isNew = ({ isLogged }) => checksOpening && !isLogged;
  const accepted = [...known, ...opening.filter((it) => !isNew(it)).map(({ text }) => text)];
  traffic.troubles.push(...opening.filter(isNew));

  const ids = {};
  const learn = (text, expected) => Object.assign(ids, expected.exec?.(text)?.groups);
  const address = () => {
    const url = new URL(page.url());
    for (const [name] of added) url.searchParams.delete(name);
    const rest = (url.search + url.hash).replaceAll('+', ' ');
    return decode((url.origin === tested.origin ? '' : url.origin) + url.pathname + rest);
  };
  const expectAddress = async (expected) => {
    await expect.poll(() => disclose(address(), expected), { message: 'the address', ...WAIT }).toEqual(expected);
    learn(address(), expected);
  };
  let stays;
  /** The page's text as this step began, and as the one before it did. */
  let textsBefore = [];

  return {
    ids,
    origin: tested.origin,
    expectAddress,
    expectToStay: (expected) => {
      stays = expected;
    },
    step: (title, body) =>
      test.step(title, async () => {
        if (checksRemovals) textsBefore = [await readTexts(page), textsBefore[0] ?? []];
        await body().catch((error) => {
          throw Object.assign(error, { message: withoutSecrets(error.message), stack: withoutSecrets(error.stack) });
        });
      }),
    go: (to) => page.goto(onTestedSite(to).href),
    call: (name, params, options) => call(page, name, params, options),
    answerDialog: (message, answer) => dialogs.push({ message, answer }),
    recordedOn: (time) => Object.assign(clocks, { recordedOn: Date.parse(time) }),
    find,

    /** The second half of a double click. */
    async clickAgain(element, options) {
      await element.hover(options);
      await page.mouse.down({ clickCount: 2 });
      await page.mouse.up({ clickCount: 2 });
    },

    /** A styled checkbox hides behind its label, where no pointer reaches it. */
    async tick(element, checked) {
      if ((await element.isChecked()) !== checked) await element.dispatchEvent('click');
    },

    /** Playwright's reports would show what `fill` is given. */
    async typeSecret(element, value) {
      await element.clear();
      await element.evaluate((field, text) => field.ownerDocument.execCommand('insertText', false, text), value);
    },

    /** `answer` may be a function, for a tool that can be asked again. */
    async expectAnswer(answer, expected) {
      let actual;
      const read = async () => {
        actual = await (typeof answer === 'function' ? answer() : answer);
        // An answer that a navigation overtook cannot be compared.
        if (actual === null && !expected.error) return expected;
        return disclose(actual, actual?.error && !expected.error ? { ...expected, error: '' } : expected);
      };
      const readWords = async () => inWords(await read());
      if (typeof answer === 'function')
        await expect.poll(readWords, { timeout: REPLAY.settleMs }).toEqual(inWords(expected));
      else expect(await readWords()).toEqual(inWords(expected));
      return actual;
    },

    expectText: (...texts) => expectText(page, texts, learn),
    expectGone: (...texts) => expectGone(page, texts, textsBefore),
    expectHidden: (...texts) => expectGone(page, texts, [], MENUS),
    expectEmpty,

    /** Each write may come in any step. The API's path may differ here, as long as it ends in the same word. */
    async expectWrites(required, others = []) {
      const keyOf = (name) => request(...name.split(' '));
      const recorded = [...required, ...others].map(keyOf);
      const isWord = (part) => /^[^*\d]+$/.test(part) && part.length < REPLAY.shortestWordlikeId;
      const subjectOf = (name) => `${name.split(' ')[0]} ${name.split(/[ /]/).slice(1).findLast(isWord)}`;
      const standsFor = (sent, name) => !recorded.includes(sent) && subjectOf(sent) === subjectOf(name);
      const isSent = (name) => traffic.writes.some((sent) => sent === keyOf(name) || standsFor(sent, name));
      const unsent = () => required.filter((name) => !isSent(name)).map((name) => `The page did not send ${name}.`);
      await expect.poll(unsent, WAIT).toEqual([]);
    },

    async expectNoNewTrouble() {
      await traffic.quiet();
      const isKnown = ({ text, place }) => accepted.some((it) => it.covers?.(place) ?? fits(text, it));
      const troubles = traffic.troubles.splice(0).filter((trouble) => !isKnown(trouble));
      expect(
        troubles.map(({ words }) => scrub(words)),
        'new errors and failed requests',
      ).toEqual([]);
      const lacking = dialogs.splice(0).filter(({ message }) => message !== ANYTHING);
      expect(
        lacking.map(({ message }) => message),
        'dialogs that did not open',
      ).toEqual([]);
      if (stays) await expectAddress(stays);
      stays = undefined;
    },
  };
}

function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The id that follows the `count`th `marker` in a text. */
export function after(text, marker, count, end) {
  const rest = count === 0 ? text : text.split(marker).slice(count).join(marker);
  return rest.split(end)[0].replace(/[.:!?]+$/, '');
}

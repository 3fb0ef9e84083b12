// The page's elements and its text.

import { fits } from './matching.js';
import { expect, REPLAY, WAIT } from './test.js';

/** The element that `described` gives. `path` chooses among several, and stands in where it has the same `words`. */
export async function find(described, path = described, words = '') {
  const letters = (text) => text.replace(/\P{L}/gu, '').toLowerCase();
  const readAll = (element) => [element.textContent, ...[...element.attributes].map(({ value }) => value)].join('');
  let found;
  const search = async () => {
    for (found of [described.filter({ visible: true }), described.and(path)]) if ((await found.count()) === 1) return 1;
    found = path;
    if ((await path.count()) !== 1) return 0;
    // A menu may open under the pointer.
    const around = path.locator('xpath=ancestor::*').filter({ visible: true }).last();
    if (!(await path.isVisible())) await around.hover({ force: true, timeout: 1000 });
    return Number(letters(await path.evaluate(readAll)).includes(letters(words)));
  };
  await expect.poll(() => search().catch(() => 0), { message: `${described} is not there`, ...WAIT }).toBe(1);
  return found;
}

/** A text whose digits keep changing is a ticker, and need not come back to the recorded ones. */
export async function expectText(page, texts, learn) {
  let lacking = texts.map((expected) => ({ expected, ticks: 0 }));
  const deadline = Date.now() + WAIT.timeout;
  while (lacking.length > 0 && Date.now() < deadline) {
    const shown = await readTexts(page);
    lacking = lacking.filter((wanted) => {
      const { expected } = wanted;
      const found = shown.find((text) => fits(text, expected));
      if (found) learn(found, expected);
      else countTicks(wanted, shown);
      return !found && !(expected.length >= 16 && shown.join(' ').includes(expected));
    });
    if (lacking.length > 0) await page.waitForTimeout(100);
  }
  const isTicker = ({ ticks, tickedAt }) => ticks >= REPLAY.ticks && Date.now() - tickedAt <= REPLAY.longestTickMs;
  const absent = lacking.filter((wanted) => !isTicker(wanted));
  if (absent.length === 0) return;
  throw new Error(absent.map(({ expected }) => `The text "${expected}" did not appear.`).join('\n'));
}

function countTicks(wanted, shown) {
  const words = (text) => String(text).replace(/[\d+-]/g, '');
  const alike = shown.filter((text) => words(text) === words(wanted.expected)).join('\n');
  if (alike && wanted.alike !== undefined && wanted.alike !== alike) {
    Object.assign(wanted, { ticks: wanted.ticks + 1, tickedAt: Date.now() });
  }
  wanted.alike = alike;
}

/** Each text is a list of lines. One that stands elsewhere too must be there less often than it was. */
export async function expectGone(page, texts, before, skipped) {
  const count = (lines, shown) => shown.filter((_, at) => lines.every((line, n) => fits(shown[at + n], line))).length;
  const staying = async () => {
    const shown = await readTexts(page, skipped);
    const most = (lines) => Math.max(1, ...before.map((earlier) => count(lines, earlier)));
    const stayed = texts.filter((lines) => count(lines, shown) >= most(lines));
    return stayed.map((lines) => `The text "${lines.join(' ')}" did not go away.`);
  };
  await expect.poll(staying, { timeout: WAIT.timeout * REPLAY.removalPatience }).toEqual([]);
}

/** The field may be hidden by now, or gone. What it holds is not printed, as that may be a secret. */
export async function expectEmpty(field, words) {
  const isFilled = (it) => (it.type === 'checkbox' ? it.checked : Boolean(it.value ?? it.textContent.trim()));
  const stays = async () => (await field.count()) === 1 && field.evaluate(isFilled);
  await expect.poll(stays, { message: `The page did not empty ${words}.`, ...WAIT }).toBe(false);
}

export async function readTexts(page, skipped) {
  const frames = page.frames().map((frame) => frame.evaluate(visibleTexts, skipped).catch(() => []));
  return (await Promise.all(frames)).flat();
}

/** Runs in the page. Text nodes that stand side by side are one text. `skipped` is a selector. */
function visibleTexts(skipped) {
  const texts = [];
  const read = (parent) => {
    let text = '';
    for (const node of [...parent.childNodes, null]) {
      if (node?.nodeType === Node.TEXT_NODE) text += node.data;
      if (node && node.nodeType !== Node.ELEMENT_NODE) continue;
      if (text.trim()) texts.push(text.replace(/\s+/g, ' ').trim());
      text = '';
      const isShown =
        node && (node.checkVisibility({ visibilityProperty: true }) || getComputedStyle(node).display === 'contents');
      const isRead = isShown && !node.localName.startsWith('machvive-') && !(skipped && node.matches(skipped));
      if (isRead) [node.shadowRoot ?? [], node].flat().forEach(read);
    }
  };
  read(document.body);
  return texts;
}

import { expect, REPLAY, test } from './test.js';

const ANYTHING = Symbol('anything');
const MASKED = Symbol('masked');
const WAIT = { timeout: 5000 };
const secrets = new Set();
/** When the current step was recorded, and how far the page's clock is from the real one. */
const clocks = { recordedOn: 0, shift: 0 };

/** Opens the flow's first page, and watches for errors and failed requests that `known` does not have. */
async function openApp(page, { recordedAt, clock, known = [], checksOpening, unrecordedScripts }) {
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
  clocks.shift = clock ? Date.parse(clock) - Date.now() : 0;
  if (clock) await page.addInitScript(shiftClock, clocks.shift);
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

  return {
    ids,
    origin: tested.origin,
    expectAddress,
    expectToStay: (expected) => {
      stays = expected;
    },
    step: (title, body) =>
      test.step(title, () =>
        body().catch((error) => {
          throw Object.assign(error, { message: withoutSecrets(error.message), stack: withoutSecrets(error.stack) });
        }),
      ),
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

    /** A text whose digits keep changing is a ticker, and need not come back to the recorded ones. */
    async expectText(...texts) {
      let lacking = texts.map((expected) => ({ expected, ticks: 0 }));
      const deadline = Date.now() + WAIT.timeout;
      while (lacking.length > 0 && Date.now() < deadline) {
        const frames = page.frames().map((frame) => frame.evaluate(visibleTexts).catch(() => []));
        const shown = (await Promise.all(frames)).flat();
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

function countTicks(wanted, shown) {
  const words = (text) => String(text).replace(/[\d+-]/g, '');
  const alike = shown.filter((text) => words(text) === words(wanted.expected)).join('\n');
  if (alike && wanted.alike !== undefined && wanted.alike !== alike) {
    Object.assign(wanted, { ticks: wanted.ticks + 1, tickedAt: Date.now() });
  }
  wanted.alike = alike;
}

function watchTraffic(page, origin) {
  const troubles = [];
  const running = new Set();
  let changedAt = 0;
  const isData = (it) => ['fetch', 'xhr'].includes(it.resourceType());
  const isResource = (it) =>
    !/fetch|xhr|ping|eventsource|media|manifest|other/.test(it.resourceType()) &&
    it.url().startsWith(`${origin}/`) &&
    !it.url().includes('favicon');
  const fail = (failed, how) => {
    const { pathname, origin: host } = new URL(failed.url());
    const name = `${failed.method()} ${host === origin ? '' : host}${pathname}`;
    troubles.push({ text: request(failed.method(), pathname), place: `@request=${name}`, words: `${name} ${how}` });
  };
  const ended = (it) => {
    if (running.delete(it)) changedAt = Date.now();
  };
  page.on('pageerror', (error) => {
    const words = error.name ? `${error.name}: ${error.message}` : error.message;
    troubles.push({ text: error.message, place: `@error=${words}`, words });
  });
  // A framework may catch an error, and only log it. The browser's own lines have no arguments.
  page.on('console', (line) => {
    const [, ofAngular, name = ofAngular, message] = new RegExp(REPLAY.loggedError).exec(line.text()) ?? [];
    if (!name || line.type() !== 'error' || line.args().length === 0 || line.text().match(REPLAY.networkError)) return;
    troubles.push({ text: message, place: `@error=${name}: ${message}`, words: `${name}: ${message}`, isLogged: true });
  });
  page.on('request', (it) => (isData(it) || isResource(it) || it.isNavigationRequest()) && running.add(it));
  page.on('requestfinished', ended);
  page.on('requestfailed', (it) => {
    ended(it);
    const isOwn = isData(it) && it.url().startsWith(`${origin}/`);
    if (isOwn && !it.failure().errorText.includes('ABORTED')) fail(it, 'got no answer');
  });
  page.on('response', (response) => {
    const it = response.request();
    const counts = isData(it) || isResource(it) || (it.isNavigationRequest() && it.frame() === page.mainFrame());
    if (counts && response.status() >= 400) fail(it, `failed with status ${response.status()}`);
    const isPage = response.ok() && response.headers()['content-type']?.includes('text/html');
    if (isPage && isResource(it) && /script|stylesheet|image/.test(it.resourceType())) fail(it, 'gave a web page');
  });
  const quiet = async () => {
    changedAt = Date.now();
    const deadline = changedAt + REPLAY.settleMs;
    while (Date.now() < deadline && (running.size > 0 || Date.now() - changedAt < REPLAY.quietMs))
      await new Promise((waited) => setTimeout(waited, 20));
  };
  return { troubles, quiet };
}

/** Stands for a request that may fail, whatever ids and content hashes its path has. */
function request(method, path) {
  return `${method} ${path.replace(/[-.][\w-]{8}(?=\.\w+$)/, '').replace(/[^/]*\d[^/]*/g, '*')}`;
}

/** Stands for the errors or requests that a rule of the recording's `ignore` names. */
function ignored(rule) {
  const start = rule.includes('=') ? rule.replace(/\*$/, '') : `${rule}=`;
  return { covers: (place) => (start === rule ? place === rule : place.startsWith(start)) };
}

/** The element that `described` gives. `path` chooses among several, and stands in where it has the same `words`. */
async function find(described, path = described, words = '') {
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

/**
 * Calls a tool as an agent does, once the page has registered it. Gives `{ result }` or `{ error }`,
 * or null where a navigation overtook the answer.
 */
async function call(page, name, params, { navigates, leaveRunning, complete, ...options } = {}) {
  const arrived = navigates && page.waitForEvent('domcontentloaded', { timeout: 10_000 }).catch(() => {});
  const unlessLeft = (failure) => {
    if (!/context was destroyed/.test(failure.message)) throw failure;
  };
  // The page may be gone before it can say what the tool was.
  const hadForm = navigates && (await page.locator(`form[toolname=${JSON.stringify(name)}]`).count()) > 0;
  const started = await page.evaluateHandle(startCall, [name, JSON.stringify(params), options]).catch(unlessLeft);
  const read = (member) => started?.evaluate(member).catch(() => {});
  const form = await read(async (it) => ({ isForm: it.isForm, waits: await it.waitsForPerson }));
  if (form?.waits && complete) await complete();
  else if (form?.waits && !leaveRunning && !options.cancelAfter) await read((it) => it.submit());
  if (leaveRunning) return null;
  const { text, error, isUnseen } = (await read((it) => it.answer)) ?? {};
  if (isUnseen) return null;
  await arrived;
  if (error !== undefined) return { error: expand(error) };
  if (typeof text === 'string') return { result: expand(parse(text === REPLAY.emptyAnswer ? '' : text)) };
  if (!navigates) return { result: text };
  // For a form that navigates, an agent gets the next page's JSON-LD.
  const blocks = await page.locator('script[type="application/ld+json"]').allTextContents();
  return (form?.isForm ?? hadForm) || blocks.length > 0 ? { result: blocks.map(parse).map(expand) } : null;
}

/** Runs in the page. */
async function startCall([name, input, { cancelAfter, stableKey, unlessThePageDid, madeByThePage }]) {
  const { calls, names } = window.webmcpCalls ?? { calls: [], names: new Map() };
  const pause = (ms) => new Promise((waited) => setTimeout(waited, ms));
  const findOwn = () => calls.find((it) => it.name === name && !it.isTaken);
  for (let tries = 0; madeByThePage && !findOwn(); await pause(20)) {
    if (tries++ === 250) throw new Error(`The page did not call ${name}, which it did by itself in the recording.`);
  }
  const own = (unlessThePageDid || madeByThePage) && findOwn();
  if (own) return Object.assign(own, { isTaken: true, isForm: false });

  const search = async () => {
    const fromOrigins = [...document.querySelectorAll('iframe[allow*=tools]')].map(({ src }) => new URL(src).origin);
    const tools = await document.modelContext?.getTools({ fromOrigins });
    return tools?.find((tool) => tool.name === (names.get(stableKey) ?? name));
  };
  let tool = await search();
  for (let tries = 0; !tool; tool = await search()) {
    if (tries++ === 500) throw new Error(`The page registered no tool named ${name}.`);
    await pause(20);
  }
  const form = [...document.forms].find((it) => it.getAttribute('toolname') === tool.name);
  const filled = new Promise((resolve) => {
    for (const at of [document.modelContext, window]) at.addEventListener('toolactivated', resolve, { once: true });
  });
  // Some browsers take the params as an object, and others as text. This is both.
  const params = Object.defineProperty(JSON.parse(input), Symbol.toPrimitive, { value: () => input });
  const options = cancelAfter === undefined ? {} : { signal: AbortSignal.timeout(cancelAfter) };
  const mine = { name: tool.name, isTaken: true, isExpected: true };
  calls.push(mine);
  const answer = document.modelContext.executeTool(tool, params, options).then(
    (text) => ({ text }),
    async (error) => ({ error: (await Promise.race([mine.answer, pause(0)]))?.error ?? error.message }),
  );
  const waitsForPerson =
    form &&
    !form.hasAttribute('toolautosubmit') &&
    Promise.race([filled.then(() => pause(50)).then(() => true), answer.then(() => false)]);
  const submit = () => form.requestSubmit(form.querySelector('button:not([type]), [type=submit]'));
  return { answer, isForm: Boolean(form), waitsForPerson, submit };
}

/** Runs in the page. The browser gives a caller only "UnknownError", so the real message is noted as a tool throws. */
function noteCalls() {
  const prototype = globalThis.ModelContext?.prototype;
  if (!prototype) return;
  const noted = { calls: [], names: new Map() };
  window.webmcpCalls = noted;
  addEventListener('DOMContentLoaded', () => {
    // This older form may run a tool without the browser's registry.
    const { modelContext } = navigator;
    const callTool = modelContext?.callTool;
    if (!callTool) return;
    modelContext.callTool = (name, ...rest) => {
      noted.calls.push({ name, answer: { isUnseen: true } });
      return callTool.call(modelContext, name, ...rest);
    };
  });
  const { registerTool } = prototype;
  prototype.registerTool = function (tool, options) {
    const stableKey = tool.execute?.[Symbol.for('machvive.stableKey')];
    if (stableKey) noted.names.set(stableKey, tool.name);
    const execute = (...args) => {
      let call = noted.calls.find((it) => it.name === tool.name && it.isExpected && !it.answer);
      call ??= noted.calls[noted.calls.push({ name: tool.name }) - 1];
      const result = (async () => tool.execute(...args))();
      call.answer = result.then(
        (value) => (call.isExpected ? {} : { text: typeof value === 'object' ? JSON.stringify(value) : String(value) }),
        (error) => ({ error: String(error?.message ?? error) }),
      );
      return result;
    };
    return registerTool.call(this, Object.create(tool, { execute: { value: execute } }), options);
  };
}

/** Runs in the page. The recording did not see what the scripts before the recorder's threw. */
function hideEarlyErrors(counts) {
  let isParsed = false;
  addEventListener('DOMContentLoaded', () => (isParsed = true));
  const hasRecorder = () =>
    Object.getOwnPropertySymbols(window).some((it) => it.description?.includes('machvive.probe'));
  const isEarly = () => !isParsed && document.scripts.length <= counts[location.pathname] && !hasRecorder();
  for (const type of ['error', 'unhandledrejection']) addEventListener(type, (it) => isEarly() && it.preventDefault());
}

/** Runs in the page. Playwright's own clock would also take over the timers, and swallow what they throw. */
function shiftClock(shift) {
  const Real = Date;
  const now = () => Real.now() + shift;
  globalThis.Date = new Proxy(Real, {
    construct: (_, args, target) => Reflect.construct(Real, args.length > 0 ? args : [now()], target),
    apply: () => new Real(now()).toString(),
    get: (_, name) => (name === 'now' ? now : Real[name]),
  });
}

/** Runs in the page. Text nodes that stand side by side are one text. */
function visibleTexts() {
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
      if (isShown && !node.localName.startsWith('machvive-')) [node.shadowRoot ?? [], node].flat().forEach(read);
    }
  };
  read(document.body);
  return texts;
}

function parse(text) {
  try {
    return typeof text === 'string' ? parse(JSON.parse(text)) : text;
  } catch {
    return text;
  }
}

function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Parses the JSON that strings hold, as text blocks do. */
function expand(value) {
  const inner = typeof value === 'string' && /^\s*[[{]/.test(value) ? parse(value) : value;
  if (Array.isArray(inner)) return inner.map(expand);
  if (!isObject(inner)) return inner;
  return Object.fromEntries(Object.entries(inner).map(([key, member]) => [key, expand(member)]));
}

function isObject(value) {
  return typeof value === 'object' && value !== null && !(value instanceof RegExp);
}

/** Matches a text made of these literal parts and patterns. */
function like(...parts) {
  const source = (part, at) => {
    if (part?.recordedDate) return `(?<date${at}>${REPLAY.dateOrTime})`;
    return part instanceof RegExp ? `(?:${part.source})` : String(part).replace(/[^\w\s]/g, '\\$&');
  };
  const pattern = new RegExp(`^${parts.map(source).join('')}$`, 's');
  const hasDates = (groups) =>
    parts.every((part, at) => !part?.recordedDate || followsClock(part.recordedDate, groups[`date${at}`]));
  const test = (text) => Boolean(pattern.exec(text)) && hasDates(pattern.exec(text).groups);
  const words = parts.map((part) => part?.recordedDate ?? part).join('');
  return Object.defineProperties(pattern, { test: { value: test }, toString: { value: () => words } });
}

/** A date or a time that is as recorded, or has moved as far as the clock has, as one from the server does. */
function movingDate(recordedDate) {
  return { recordedDate };
}

function followsClock(recorded, live) {
  const [DAY_MS, DAY_MINUTES] = [86_400_000, 1440];
  const minutesOf = (text) => {
    const [, hour, minute, half] = /(\d\d?):(\d\d)(?:[\d:.]*\s?([ap])\.?m)?/i.exec(text) ?? [];
    return (half ? (hour % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour)) * 60 + Number(minute);
  };
  const dayOf = (text, isDayFirst) => {
    const date = text.replace(/(T|,? (at )?|^)\d\d?:\d\d.*/, '');
    const [first, second, third] = date.match(/\d+/g)?.map(Number) ?? [];
    const month = 'JanFebMarAprMayJunJulAugSepOctNovDec'.match(/.../g).findIndex((name) => date.includes(name));
    if (month >= 0) return Date.UTC(second ?? 2000, month, first) / DAY_MS;
    if (first >= 1000) return Date.UTC(first, second - 1, third) / DAY_MS;
    return (isDayFirst ? Date.UTC(third, second - 1, first) : Date.UTC(third, first - 1, second)) / DAY_MS;
  };
  const follows = (now) => {
    const minutes = minutesOf(live) - minutesOf(recorded);
    const lag = (minutes - Math.trunc((now - clocks.recordedOn) / 60_000) + 1) % DAY_MINUTES;
    if (minutes) return (lag + DAY_MINUTES) % DAY_MINUTES <= 2;
    const days = Math.floor(now / DAY_MS) - Math.floor(clocks.recordedOn / DAY_MS);
    return days !== 0 && [false, true].some((order) => dayOf(live, order) - dayOf(recorded, order) === days);
  };
  return (
    live === recorded ||
    (live.includes(':') === recorded.includes(':') && [0, clocks.shift].some((shift) => follows(Date.now() + shift)))
  );
}

function inAnyOrder(items) {
  return Object.defineProperty(items, 'inAnyOrder', { value: true });
}

function fits(actual, expected) {
  if (expected === ANYTHING) return true;
  if (expected === MASKED) return actual != null && actual !== '';
  if (expected instanceof RegExp) return actual != null && !isObject(actual) && expected.test(actual);
  if (!isObject(expected) || !isObject(actual)) return actual === expected;
  if (Array.isArray(actual) !== Array.isArray(expected)) return false;
  const sorted = inOrderOf(expected, actual);
  return Object.keys({ ...sorted, ...expected }).every((key) => fits(sorted[key], expected[key]));
}

function inOrderOf(expected, actual) {
  if (!expected.inAnyOrder || !Array.isArray(actual)) return actual;
  const rest = [...actual];
  const take = (wanted) =>
    rest.splice(
      Math.max(
        0,
        rest.findIndex((item) => fits(item, wanted)),
      ),
      1,
    );
  return [...expected.flatMap(take), ...rest];
}

/**
 * `actual` as a failure may print it. What fits is `expected` itself. A value that differs is shown only where the
 * recording has an unmasked one, since anything else may be a secret.
 */
function disclose(actual, expected) {
  if (fits(actual, expected)) return expected;
  if (isObject(actual)) {
    const wanted = isObject(expected) ? expected : {};
    const shown = Object.entries(inOrderOf(wanted, actual)).map(([key, member]) => [
      key,
      disclose(member, wanted[key]),
    ]);
    const absent = Object.entries(wanted).filter(([key, member]) => member === ANYTHING && !(key in actual));
    return Array.isArray(actual) ? shown.map(([, item]) => item) : Object.fromEntries([...shown, ...absent]);
  }
  if (actual == null || typeof actual === 'boolean') return actual;
  if (expected === undefined || expected === MASKED || isObject(expected)) return `[a ${typeof actual}]`;
  return typeof actual === 'string' ? scrub(actual) : actual;
}

/** A value with each pattern as its words, so that a failure prints what was recorded. */
function inWords(value) {
  if (value instanceof RegExp) return withoutSecrets(String(value));
  if (Array.isArray(value)) return value.map(inWords);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, inWords(member)]));
}

/** A text without our secrets, and without the words that may be another. */
function scrub(text) {
  const random = /(?=[\w+/=.-]*\d)(?=[\w+/=.-]*[a-z])[\w+/=.-]{20,}/gi;
  const labelled = /((?:pass\w*|secret|token|key)\W{1,4}(?:is )?)\S+/gi;
  return withoutSecrets(text).replace(random, '[masked]').replace(labelled, '$1[masked]');
}

function withoutSecrets(text = '') {
  return [...secrets].reduce((shown, it) => shown.replaceAll(it, '[masked]'), text);
}

/** Keeps a value out of what failures print. */
function hide(value) {
  if (value) secrets.add(String(value));
  return value;
}

/** A value that the recording does not hold. For personal data it has a stand-in. */
function secret(variable, standIn) {
  const value = hide(process.env[variable]) ?? standIn;
  if (value === undefined) throw new Error(`Set ${variable}: the recording does not hold it.`);
  return value;
}

/** The id that follows the `count`th `marker` in a text. */
function after(text, marker, count, end) {
  const rest = count === 0 ? text : text.split(marker).slice(count).join(marker);
  return rest.split(end)[0].replace(/[.:!?]+$/, '');
}

export { after, ignored, inAnyOrder, like, movingDate, openApp };

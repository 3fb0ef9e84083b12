import { expect, REPLAY, test } from './test.js';

const ANYTHING = Symbol('anything');
const MASKED = Symbol('masked');
const WAIT = { timeout: 5000 };
const secrets = new Set();

/** Opens the flow's first page, and watches for errors and failed requests that `known` does not have. */
async function openApp(page, { recordedAt, clock, known = [] }) {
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
  if (clock) await page.addInitScript(shiftClock, Date.parse(clock) - Date.now());
  await page.addInitScript(REPLAY.markPage);
  await page.addInitScript(noteCalls);
  await page.goto(start.href);
  if (clock) await traffic.quiet();
  // What goes wrong as the first page opens is no step's doing.
  const accepted = [...known, ...traffic.troubles.splice(0).map(({ text }) => text)];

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
    find,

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
      if (typeof answer === 'function') await expect.poll(read, { timeout: REPLAY.settleMs }).toEqual(expected);
      else expect(await read()).toEqual(expected);
      return actual;
    },

    async expectText(expected) {
      let found;
      const search = async () => {
        const texts = (
          await Promise.all(page.frames().map((frame) => frame.evaluate(visibleTexts).catch(() => [])))
        ).flat();
        const isLong = expected.length >= 16;
        found =
          texts.find((text) => fits(text, expected)) ?? (isLong && texts.join(' ').includes(expected) && expected);
        return Boolean(found);
      };
      await expect.poll(search, { message: `The text "${expected}" did not appear.`, ...WAIT }).toBe(true);
      learn(found, expected);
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

function watchTraffic(page, origin) {
  const troubles = [];
  const running = new Set();
  let changedAt = 0;
  const isData = (it) => ['fetch', 'xhr'].includes(it.resourceType());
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
  page.on('request', (it) => (isData(it) || it.isNavigationRequest()) && running.add(it));
  page.on('requestfinished', ended);
  page.on('requestfailed', (it) => {
    ended(it);
    const isOwn = isData(it) && it.url().startsWith(`${origin}/`);
    if (isOwn && !it.failure().errorText.includes('ABORTED')) fail(it, 'got no answer');
  });
  page.on('response', (response) => {
    const it = response.request();
    const counts = isData(it) || (it.isNavigationRequest() && it.frame() === page.mainFrame());
    if (counts && response.status() >= 400) fail(it, `failed with status ${response.status()}`);
  });
  const quiet = async () => {
    changedAt = Date.now();
    const deadline = changedAt + REPLAY.settleMs;
    while (Date.now() < deadline && (running.size > 0 || Date.now() - changedAt < REPLAY.quietMs))
      await new Promise((waited) => setTimeout(waited, 20));
  };
  return { troubles, quiet };
}

/** Stands for a request that may fail, whatever ids its path has. */
function request(method, path) {
  return `${method} ${path.replace(/[^/]*\d[^/]*/g, '*')}`;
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
  const { text, error } = (await read((it) => it.answer)) ?? {};
  await arrived;
  if (error !== undefined) return { error: expand(error) };
  if (typeof text === 'string') return { result: expand(parse(text === REPLAY.emptyAnswer ? '' : text)) };
  if (!navigates) return { result: text };
  // For a form that navigates, an agent gets the next page's JSON-LD.
  const blocks = await page.locator('script[type="application/ld+json"]').allTextContents();
  return (form?.isForm ?? hadForm) || blocks.length > 0 ? { result: blocks.map(parse).map(expand) } : null;
}

/** Runs in the page. */
async function startCall([name, input, { cancelAfter, stableKey, unlessThePageDid }]) {
  const { calls, names } = window.webmcpCalls ?? { calls: [], names: new Map() };
  const pause = (ms) => new Promise((waited) => setTimeout(waited, ms));
  const own = unlessThePageDid && calls.find((it) => it.name === name && !it.isTaken);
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
  const source = (part) => (part instanceof RegExp ? `(?:${part.source})` : String(part).replace(/[^\w\s]/g, '\\$&'));
  return new RegExp(`^${parts.map(source).join('')}$`, 's');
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

export { after, ignored, inAnyOrder, like, openApp };

// Calling tools.

import { isObject } from './matching.js';
import { REPLAY } from './test.js';

/**
 * Calls a tool as an agent does, once the page has registered it. Gives `{ result }` or `{ error }`,
 * or null where a navigation overtook the answer.
 */
export async function call(page, name, params, { navigates, leaveRunning, complete, ...options } = {}) {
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
export function noteCalls() {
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

function parse(text) {
  try {
    return typeof text === 'string' ? parse(JSON.parse(text)) : text;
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

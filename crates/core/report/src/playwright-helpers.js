const TIMESTAMP = /[\w ,.:/+-]*\d\d:\d\d[\w.:+-]*/;
const UUID = /[\da-fA-F-]{36}/;
const ANYTHING = /.+/;

/**
 * Calls a tool as an agent does, once the page has registered it. Gives `{ result }` or `{ error }`,
 * or null where the tool's navigation overtook its answer.
 */
async function call(page, name, params, { navigates = false, cancelAfter } = {}) {
  const arrived = navigates && page.waitForEvent('domcontentloaded', { timeout: 10_000 }).catch(() => {});
  const run = async ([name, input, cancelAfter]) => {
    const find = async () => (await document.modelContext?.getTools())?.find((tool) => tool.name === name);
    let tool = await find();
    for (const deadline = Date.now() + 10_000; !tool; tool = await find()) {
      if (Date.now() > deadline) throw new Error(`The page registered no tool named ${name}.`);
      await new Promise((waited) => setTimeout(waited, 20));
    }
    const options = cancelAfter === undefined ? {} : { signal: AbortSignal.timeout(cancelAfter) };
    window.lastToolError = undefined;
    return document.modelContext.executeTool(tool, JSON.parse(input), options).then(
      (text) => ({ text }),
      (error) => ({ error: window.lastToolError ?? error.message }),
    );
  };
  const { text, error } = await page.evaluate(run, [name, JSON.stringify(params), cancelAfter]).catch((failure) => {
    if (/context was destroyed/.test(failure.message)) return {};
    throw failure;
  });
  await arrived;
  if (navigates && typeof text !== 'string' && error === undefined) return null;
  return error === undefined ? { result: expand(parse(text)) } : { error: expand(error) };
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
  if (typeof inner !== 'object' || inner === null) return inner;
  return Object.fromEntries(Object.entries(inner).map(([key, member]) => [key, expand(member)]));
}

/** Matches a text made of these literal parts and patterns. */
function like(...parts) {
  const source = (part) => (part instanceof RegExp ? part.source : String(part).replace(/[^\w\s]/g, '\\$&'));
  return expect.stringMatching(new RegExp(`^${parts.map(source).join('')}$`));
}

/** The id that follows the `count`th `marker` in a text. */
function after(text, marker, count, end) {
  const rest = count === 0 ? text : text.split(marker).slice(count).join(marker);
  return rest.split(end)[0].replace(/[.:!?]+$/, '');
}

function secret(variable) {
  if (process.env[variable] === undefined) throw new Error(`Set ${variable}: the recording does not hold it.`);
  return process.env[variable];
}

/** The browser gives a caller only "UnknownError", so the real message is noted as a tool throws. */
function noteToolErrors() {
  const prototype = globalThis.ModelContext?.prototype;
  if (!prototype) return;
  const { registerTool } = prototype;
  prototype.registerTool = function (tool, options) {
    const execute = async (...args) => {
      try {
        return await tool.execute(...args);
      } catch (error) {
        window.lastToolError = String(error?.message ?? error);
        throw error;
      }
    };
    return registerTool.call(this, Object.create(tool, { execute: { value: execute } }), options);
  };
}

export { ANYTHING, after, call, like, noteToolErrors, secret, TIMESTAMP, UUID };

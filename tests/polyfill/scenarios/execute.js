import { circular, never, thrower } from './kit.js';

/** Calls a tool for each of the handlers. */
const running = (handlers) => (kit) =>
  kit.each(handlers, async (execute, index) => kit.context.executeTool(await kit.tool(execute, `tool${index}`)));
const returning = (values) => running(values.map((value) => () => value));

export default {
  'primitive results': returning([
    undefined,
    null,
    '',
    ' ',
    'text',
    '"quoted"',
    'é😀\0',
    0,
    -0,
    1e21,
    Number.NaN,
    false,
    5n,
  ]),

  'object results': returning([
    {},
    [1, undefined],
    { content: [{ type: 'text', text: 'x' }], isError: true },
    new Date(0),
    new Map([[1, 2]]),
    new Error('returned'),
    new String(''),
    () => {},
    { toJSON: () => undefined },
    { toJSON: () => '' },
    { text: '\ud83d' },
    Promise.resolve({ later: true }),
    // biome-ignore lint/suspicious/noThenProperty: a thenable is the case
    { then: (resolve) => resolve('thenable') },
  ]),

  'a cut emoji gives null': returning(['cut \ud83d']),
  'unserialisable results': returning([circular(), { big: 1n }, { toJSON: thrower(new RangeError('mine')) }]),

  failures: running([
    thrower(new RangeError('mine')),
    thrower('text'),
    thrower(undefined),
    () => Promise.reject(new DOMException('mine', 'AbortError')),
    class {},
  ]),

  'a result is serialised once': async (kit) => kit.call(await kit.tool(() => [kit.spy('member', { a: 1 })])),

  'what execute is given, and when': async (kit) => {
    const input = { n: 1, gone: undefined, when: new Date(0), list: [Number.NaN] };
    const tool = await kit.tool(function (...args) {
      const [params, options] = args;
      kit.note(this, args.length, params, params === input, Reflect.ownKeys(options), String(options.signal));
      kit.note(options.signal === kit.signal, options.signal.aborted);
    });
    const called = kit.call(tool, input, { signal: kit.signal });
    input.n = 2;
    for (let tick = 0; tick < 100; tick++) await undefined;
    kit.note('still the same task');
    return called;
  },

  'input is never validated': async (kit) => {
    const inputSchema = { properties: { n: { type: 'integer', default: 1 } }, required: ['n'] };
    await kit.register({ inputSchema, execute: (input) => input });
    return [await kit.call(await kit.find(), { n: 'x', other: 1 }), await kit.call(await kit.find())];
  },

  'kinds of input': async (kit) => {
    const tool = await kit.tool((input) => [input]);
    const made = [undefined, null, 3, 'text', [1]].map((value) => ({ toJSON: () => value }));
    const odd = [circular(), { big: 1n }, { toJSON: thrower('mine') }, JSON.parse('{"__proto__":1}'), { a: '\ud83d' }];
    const inputs = [undefined, null, '{}', 3, true, [], [1], () => {}, new Date(0), ...made, ...odd];
    return kit.each(inputs, (input) => kit.context.executeTool(tool, input));
  },

  'undefined input before options': async (kit) => kit.call(await kit.tool(() => 1), undefined, {}),

  'arguments are read once': async (kit) => {
    const tool = await kit.tool(() => 1);
    return kit.call(kit.spy('tool', tool), kit.spy('input', { a: 1 }), kit.spy('options', {}));
  },

  descriptors: async (kit) => {
    const tool = await kit.tool(() => 'ran');
    const changes = [
      ...['name', 'description', 'origin', 'window', 'title'].map((key) => ({ [key]: undefined })),
      ...['', 'nonsense', 'null', 'data:,x', 'https://a.example', `${origin}/path`].map((origin) => ({ origin })),
      ...[null, {}, document].map((window) => ({ window })),
      { name: 'unknown' },
      { name: 'not valid' },
      { description: '' },
      { inputSchema: 'text' },
      { annotations: 3 },
    ];
    const descriptors = [undefined, null, 'tool', ...changes.map((change) => ({ ...tool, ...change }))];
    return [await kit.call(), await kit.each(descriptors, (descriptor) => kit.context.executeTool(descriptor))];
  },

  'the order of the checks': async (kit) => {
    const tool = await kit.tool(() => 'ran');
    const aborted = { signal: AbortSignal.abort('aborted') };
    const calls = [
      [tool, {}, 3],
      [tool, {}, null],
      [tool, null, { signal: null }],
      [tool, {}, aborted],
      [tool, null, aborted],
      [{ ...tool, origin: '' }, null, aborted],
      [{ ...tool, name: 'unknown' }, {}, aborted],
      [{ ...tool, name: 'unknown' }, null],
    ];
    kit.watch();
    return kit.each(calls, (args) => kit.context.executeTool(...args));
  },

  'a stale descriptor reaches the tool that has its name now': async (kit) => {
    const lifetime = kit.controller();
    await kit.register({}, { signal: lifetime.signal });
    const stale = await kit.find();
    lifetime.abort();
    kit.note(await kit.call(stale));
    await kit.register({ description: 'New.', execute: () => 'new' });
    return kit.call(stale);
  },

  'a tool that leaves before it starts': async (kit) => {
    const lifetime = kit.controller();
    await kit.register({ execute: () => kit.note('ran') }, { signal: lifetime.signal });
    const called = kit.call(await kit.find());
    lifetime.abort();
    return called;
  },

  'a running call outlives its registration': async (kit) => {
    const lifetime = kit.controller();
    const execute = async (_, { signal }) => {
      lifetime.abort();
      await kit.settle();
      return signal.aborted;
    };
    await kit.register({ execute }, { signal: lifetime.signal });
    return kit.call(await kit.find());
  },

  'calls overlap, and a tool may call another': async (kit) => {
    const gate = Promise.withResolvers();
    const inner = await kit.tool(({ n }) => (n === 1 ? gate.promise : n), 'inner');
    const outer = await kit.tool((input) => kit.context.executeTool(inner, input), 'outer');
    const slow = kit.track('slow', kit.context.executeTool(outer, { n: 1 }));
    await kit.track('quick', kit.context.executeTool(outer, { n: 2 }));
    gate.resolve('opened');
    await slow;
  },

  'the caller aborts a running call': async (kit) => {
    const caller = kit.controller();
    const tool = await kit.tool((_, { signal }) => {
      signal.onabort = () => kit.note('tool aborted', signal.reason.name);
      return never();
    });
    kit.watch();
    kit.track('call', kit.context.executeTool(tool, {}, { signal: caller.signal }));
    await kit.settle();
    caller.abort('why');
    kit.note('aborted');
  },

  'the caller aborts before the tool has started': async (kit) => {
    const caller = kit.controller();
    const tool = await kit.tool((_, { signal }) => {
      kit.note('ran', signal.aborted);
      signal.onabort = () => kit.note('tool aborted');
      return never();
    });
    kit.watch();
    kit.track('call', kit.context.executeTool(tool, {}, { signal: caller.signal }));
    caller.abort('why');
  },

  'the caller aborts after the answer': async (kit) => {
    const caller = kit.controller();
    const tool = await kit.tool((_, { signal }) => signal.addEventListener('abort', () => kit.note('tool aborted')));
    kit.watch();
    kit.note(await kit.call(tool, {}, { signal: caller.signal }));
    caller.abort();
  },
};

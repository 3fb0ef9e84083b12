import { circular, thrower } from './kit.js';

const ORIGINS = [
  'https://a.example',
  'https://a.example/path?query',
  'wss://a.example',
  'http://localhost:1',
  'http://a.localhost',
  'http://127.0.0.2',
  'http://[::1]',
  'http://a.example',
  'ws://a.example',
  'http://localhost.example',
  'blob:https://a.example/1',
  'file:///tmp',
  'data:,x',
  'about:blank',
  'a.example',
  '*',
  '/',
  '',
];

/** Registers a tool with each of `values` as its `member`, and gives what is listed. */
const withEach = (member, values) => (kit) =>
  kit.each(values, async (value, index) => {
    await kit.register({ name: `tool${index}`, [member]: value });
    return (await kit.find(`tool${index}`))[member];
  });

export default {
  'resolves to undefined': async (kit) => [await kit.register(), await kit.names()],

  'the definition must be an object': async (kit) => [
    await kit.outcome(() => kit.context.registerTool()),
    await kit.each([undefined, null, 3, 'tool', {}, [], () => {}], (value) => kit.context.registerTool(value)),
  ],

  names: async (kit) => {
    const texts = [
      'a',
      'A',
      'a.b-c_9',
      'x'.repeat(128),
      'x'.repeat(129),
      '',
      ' ',
      'a b',
      'é',
      'a/b',
      'a\n',
      '__proto__',
    ];
    const others = [
      undefined,
      null,
      12,
      true,
      Symbol(),
      { toString: () => 'made' },
      { toString: thrower('no') },
      ['one'],
    ];
    return [await kit.each([...texts, ...others], (name) => kit.register({ name })), await kit.names()];
  },

  descriptions: withEach('description', [undefined, '', ' ', null, 0, {}, Symbol(), 'é😀\n', 'x'.repeat(20_000)]),
  titles: withEach('title', [undefined, '', null, 5, 'A title', '\ud83d', Symbol()]),
  handlers: withEach('execute', [undefined, null, 'code', {}, class {}, async () => {}]),

  annotations: withEach('annotations', [
    undefined,
    null,
    {},
    [],
    'text',
    { readOnlyHint: 1, debugging: 'no', consequentialHint: 0, untrustedContentHint: {}, destructiveHint: true },
  ]),

  'schemas are serialised, never checked': withEach('inputSchema', [
    undefined,
    null,
    '{}',
    3,
    {},
    [1],
    () => {},
    { type: 'nonsense', z: 1, a: undefined, 2: Number.NaN, when: new Date(0) },
    { toJSON: () => ({ made: true }) },
    { toJSON: () => undefined },
    { toJSON: thrower(new RangeError('mine')) },
    { toJSON: thrower(new DOMException('mine', 'InvalidStateError')) },
    { big: 1n },
    circular(),
  ]),

  'members are read once, alphabetically': async (kit) => {
    const members = { title: 'T', annotations: kit.spy('annotations', {}), inputSchema: kit.spy('schema', { a: 1 }) };
    const options = { signal: kit.signal, exposedTo: [] };
    await kit.context.registerTool(kit.spy('tool', kit.definition(members)), kit.spy('options', options));
  },

  'members are copied, and may be inherited': async (kit) => {
    const definition = kit.definition({ inputSchema: { a: 1 }, annotations: {} });
    const registered = kit.context.registerTool(Object.create(definition), { signal: kit.signal });
    definition.inputSchema.a = 2;
    definition.annotations.readOnlyHint = true;
    Object.assign(definition, { name: 'other', description: 'Changed.', execute: () => 'changed' });
    await registered;
    return [await kit.find(), await kit.call(await kit.find())];
  },

  'option types': (kit) => {
    const { signal } = kit;
    const lists = [null, 'https://a.example', {}, [Symbol()], new Set(['https://a.example'])];
    const options = [3, 'x', { signal: null }, { signal: {} }, ...lists.map((exposedTo) => ({ exposedTo, signal }))];
    return kit.each(options, (given, index) => kit.context.registerTool(kit.definition({ name: `t${index}` }), given));
  },

  'exposedTo takes trustworthy origins': (kit) =>
    kit.each(ORIGINS, (origin, index) => kit.register({ name: `t${index}` }, { exposedTo: [origin] })),

  'the order of the checks': async (kit) => {
    await kit.register({ name: 'taken' });
    const faults = [
      [{ execute: 3 }],
      [{ name: 'taken' }],
      [{ name: 'not valid' }],
      [{ description: '' }],
      [{ inputSchema: { toJSON: thrower('schema') } }],
      [{}, { signal: AbortSignal.abort('aborted') }],
      [{}, { exposedTo: ['*'] }],
    ];
    const pairs = faults.flatMap((first, index) => faults.slice(index).map((second) => [first, second]));
    return kit.each(pairs, ([a, b]) => kit.register({ ...a[0], ...b[0] }, { ...a[1], ...b[1] }));
  },

  'a duplicate leaves the first tool, even when its signal aborts': async (kit) => {
    const second = kit.controller();
    kit.track('first', kit.register({ execute: () => 'first' }));
    await kit.track('second', kit.register({ execute: () => 'second' }, { signal: second.signal }));
    second.abort();
    return kit.call(await kit.find());
  },

  'an abort before the promise resolves rejects it': async (kit) => {
    const lifetime = kit.controller();
    kit.watch();
    const registered = kit.track('registered', kit.register({}, { signal: lifetime.signal }));
    lifetime.abort('why');
    await registered;
    return kit.names();
  },

  'an abort frees the name at once, also inside its own listener': async (kit) => {
    const [first, second] = [kit.controller(), kit.controller()];
    first.signal.onabort = () => kit.track('second', kit.register({ title: '2' }, { signal: second.signal }));
    await kit.register({}, { signal: first.signal });
    first.abort();
    await kit.settle();
    second.abort();
    await kit.register({ title: '3' });
    return kit.context.getTools();
  },

  'a faked or stopped abort event changes nothing': async (kit) => {
    const lifetime = kit.controller();
    lifetime.signal.addEventListener('abort', (event) => event.stopImmediatePropagation());
    await kit.register({}, { signal: lifetime.signal });
    lifetime.signal.dispatchEvent(new Event('abort'));
    kit.note(await kit.names());
    lifetime.abort();
    return kit.names();
  },
};

import { isLaterMember } from './kit.js';

const CLASSES = ['ModelContext', 'ToolActivatedEvent', 'ToolCancelEvent'];
const METHODS = ['registerTool', 'getTools', 'executeTool'];

function shape(holder, key) {
  const { value, get, set, ...flags } = Object.getOwnPropertyDescriptor(holder, key);
  const brief = (member) => (typeof member === 'function' ? [member.name, member.length] : member);
  return { ...flags, value: brief(value), get: brief(get), set: brief(set) };
}

export default {
  'the attribute of documents': ({ context }) => ({
    shape: shape(Document.prototype, 'modelContext'),
    own: Object.hasOwn(document, 'modelContext'),
    same: context === document.modelContext,
    classes: [context instanceof ModelContext, context instanceof EventTarget, String(context)],
    ownKeys: Reflect.ownKeys(context).map(String),
    absent: ['unregisterTool', 'provideContext', 'clearContext', 'callTool', 'tools'].filter((key) => key in context),
  }),

  'the interfaces and their prototypes': () =>
    CLASSES.map((name) => {
      const { prototype } = window[name];
      const keys = Reflect.ownKeys(prototype).filter((key) => !isLaterMember(key));
      const members = keys.map((key) => [String(key), shape(prototype, key)]);
      return {
        global: shape(window, name),
        parents: [Object.getPrototypeOf(window[name]).name, Object.getPrototypeOf(prototype).constructor.name],
        members: Object.fromEntries(members),
        order: Object.keys(prototype).filter((key) => !isLaterMember(key)),
      };
    }),

  'the members of SubmitEvent': async (kit) => [
    ['agentInvoked', 'respondWith'].map((key) => shape(SubmitEvent.prototype, key)),
    new SubmitEvent('submit').agentInvoked,
    await kit.outcome(() => new SubmitEvent('submit').respondWith('x')),
    await kit.outcome(() => new SubmitEvent('submit').respondWith()),
    await kit.outcome(() => SubmitEvent.prototype.agentInvoked),
    await kit.outcome(() => SubmitEvent.prototype.respondWith.call(new Event('submit'), 'x')),
  ],

  'nothing but the events can be constructed': async (kit) => {
    const classes = [ModelContext, ...METHODS.map((name) => kit.context[name])];
    const outcomes = [...(await kit.each(classes, (Class) => new Class())), await kit.outcome(() => ModelContext())];
    return outcomes.map(({ threw }) => threw.name);
  },

  'constructed events': async (kit) => {
    const inits = [undefined, null, { toolName: 7, bubbles: true }, { toolName: null }, { toolName: Symbol() }, 3];
    const outcomes = [];
    for (const Class of [ToolActivatedEvent, ToolCancelEvent]) {
      const make = (init) => {
        const event = new Class('type', init);
        return [event.toolName, event.type, event.bubbles, String(event)];
      };
      outcomes.push(...(await kit.each(inits, make)), await kit.outcome(() => new Class()));
    }
    return outcomes.map(({ value, threw }) => value ?? threw.name);
  },

  'methods reject for a wrong receiver, and accessors throw': async (kit) => [
    await kit.each(METHODS, (name) => kit.context[name].call({}, kit.definition())),
    await kit.each(METHODS, (name) => kit.context[name].call(undefined)),
    await kit.outcome(() => ModelContext.prototype.ontoolchange),
    await kit.outcome(() => Document.prototype.modelContext),
  ],

  'handler attributes take only objects': ({ context }) =>
    ['ontoolchange', 'ontoolactivated', 'ontoolcancel'].flatMap((name) => [
      context[name],
      ...[() => {}, 'code', {}, 3, undefined].map((value) => {
        context[name] = value;
        return context[name];
      }),
    ]),

  'a handler keeps its place among the listeners until it is cleared': (kit) => {
    const { context } = kit;
    const fire = () => kit.note(context.dispatchEvent(new Event('toolchange', { cancelable: true })));
    context.ontoolchange = () => kit.note('replaced');
    kit.on(context, 'toolchange', () => kit.note('listener'));
    context.ontoolchange = function (event) {
      kit.note('handler', this === context, event.type);
      return false;
    };
    fire();
    context.ontoolchange = null;
    context.ontoolchange = () => kit.note('last');
    fire();
    context.ontoolchange = null;
  },
};

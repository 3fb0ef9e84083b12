// What a scenario works with. It shares its page with the others, so the kit takes back all that it adds.

const EVENTS = ['toolchange', 'toolactivated', 'toolcancel'];
/** More trips through the registry than any one operation sets off. */
const SETTLING_TRIPS = 3;
/** Chromium adds this to the errors of `JSON.stringify`, which a script cannot tell from those of a `toJSON`. */
const SERIALISER_PREFIX = /^Failed to execute '\w+' on 'ModelContext': (?=Converting circular|Do not know how)/;

/** What the polyfill has from generations after the oracle's. `generations.once.js` tests these. */
export const isLaterMember = (key) => key === 'waitForToolsUntil' || key === 'source';

export const never = () => new Promise(() => {});

export const thrower = (error) => () => {
  throw error;
};

export const task = () =>
  new Promise((next) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => next(port1.close());
    port2.postMessage(0);
  });

export const circular = () => {
  const value = {};
  value.self = value;
  return value;
};

export class Kit {
  context = document.modelContext;
  log = [];
  #lifetime = new AbortController();
  #stage = document.body.appendChild(document.createElement('div'));
  #frames = [];

  get signal() {
    return this.#lifetime.signal;
  }

  note(...facts) {
    this.log.push(facts.length === 1 ? facts[0] : facts);
  }

  /** A controller that also aborts when the scenario ends. */
  controller() {
    const controller = new AbortController();
    this.signal.addEventListener('abort', () => controller.abort());
    return controller;
  }

  definition(members) {
    return { name: 'tool', description: 'A tool.', execute: () => 'done', ...members };
  }

  register(members, options, context = this.context) {
    // Chromium crashes when a signal unregisters a tool of a frame that has gone.
    const signal = context === this.context ? this.signal : undefined;
    return context.registerTool(this.definition(members), { signal, ...options });
  }

  /** Registers a tool, and gives its descriptor. */
  async tool(execute, name = 'tool') {
    await this.register({ name, execute });
    return this.find(name);
  }

  async find(name = 'tool') {
    return (await this.context.getTools()).find((tool) => tool.name === name);
  }

  async names(context = this.context) {
    return (await context.getTools()).map((tool) => tool.name);
  }

  call(...args) {
    return this.outcome(() => this.context.executeTool(...args));
  }

  /** Whether `action` threw, rejected or resolved, and with what. */
  async outcome(action) {
    let answer;
    try {
      answer = action();
    } catch (threw) {
      return { threw };
    }
    if (!answer?.then) return { value: answer };
    // Firefox would never finish an `await` of a removed frame's promise.
    return new Promise((settled) =>
      answer.then(
        (value) => settled({ value }),
        (rejected) => settled({ rejected }),
      ),
    );
  }

  /** Logs how `promise` settles, when it does. */
  track(label, promise) {
    return promise.then(
      (value) => this.note(label, { value }),
      (rejected) => this.note(label, { rejected }),
    );
  }

  /** The outcome of `action` for each value, one after another. */
  async each(values, action) {
    const outcomes = [];
    for (const [index, value] of values.entries()) outcomes.push(await this.outcome(() => action(value, index)));
    return outcomes;
  }

  /** Logs each read of a member of `target`. */
  spy(label, target) {
    const get = (target, key) => {
      if (typeof key === 'string') this.note(`read ${label}.${key}`);
      return target[key];
    };
    return new Proxy(target, { get });
  }

  on(target, type, listener, options) {
    target.addEventListener(type, listener, { signal: this.signal, ...options });
  }

  /** Logs the events of a context. */
  watch(context = this.context, prefix = '') {
    for (const type of EVENTS)
      this.on(context, type, (event) => this.note(`${prefix}${type} ${event.toolName ?? ''}`.trim()));
  }

  /** Waits until the registry has nothing more to say, however slow the machine is. */
  async settle() {
    for (let trip = 0; trip < SETTLING_TRIPS; trip++) {
      await task();
      await this.context.getTools();
    }
  }

  /** Adds markup to the page, and gives its first element. */
  add(markup) {
    const holder = this.#stage.appendChild(document.createElement('div'));
    holder.setHTMLUnsafe(markup);
    return holder.firstElementChild;
  }

  /** Adds a form called `tool`, and waits until it is one. */
  async form(controls, attributes = 'toolautosubmit') {
    const form = this.add(`<form toolname="tool" tooldescription="A form." ${attributes}>${controls}</form>`);
    await this.settle();
    return { form, tool: await this.find() };
  }

  /** Answers the agent's submissions with what `respond` gives. */
  respond(form, respond = () => 'sent') {
    const listener = (event) => {
      event.preventDefault();
      if (event.agentInvoked) event.respondWith(respond(event));
    };
    EventTarget.prototype.addEventListener.call(form, 'submit', listener, { signal: this.signal });
  }

  /** Adds a frame with this same page in it. */
  async frame(parent = this.#stage) {
    // A browser refuses to nest a frame in others of the same URL.
    const src = `${location.pathname}?frame=${this.#frames.length}`;
    const element = parent.appendChild(Object.assign(document.createElement('iframe'), { src }));
    await new Promise((loaded) => element.addEventListener('load', loaded));
    const [window, context] = [element.contentWindow, element.contentDocument.modelContext];
    this.#frames.push(window);
    // Straight after `load`, Chromium's context now and then hangs or misses events.
    await this.settle();
    await context.getTools();
    return { element, window, context };
  }

  async tidy() {
    this.#lifetime.abort();
    this.#stage.remove();
    await this.settle();
  }

  /** JSON text that keeps what JSON would lose. */
  serialise(observation) {
    return JSON.stringify(observation, (_, value) => {
      if (value === undefined) return '(undefined)';
      if (typeof value === 'function') return '(function)';
      if (value === window) return '(window)';
      if (this.#frames.includes(value)) return `(frame ${this.#frames.indexOf(value)})`;
      if (!/Error|DOMException/.test(Object.prototype.toString.call(value))) return value;
      return `${value.name}: ${value.message.replace(SERIALISER_PREFIX, '')}`;
    });
  }
}

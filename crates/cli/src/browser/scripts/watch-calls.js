// @ts-check
// Tells calls.rs what DevTools does not. DevTools rounds an answer's numbers, reports `[]` whenever a frame loads
// during a call, and knows no stableKey. The messages are `Notice`s.
(() => {
  /** @type {any} */
  const global = globalThis;
  const binding = global.machviveCalls;
  delete global.machviveCalls;
  const context = global.ModelContext?.prototype;
  if (!binding || !context) return;

  const { stringify } = JSON;
  /** @param {object} notice */
  const send = (notice) => binding(stringify(notice));
  const documentId = crypto.getRandomValues(new Uint32Array(2)).join('-');
  let runs = 0;

  /** @param {string} tool */
  function start(tool) {
    const run = `${documentId}-${++runs}`;
    send({ kind: 'started', run, tool });
    return run;
  }

  /**
   * @param {string} run
   * @param {Promise<unknown>} answer
   */
  function report(run, answer) {
    /** @param {unknown} value */
    const returned = (value) => {
      const text = Object(value) === value ? stringify(value) : String(value);
      // The browser refuses what has no JSON, and DevTools says so.
      if (text !== undefined) send({ kind: 'returned', run, text, isString: typeof value === 'string' });
    };
    /** @param {unknown} error */
    const threw = (error) => send({ kind: 'threw', run, thrown: readThrown(error) });
    answer.then((value) => {
      try {
        returned(value);
      } catch (error) {
        threw(error);
      }
    }, threw);
  }

  /**
   * @param {any} error
   * @returns {object}
   */
  function readThrown(error, depth = 0) {
    if (typeof error?.message !== 'string') {
      return { message: Object(error) === error ? (stringify(error) ?? String(error)) : String(error) };
    }
    /** @param {unknown} value */
    const ifText = (value) => (typeof value === 'string' ? value : undefined);
    // This script has no address, and its frame is the last.
    const stack = ifText(error.stack)?.replace(/\n +at .*watchedExecute[\s\S]*$/, '');
    const cause = error.cause !== undefined && depth < 4 ? readThrown(error.cause, depth + 1) : undefined;
    return { name: ifText(error.name), message: error.message, stack, cause };
  }

  /**
   * Stands in for a tool, and passes on every member but `execute` as it is.
   * @param {any} tool
   */
  function watched(tool) {
    let name = '';
    /** @param {Function} execute */
    const watch = (execute) =>
      /** @this {unknown} @param {unknown[]} args */
      function watchedExecute(...args) {
        const run = start(name);
        let answer;
        try {
          answer = Promise.resolve(Reflect.apply(execute, this, args));
        } catch (error) {
          answer = Promise.reject(error);
        }
        report(run, answer);
        return answer;
      };
    /** @type {unknown} */
    let stableKey;
    return new Proxy(
      {},
      {
        // The browser reads the members in alphabetical order.
        get(_, key) {
          const member = tool[key];
          if (key === 'execute' && typeof member === 'function') {
            stableKey = member[Symbol.for('machvive.stableKey')];
            return watch(member);
          }
          if (key === 'name' && member !== undefined) {
            name = String(member);
            if (typeof stableKey === 'string') send({ kind: 'keyed', tool: name, key: stableKey });
          }
          return member;
        },
      },
    );
  }

  context.registerTool = new Proxy(context.registerTool, {
    apply: (register, self, args) =>
      Reflect.apply(register, self, Object(args[0]) === args[0] ? [watched(args[0]), ...args.slice(1)] : args),
  });

  const submit = global.SubmitEvent.prototype;
  submit.respondWith = new Proxy(submit.respondWith, {
    apply(respondWith, event, [response]) {
      const answer = Promise.resolve(response);
      Reflect.apply(respondWith, event, [answer]);
      report(start(event.target.getAttribute('toolname')), answer);
    },
  });
})();

import { circular, never, thrower } from './kit.js';

const CONTROLS = '<input name=q><button name=off disabled></button><button name=go></button>';

/** A form whose default submission only closes a dialog, so the page stays. */
async function formInDialog(kit, attributes = '') {
  const dialog = kit.add(`<dialog open><form toolname=tool tooldescription method=dialog ${attributes}>${CONTROLS}`);
  await kit.settle();
  return { form: dialog.firstChild, tool: await kit.find() };
}

/** Calls a form that submits itself, with `handler` for its submit event. */
const submitting = (handler) => async (kit) => {
  const { form, tool } = await formInDialog(kit, 'toolautosubmit');
  kit.on(form, 'submit', (event) => handler(event, form, kit));
  return kit.call(tool, { q: 'x' });
};

/** As `submitting`, after `preventDefault()`. */
const prevented = (handler) => submitting((event, ...rest) => event.preventDefault() ?? handler(event, ...rest));

/** Calls a form that waits for its user, then does `next`. */
const waiting = (next) => async (kit) => {
  const { form, tool } = await formInDialog(kit);
  const caller = kit.controller();
  kit.on(form, 'submit', (event) => kit.note('submit', event.agentInvoked));
  kit.respond(form, () => form.q.value);
  for (const type of ['toolactivated', 'toolcancel']) kit.on(kit.context, type, () => kit.note(type));
  kit.track('call', kit.context.executeTool(tool, { q: 'x' }, { signal: caller.signal }));
  await kit.settle();
  kit.note('focus', document.activeElement.name);
  await next(form, { kit, caller, tool });
  await kit.settle();
  kit.note('afterwards');
  if (form.isConnected) form.requestSubmit();
};

const attempt = async (kit, action) => kit.note(await kit.outcome(action));

export default {
  'the order of a call': async (kit) => {
    const { form, tool } = await kit.form(CONTROLS);
    kit.watch();
    for (const type of ['input', 'change', 'click', 'focusin', 'submit', 'formdata'])
      kit.on(form, type, (event) => kit.note(type, event.agentInvoked, event.submitter?.name));
    kit.respond(form);
    const called = kit.track('call', kit.context.executeTool(tool, { q: 'x' }));
    kit.note('sent', form.q.value);
    await called;
  },

  responses: async (kit) => {
    const { form, tool } = await kit.form('');
    const values = [
      '',
      'text',
      undefined,
      null,
      3,
      { a: [1] },
      () => {},
      Promise.resolve('later'),
      circular(),
      '\ud83d',
    ];
    let response;
    kit.respond(form, () => response);
    return kit.each(values, (value) => {
      response = value;
      return kit.context.executeTool(tool);
    });
  },

  'a slow response': prevented((event, _, kit) => event.respondWith(kit.settle().then(() => 'slow'))),
  'the last response wins': prevented((event) => event.respondWith('first') ?? event.respondWith('last')),
  'a rejected response': prevented((event, _, kit) => {
    kit.on(window, 'error', (event) => kit.note('reported', event.error));
    event.respondWith(Promise.reject(new RangeError('mine')));
  }),
  'prevented without a response': prevented(() => {}),
  'a handler that throws': prevented(thrower('mine')),
  'the default submission': submitting(() => {}),
  'submit() in the handler': prevented((_, form) => form.submit()),
  'a response before preventDefault': submitting((event, _, kit) => attempt(kit, () => event.respondWith(1))),
  'a response after dispatch': prevented((event, _, kit) => {
    event.respondWith(kit.settle().then(() => attempt(kit, () => event.respondWith(1))));
  }),
  'a reset in the handler': prevented((event, form) => event.respondWith('sent') ?? form.reset()),
  'a removal in the handler': prevented((event, form) => event.respondWith('sent') ?? form.remove()),
  'a reset while the response is pending': prevented((event, form, kit) => {
    event.respondWith(never());
    kit.settle().then(() => form.reset());
  }),
  'a removal while the response is pending': prevented((event, form, kit) => {
    event.respondWith(kit.settle().then(() => form.remove() ?? kit.settle()));
  }),

  'a submission into a frame': async (kit) => {
    const frame = kit.add('<iframe name=sink></iframe>');
    const loaded = new Promise((next) => kit.on(frame, 'load', next));
    const { tool } = await kit.form(CONTROLS, 'toolautosubmit target=sink');
    const outcome = await kit.call(tool, { q: 'x' });
    await loaded;
    return [outcome, frame.contentWindow.location.search];
  },

  'an ordinary submit': async (kit) => {
    const { form } = await kit.form(CONTROLS);
    kit.on(form, 'submit', (event) => {
      event.preventDefault();
      kit.note(event.agentInvoked);
      attempt(kit, () => event.respondWith(1));
    });
    form.go.click();
  },

  validation: async (kit) => {
    const { form, tool } = await kit.form('<input name=a required><input name=n type=number max=5>');
    kit.respond(form);
    kit.watch();
    kit.on(form, 'invalid', ({ target }) => kit.note('invalid', target.name), { capture: true });
    for (const input of [{ n: 9 }, { a: 'x' }, { n: 5 }]) kit.note(await kit.call(tool, input));
  },

  'a form that waits needs a submit button': async (kit) => {
    const { form, tool } = await kit.form('<input name=q><button type=button></button><button disabled></button>', '');
    return [await kit.call(tool, { q: 'x' }), form.q.value];
  },

  'waiting, then a click': waiting((form) => Object.assign(form.q, { value: 'edited' }) && form.go.click()),
  'waiting, then requestSubmit()': waiting((form) => form.requestSubmit()),
  'waiting, then submit()': waiting((form) => form.submit()),
  'waiting, then a faked submit': waiting((form) => form.dispatchEvent(new SubmitEvent('submit'))),
  'waiting, then a reset': waiting((form) => form.reset()),
  'waiting, then a prevented reset': waiting((form) => Object.assign(form, { onreset: () => false }).reset()),
  'waiting, then a removal': waiting((form) => form.remove()),
  'waiting, then a redefinition': waiting((form) => form.setAttribute('tooldescription', 'Other.')),
  'waiting, then a new control': waiting((form) => form.insertAdjacentHTML('beforeend', '<input name=more>')),
  'waiting, then an abort': waiting((_, { caller }) => caller.abort('why')),
  'waiting, then a second call': waiting((_, { kit, tool }) => {
    kit.track('second', kit.context.executeTool(tool, { q: 'y' }));
  }),
  'waiting, then a click that fails validation': waiting((form) => {
    form.q.setCustomValidity('No');
    form.go.click();
    form.q.setCustomValidity('');
  }),
  'waiting, then checkValidity()': waiting((form) => {
    form.q.setCustomValidity('No');
    form.checkValidity();
    form.q.setCustomValidity('');
  }),
};

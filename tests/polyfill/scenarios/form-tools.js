const FORM = '<form toolname="tool" tooldescription="A form."><input name="q"><button></button></form>';

const CONTROLS = `<label for="q">Query</label><input id="q" name="q"><input name="n" type="number">
  <select name="s"><option>a</option></select><fieldset><input name="in"></fieldset><p></p><button></button>`;

/** Each changes a form that has `CONTROLS`. */
const CHANGES = {
  'the name': (form) => form.setAttribute('toolname', 'other'),
  'the name, to a bad one': (form) => form.setAttribute('toolname', 'not valid'),
  'the name, to the same': (form) => form.setAttribute('toolname', 'tool'),
  'the name away': (form) => form.removeAttribute('toolname'),
  'the description': (form) => form.setAttribute('tooldescription', 'Other.'),
  'the description away': (form) => form.removeAttribute('tooldescription'),
  'the title': (form) => form.setAttribute('tooltitle', 'Title'),
  toolautosubmit: (form) => form.toggleAttribute('toolautosubmit'),
  'a class': (form) => form.setAttribute('class', 'wide'),
  'a value': (form) => Object.assign(form.q, { value: 'typed' }),
  'a control added': (form) => form.insertAdjacentHTML('beforeend', '<p><input name="more"></p>'),
  'a nameless control added': (form) => form.insertAdjacentHTML('beforeend', '<input>'),
  'a control removed': (form) => form.q.remove(),
  'a control moved': (form) => form.append(form.q),
  'a control renamed': (form) => Object.assign(form.q, { name: 'renamed' }),
  'a type': (form) => Object.assign(form.q, { type: 'date' }),
  required: (form) => Object.assign(form.q, { required: true }),
  disabled: (form) => Object.assign(form.q, { disabled: true }),
  readonly: (form) => Object.assign(form.q, { readOnly: true }),
  pattern: (form) => Object.assign(form.q, { pattern: 'a+' }),
  min: (form) => Object.assign(form.n, { min: 2 }),
  max: (form) => Object.assign(form.n, { max: 2 }),
  step: (form) => Object.assign(form.n, { step: 2 }),
  multiple: (form) => Object.assign(form.s, { multiple: true }),
  toolparamdescription: (form) => form.q.setAttribute('toolparamdescription', 'Described.'),
  'aria-description': (form) => form.n.setAttribute('aria-description', 'Described.'),
  'a fieldset disabled': (form) => Object.assign(form.querySelector('fieldset'), { disabled: true }),
  'an option added': (form) => form.s.add(new Option('b')),
  'an option removed': (form) => form.s.remove(0),
  "an option's value": (form) => Object.assign(form.s[0], { value: 'b' }),
  "an option's text": (form) => Object.assign(form.s[0], { text: 'b' }),
  "a label's text": (form) => Object.assign(form.firstChild, { textContent: 'Other' }),
  'a control outside': (form) => form.insertAdjacentHTML('afterend', '<input name="outside" form="form">'),
  'all the options': (form) => Object.assign(form.s, { innerHTML: '<option>b' }),
  'other content': (form) => form.querySelector('p').append('text'),
  'the form removed': (form) => form.remove(),
  'the form moved': (form) => form.parentNode.append(form),
  'its parent removed': (form) => form.parentNode.remove(),
  'a change taken back': (form) => form.q.toggleAttribute('required') && form.q.toggleAttribute('required'),
};

const changing = (change) => async (kit) => {
  const { form } = await kit.form(CONTROLS, 'id="form"');
  kit.watch();
  change(form);
  await kit.settle();
  return kit.context.getTools();
};

export default {
  'a form is a tool a task later': async (kit) => {
    kit.watch();
    kit.add(FORM);
    const atOnce = kit.names();
    await kit.settle();
    return [await atOnce, await kit.context.getTools()];
  },

  'which forms are tools': async (kit) => {
    kit.add(`<form toolname="titled" tooldescription="D" tooltitle="T"></form>
      <form toolname="empty" tooldescription></form><form toolname="undescribed"></form>
      <form toolname="not valid" tooldescription="D"></form><form toolname tooldescription="D"></form>
      <form tooldescription="D"></form><div toolname="div" tooldescription="D"></div>
      <form toolname="hidden" tooldescription="D" hidden inert></form><template>${FORM}</template>`);
    document.createElement('div').innerHTML = FORM;
    await kit.settle();
    return kit.context.getTools();
  },

  'a form that comes and goes in one task is never a tool': (kit) => {
    kit.watch();
    kit.add(FORM).remove();
  },

  'a form gets its attributes later': async (kit) => {
    const form = kit.add('<form><input name="q"></form>');
    for (const attribute of ['toolname', 'tooldescription']) {
      form.setAttribute(attribute, 'late');
      await kit.settle();
      kit.note(await kit.names());
    }
  },

  'a removed form leaves at once': async (kit) => {
    const { form, tool } = await kit.form('');
    form.remove();
    return Promise.all([kit.names(), kit.call(tool), kit.outcome(() => kit.register())]);
  },

  'a script has the name first, and the form is not promoted': async (kit) => {
    const lifetime = kit.controller();
    kit.add(FORM);
    await kit.register({}, { signal: lifetime.signal });
    await kit.settle();
    kit.note(await kit.find());
    lifetime.abort();
    await kit.settle();
    return kit.names();
  },

  'a form has the name first, and the next is not promoted': async (kit) => {
    const first = kit.add(FORM + FORM.replace('A form.', 'Second.'));
    await kit.settle();
    kit.note(await kit.find(), await kit.outcome(() => kit.register()));
    first.remove();
    await kit.settle();
    return kit.names();
  },

  'a call may choose an option that the schema lacks': async (kit) => {
    const { form, tool } = await kit.form(CONTROLS);
    kit.respond(form, () => form.s.value);
    form.s.add(new Option('b'));
    await kit.settle();
    return kit.call(tool, { s: 'b' });
  },

  'a stale schema catches up at the next change that counts': async (kit) => {
    const attributes = [
      'value=1',
      'autocomplete=off',
      'id=other',
      'class=x',
      'checked=',
      'placeholder=x',
      'name=n',
      'form=form',
    ];
    const { form } = await kit.form(CONTROLS, 'id=form');
    for (const attribute of attributes) {
      form.s.add(new Option(attribute));
      form.n.setAttribute(...attribute.split('='));
      await kit.settle();
      kit.note(attribute, (await kit.find()).inputSchema.properties.s.enum.at(-1));
    }
  },

  'forms in shadow roots': async (kit) => {
    for (const mode of ['open', 'closed']) {
      const host = document.createElement('div');
      const root = host.attachShadow({ mode });
      root.innerHTML = FORM.replace('"tool"', `"${mode}" toolautosubmit`);
      kit.respond(root.firstChild, (event) => event.target.q.value);
      await kit.settle();
      kit.note(await kit.names());
      kit.add('<p></p>').append(host);
      await kit.settle();
      kit.note(await kit.call(await kit.find(mode), { q: mode }));
      host.remove();
      await kit.settle();
      kit.note(await kit.names());
    }
  },

  'a form arrives on a busy page': async (kit) => {
    const list = kit.add('<ul></ul>');
    for (let row = 0; row < 2000; row++) list.append(document.createElement('li'));
    await undefined;
    kit.add(FORM);
    await kit.settle();
    return kit.names();
  },

  ...Object.fromEntries(Object.entries(CHANGES).map(([name, change]) => [`changing ${name}`, changing(change)])),
};

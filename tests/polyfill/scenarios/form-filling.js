import { state, watchControls } from './controls.js';

const SCALARS = ['text', '', ' 1 ', '2', 'true', 'FALSE', 0, 1, 7, -1.5, 1234567.891, 2 ** 31, 1e-7, true, false, null];
const VALUES = [...SCALARS, [], ['a'], ['b', 'a'], ['a', 'a'], ['a', 'z'], [1], {}, 'a', 'two\nlines'];

/** Sends each value to a control called `field`. */
const filling =
  (controls, values = VALUES) =>
  async (kit) => {
    const { form, tool } = await kit.form(controls, 'toolautosubmit novalidate');
    kit.respond(form);
    watchControls(kit, form);
    for (const field of values) kit.note([field], await kit.call(tool, { field }), state(form));
  };

const input = (type, values, more = '') => filling(`<input name=field type=${type} ${more}>`, values);
const choices = (type) =>
  ['a', 'b', '1', 'true'].map((value) => `<input name=field type=${type} value=${value}>`).join('');
const OPTIONS = '<option>a<option disabled>b<option>1<option>true<option value="">none';

export default {
  text: input('text'),
  email: input('email', ['a@b.example', ' padded ', ' ', 'nonsense']),
  url: input('url', ['https://a.example', ' padded ', 'nonsense']),
  hidden: input('hidden', undefined, 'toolparamdescription=D'),
  number: input('number'),
  range: input('range', [5, '7', 500, -1, 2.6, 'text', '', true]),
  date: input('date', ['2026-02-28', '2026-02-30', '28/02/2026', '', 20260228]),
  time: input('time', ['10:30', '10:30:15.5', '25:00', '']),
  'datetime-local': input('datetime-local', ['2026-02-28T10:30', '2026-02-28 10:31', '2026-02-28', '']),
  month: input('month', ['2026-02', '2026-13', 'May', '']),
  week: input('week', ['2026-W09', '2026-W53', '2025-W53', '2026-W00', '']),
  color: input('color', ['#ABCDEF', '#abcdef', 'nonsense', '']),
  checkbox: input('checkbox'),
  textarea: filling('<textarea name=field></textarea>', ['text', 'a\r\nb', 'a\nb', '', 3, null]),
  radios: filling(choices('radio')),
  checkboxes: filling(choices('checkbox')),
  select: filling(`<select name=field>${OPTIONS}</select>`),
  'multiple select': filling(`<select name=field multiple>${OPTIONS}</select>`),

  'an empty value for a control that has had none': async (kit) => {
    const types = ['text', 'date', 'time', 'datetime-local', 'color'];
    const controls = types.flatMap((type) => ['', 'value', 'value=3'].map((value) => `type=${type} ${value}`));
    const { form, tool } = await kit.form(controls.map((more, index) => `<input name=${index} ${more}>`).join(''));
    kit.respond(form);
    watchControls(kit, form);
    const input = { ...controls.map(() => '') };
    for (const _ of ['first', 'again']) kit.note(await kit.call(tool, input));
  },

  'bad input changes nothing': async (kit) => {
    const { form, tool } = await kit.form(`<input name=a><input name=n type=number><input name=off disabled>
      <input name=fixed readonly><input name=secret type=hidden><input name=file type=file><button name=go></button>`);
    kit.respond(form);
    watchControls(kit, form);
    kit.watch();
    const inputs = ['n', 'unknown', 'off', 'fixed', 'secret', 'file', 'go'].map((key) => ({ a: 'set', [key]: 'x' }));
    for (const input of [...inputs, []]) kit.note(await kit.call(tool, input), state(form));
  },

  'controls fill in the order of the input': async (kit) => {
    const { form, tool } = await kit.form(
      '<input name=a><input name=b><input name=c value=same><input name=d value=kept>',
    );
    kit.respond(form);
    for (const type of ['beforeinput', 'input', 'change', 'focusin', 'click'])
      kit.on(form, type, (event) => {
        const { target, bubbles, cancelable, composed } = event;
        kit.note(type, target.name, String(event), { bubbles, cancelable, composed }, state(form));
      });
    return kit.call(tool, { c: 'same', b: '2', a: '1' });
  },

  "a control's own setters are bypassed": async (kit) => {
    const { form, tool } = await kit.form(
      '<input name=a><input name=b type=checkbox><select name=c><option>x<option>y</select>',
    );
    for (const control of form.elements)
      for (const key of ['value', 'checked']) {
        const { get } = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(control), key) ?? {};
        Object.defineProperty(control, key, { get, set: () => kit.note('own setter') });
      }
    kit.respond(form, () => [...new FormData(form)]);
    return kit.call(tool, { a: 'set', b: true, c: 'y' });
  },
};

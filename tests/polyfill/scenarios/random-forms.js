import { state, TYPES, watchControls } from './controls.js';
import { seeded } from './random.js';

const NAMES = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'];
// Firefox has no month or week inputs, so it validates their attributes as those of text.
const COMMON_TYPES = TYPES.filter((type) => type !== 'month' && type !== 'week');
const WORDS = ['x', 'y', '1', '', 'two words'];
const ATTRIBUTES = [
  ...['required', 'disabled', 'readonly', 'multiple', 'checked', 'pattern=[a-z]+', 'value=3', 'maxlength=2'],
  ...['min=2', 'min=0.5', 'max=50', 'step=0.5', 'step=5', 'step=any'],
  ...['toolparamdescription=Own', 'toolparamdescription', 'aria-description=Aria'],
];
const VALUES = [...WORDS, 3, 2.5, 60, true, false, null, ['x'], ['y', '1'], [], '2026-03-01', '10:30', '#00ff00'];

function randomControls({ chance, pick, some }) {
  const attributes = () => some(3, () => (chance(0.6) ? pick(ATTRIBUTES) : '')).join(' ');
  const labelled = (control) => (chance(0.4) ? `<label>${pick(WORDS)} ${control}</label>` : control);
  const option = () => `<option ${chance(0.5) ? `value="${pick(WORDS)}"` : ''}>${pick(WORDS)}</option>`;
  const input = (name, type = pick(COMMON_TYPES), more = '') =>
    labelled(`<input name=${name} type=${type} ${more} ${attributes()}>`);
  const group = (type) => (name) => some(3, () => input(name, type, `value="${pick(WORDS)}"`)).join('');
  const select = (name) => labelled(`<select name=${name} ${attributes()}>${some(4, option).join('')}</select>`);
  const textarea = (name) => labelled(`<textarea name=${name} ${attributes()}></textarea>`);
  const kinds = [input, input, input, input, group('radio'), group('checkbox'), select, textarea];
  return some(NAMES.length, (index) => {
    const control = pick(kinds)(chance(0.1) ? pick(NAMES) : NAMES[index]);
    return chance(0.2) ? `<fieldset ${attributes()}>${control}</fieldset>` : control;
  }).join('');
}

/** A random form: its schema, calls whose input mostly fits it, and its schema after each of some changes. */
export default seeded(async (kit, random) => {
  const { chance, pick, some } = random;
  const controls = randomControls(random);
  const { form, tool } = await kit.form(controls, `toolautosubmit ${chance(0.7) ? 'novalidate' : ''}`);
  kit.note(controls, JSON.stringify(tool.inputSchema));
  kit.respond(form);
  watchControls(kit, form);
  const properties = Object.entries(tool.inputSchema.properties);
  const fitting = ({ type, items, enum: choices }) => {
    if (items) return [pick(items.enum)];
    return pick(choices ?? { number: [3, 2.5, 60], boolean: [true, false] }[type] ?? VALUES);
  };
  const entry = ([name, schema] = ['a', {}]) => [name, chance(0.8) ? fitting(schema) : pick(VALUES)];
  for (let call = 0; call < 4; call++) {
    const input = Object.fromEntries(some(3, () => entry(pick(properties))));
    kit.note(input, await kit.call(tool, input), state(form));
  }

  const addControls = (element) => element.insertAdjacentHTML('afterend', randomControls(random));
  const toggleAttribute = (element) => {
    const [name, value = ''] = pick(ATTRIBUTES).split('=');
    if (element.toggleAttribute(name)) element.setAttribute(name, value);
    kit.note(name, element.outerHTML);
  };
  kit.watch();
  for (let change = 0; change < 3 && form.elements.length; change++) {
    pick([toggleAttribute, toggleAttribute, addControls, (element) => element.remove()])(pick(form.elements));
    await kit.settle();
    kit.note(JSON.stringify((await kit.find()).inputSchema));
  }
});

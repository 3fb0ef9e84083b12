// Presses a page's controls at random. The same seed makes the same choices.

const CONTROLS = `button, input, select, textarea, summary, a[href^="#"], [role=option], [role=tab], [role=switch],
  [role=button], [part~=call], [tabindex="0"]`;
const TEXTS = ['', 'a', 'Lisbon', '7', '-1', '1e999', '2027-02-31', '{"a":', '{"who":"x"}', '[1,2]', 'é😀\n<b>', ' '];
const KEYS =
  'Enter Escape Tab Shift+Tab Space Delete ArrowDown ArrowUp ArrowLeft ArrowRight Home End Control+z Control+a Control+Enter';

/** Gives `below(n)`, a whole number from 0 up to n. */
function seeded(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/**
 * Runs in the page. Scrolls to a control of the kind that has been pressed least, and says where it is.
 * Controls that differ only in numbers, such as the rows of a list, are one kind.
 */
function chooseControl({ selector, pressed, roll }) {
  const roots = [document, ...[...document.querySelectorAll('*')].map((host) => host.shadowRoot).filter(Boolean)];
  const isUsable = (control) => control.checkVisibility({ visibilityProperty: true }) && !control.disabled;
  const kindOf = (control) => {
    const name = control.ariaLabel ?? control.dataset.pointer ?? control.textContent;
    return `${control.localName} ${name
      .replace(/[\d.,]+/g, '')
      .trim()
      .slice(0, 24)}`;
  };
  const controls = roots.flatMap((root) => [...root.querySelectorAll(selector)]).filter(isUsable);
  const weighted = controls.map((control) => ({ control, weight: 1 / (1 + (pressed[kindOf(control)] ?? 0)) ** 3 }));
  let left = roll * weighted.reduce((sum, { weight }) => sum + weight, 0);
  const control = weighted.find(({ weight }) => {
    left -= weight;
    return left <= 0;
  })?.control;
  if (!control) return undefined;
  control.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  const { x, y, width, height } = control.getBoundingClientRect();
  if (control.localName === 'select' && control.length > 0) {
    control.selectedIndex = Math.floor(roll * 1000) % control.length;
    for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true }));
    return { kind: kindOf(control) };
  }
  const takesText = control.matches('textarea, input:not([type=checkbox], [type=radio], [type=file], [type=range])');
  return { kind: kindOf(control), at: [x + width / 2, y + height / 2], takesText };
}

/**
 * Takes `steps` random steps, one in eight of them one of `disturbances`. It throws at the first of `errors`, with the
 * steps that led there, and otherwise returns the kinds of control that it pressed.
 */
export async function monkey({ page, errors, seed, steps, disturbances }) {
  const below = seeded(seed);
  const pick = (choices) => choices[below(choices.length)];
  const [pressed, trail] = [{}, []];
  page.on('dialog', (dialog) => dialog.accept().catch(() => {}));
  page.on('filechooser', () => {});

  async function pressControl() {
    const choice = await page.evaluate(chooseControl, { selector: CONTROLS, pressed, roll: below(1e6) / 1e6 });
    if (!choice) return;
    pressed[choice.kind] = (pressed[choice.kind] ?? 0) + 1;
    const [text, clickCount] = [pick(TEXTS), below(12) === 0 ? 2 : 1];
    trail.push(
      `${choice.kind}${clickCount === 2 ? ' twice' : ''}${choice.takesText ? ` ${JSON.stringify(text)}` : ''}`,
    );
    if (choice.at) await page.mouse.click(...choice.at, { clickCount });
    if (!choice.takesText) return;
    await page.keyboard.press('Control+a');
    await (text ? page.keyboard.insertText(text) : page.keyboard.press('Delete'));
  }

  async function takeStep() {
    const roll = below(8);
    if (roll > 1) return pressControl();
    const name = pick(roll === 0 ? Object.keys(disturbances) : KEYS.split(' '));
    trail.push(name);
    await (roll === 0 ? disturbances[name](pick) : page.keyboard.press(name));
  }

  for (let step = 0; step < steps && errors.length === 0; step++) {
    await page.waitForLoadState();
    // A replay that the monkey has started may load a page at any moment.
    await takeStep().catch((error) => {
      if (!/navigation|ERR_ABORTED|not attached/i.test(error.message)) throw error;
    });
  }
  if (errors.length > 0)
    throw new Error(`Seed ${seed}, after:\n${trail.slice(-15).join('\n')}\n\n${errors.join('\n')}`);
  return Object.keys(pressed);
}

// The kinds of control, for the scenarios of schemas and of filling.

export const TYPES = [
  ...['text', 'search', 'url', 'tel', 'email', 'password', 'hidden', 'number', 'range', 'date', 'time', 'month'],
  ...['datetime-local', 'week', 'color', 'checkbox', 'radio', 'file', 'submit', 'reset', 'button', 'image', 'unknown'],
];

const controlsOf = (form) => [...form.querySelectorAll('input, select, textarea')];

/** What each control holds. */
export const state = (form) =>
  controlsOf(form).map((control) => {
    if (control.options) return [...control.options].map((option) => option.selected);
    return /checkbox|radio/.test(control.type) ? control.checked : control.value;
  });

/** Logs the `input` and `change` events of a form's controls. */
export function watchControls(kit, form) {
  for (const type of ['input', 'change'])
    kit.on(form, type, ({ target }) => kit.note(`${type} ${controlsOf(form).indexOf(target)}`));
}

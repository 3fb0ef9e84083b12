/** The modules of this folder whose default export is scenarios, by name. */
export const GROUPS = [
  'surface',
  'register',
  'list',
  'execute',
  'events',
  'frames',
  'form-tools',
  'form-schemas',
  'form-filling',
  'form-calls',
  'random-operations',
  'random-forms',
];

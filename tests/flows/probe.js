import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { root } from '../support/fixtures.js';

const contents = `
  import { pageProbe } from './probe/index.js';
  import { FULL_WATCH } from './generated/flow.js';
  window.probe = pageProbe();
  window.seen = [];
  if (window === top) window.watching = probe.observe((observation) => seen.push(observation), FULL_WATCH);
`;

/** Starts the probe alone, as `probe`, and collects what it reports in `seen`. */
export const PROBE = `<script>${
  buildSync({ stdin: { contents, resolveDir: join(root, 'js') }, bundle: true, write: false }).outputFiles[0].text
}</script>`;

/** The observations of one kind so far, as JSON has them. */
export const seen = (page, kind) =>
  page.evaluate((kind) => {
    probe.flush();
    return JSON.parse(JSON.stringify(seen.filter(({ saw }) => saw === kind)));
  }, kind);

export const gestures = async (page) => (await seen(page, 'action')).map(({ gesture }) => gesture);

/** Such as `edit Name a`. */
export const brief = ({ action, target, value, checked, labels, key, what }) =>
  [action, target?.name ?? target?.text, value ?? checked ?? labels ?? key ?? what]
    .filter((part) => part !== undefined)
    .join(' ');

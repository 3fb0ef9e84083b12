import styles from '#css/analytics.css';
import init, { Analytics } from '#wasm/analytics';
import bytes from '#wasm/analytics.bytes';
import type {} from '../contracts/analytics.js';
import { providePart } from '../runtime/provide.js';
import { start } from '../runtime/wasm.js';

providePart('analytics', async () => {
  await start(init, bytes);
  return { styles, mount: (container, services) => new Analytics(container, services) };
});

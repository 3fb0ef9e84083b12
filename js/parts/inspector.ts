import styles from '#css/inspector.css';
import init, { Inspector } from '#wasm/inspector';
import bytes from '#wasm/inspector.bytes';
import type {} from '../contracts/inspector.js';
import { providePart } from '../runtime/provide.js';
import { start } from '../runtime/wasm.js';

providePart('inspector', async () => {
  await start(init, bytes);
  return { styles, mount: (container, services) => new Inspector(container, services) };
});

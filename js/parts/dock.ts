import init, { PaneHandle } from '#wasm/dock';
import bytes from '#wasm/dock.bytes';
import styles from '#css/dock.css';
import type {} from '../contracts/dock.js';
import { providePart } from '../runtime/provide.js';
import { start } from '../runtime/wasm.js';

providePart('dock', async () => {
  await start(init, bytes);
  return { styles, attach: (host, title, icon, wasToggled) => new PaneHandle(host, title, icon, wasToggled) };
});

import analyticsStyles from '#css/analytics.css';
import inspectorStyles from '#css/inspector.css';
import init, { Analytics, Inspector } from '#wasm/panels';
import bytes from '#wasm/panels.bytes';
import type {} from '../contracts/panels.js';
import { providePart } from '../runtime/provide.js';
import { start } from '../runtime/wasm.js';

providePart('panels', async () => {
  await start(init, bytes);
  return {
    inspector: { styles: inspectorStyles, mount: (container, services) => new Inspector(container, services) },
    analytics: { styles: analyticsStyles, mount: (container, services) => new Analytics(container, services) },
  };
});

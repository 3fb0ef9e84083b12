/** Literal paths, which every bundler follows. They hold in `pkg/` too, where each part is a file of its own. */
export const importPart: Record<string, () => Promise<unknown>> = {
  analytics: () => import('./parts/analytics.js'),
  dock: () => import('./parts/dock.js'),
  inspector: () => import('./parts/inspector.js'),
  replayer: () => import('./parts/replayer.js'),
  validator: () => import('./parts/validator.js'),
};

/** Literal paths, which every bundler follows. They hold in `pkg/` too, where each part is a file of its own. */
export const importPart: Record<string, () => Promise<unknown>> = {
  dock: () => import('./parts/dock.js'),
  panels: () => import('./parts/panels.js'),
  replayer: () => import('./parts/replayer.js'),
  validator: () => import('./parts/validator.js'),
};

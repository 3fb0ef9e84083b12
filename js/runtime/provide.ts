import { once } from './shared.js';

/** What each lazy part gives. A part's contract adds its own member. */
// biome-ignore lint/suspicious/noEmptyInterface: filled by declaration merging
export interface Parts {}

export type LoadPart = <Name extends keyof Parts>(name: Name) => Promise<Parts[Name]>;

type Starter = (loadPart: LoadPart) => Promise<unknown>;

export const provided = (): Map<string, Starter> => once('provided parts', () => new Map());

/** A part exports nothing and calls this instead, so one file serves both `import()` and a script tag. */
export function providePart<Name extends keyof Parts>(
  name: Name,
  begin: (loadPart: LoadPart) => Promise<Parts[Name]>,
): void {
  provided().set(name, begin);
}

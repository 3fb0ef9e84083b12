const SHARED = Symbol.for('machvive.webmcp');

/** False on a server and in a worker, where importing us does nothing. */
export const inPage = typeof document !== 'undefined';

type Scope = { [SHARED]?: Map<string, unknown> };

/** The page's value for `key`, if some entry has made it. */
export const existing = <T>(key: string): T | undefined => (globalThis as Scope)[SHARED]?.get(key) as T | undefined;

/** The page's one value for `key`, whichever entry or copy of this package asks first. */
export function once<T>(key: string, make: () => T): T {
  const scope = globalThis as Scope;
  scope[SHARED] ??= new Map();
  const values = scope[SHARED];
  if (!values.has(key)) values.set(key, make());
  return values.get(key) as T;
}

// What wasm-bindgen's glue gets for `FinalizationRegistry`: the bundler puts this in the place of the global.
//
// The browser's own calls back whenever it has collected garbage, also in a page that waits in the back/forward cache,
// and Chromium evicts a cached page in which a script runs. This one looks for garbage only while the page is running.

const FEWEST_REGISTRATIONS_BETWEEN_SWEEPS = 64;

class SweptRegistry<Held> {
  readonly #cleanUp: (held: Held) => void;
  /** By token. Most are unregistered before the next sweep, and so never need a `WeakRef`, which is slow. */
  readonly #recent = new Map<object, [target: object, held: Held]>();
  readonly #held = new Map<WeakRef<object>, Held>();
  readonly #byToken = new WeakMap<object, WeakRef<object>>();
  #untilSweep = FEWEST_REGISTRATIONS_BETWEEN_SWEEPS;

  constructor(cleanUp: (held: Held) => void) {
    this.#cleanUp = cleanUp;
  }

  register(target: object, held: Held, token: object): void {
    this.#recent.set(token, [target, held]);
    // Not at once: our caller is wasm, in the middle of something else.
    if (--this.#untilSweep === 0) queueMicrotask(() => this.#sweep());
  }

  unregister(token: object): void {
    if (this.#recent.delete(token)) return;
    const reference = this.#byToken.get(token);
    if (reference) this.#held.delete(reference);
  }

  #sweep(): void {
    for (const [token, [target, held]] of this.#recent) {
      const reference = new WeakRef(target);
      this.#held.set(reference, held);
      this.#byToken.set(token, reference);
    }
    this.#recent.clear();
    for (const [reference, held] of this.#held) {
      if (reference.deref()) continue;
      this.#held.delete(reference);
      this.#cleanUp(held);
    }
    // As many registrations as there is work in a sweep, so each costs the same however many there are.
    this.#untilSweep = Math.max(FEWEST_REGISTRATIONS_BETWEEN_SWEEPS, this.#held.size);
  }
}

export { SweptRegistry as FinalizationRegistry };

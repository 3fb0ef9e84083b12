/** Choices that are the same for a seed in every browser (mulberry32). */
function randomFrom(seed) {
  let state = seed;
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (limit) => Math.floor(next() * limit);
  return {
    chance: (share) => next() < share,
    pick: (list) => list[below(list.length)],
    /** A list of one to `most` results of `make`. */
    some: (most, make) => Array.from({ length: 1 + below(most) }, (_, index) => make(index)),
  };
}

/** A group that has `scenario(kit, random)` once for each seed. */
export const seeded = (scenario) => (seeds) =>
  Object.fromEntries(
    Array.from({ length: seeds }, (_, seed) => [`seed ${seed}`, (kit) => scenario(kit, randomFrom(seed))]),
  );

const rows = [];

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];

const figure = (number, unit) => `${number.toLocaleString('en', { maximumSignificantDigits: 3 })}${unit}`;

/** The least by which ratios differ between runs. A ratio this near its target neither meets nor misses it. */
const NOISE = 0.1;

function judge(ratio, target) {
  if (Math.abs(ratio / target - 1) <= NOISE) return 'level';
  return ratio > target ? 'met' : '**missed**';
}

function add(...cells) {
  rows.push(cells);
  console.error(`  ${cells.join(' | ')}`);
}

/**
 * Measures us and a peer in turn, `rounds` times after one round of warm-up, and adds their medians to the table.
 * `ours` and `theirs` each resolve to one measurement in `unit`, where less is better.
 * `target` is the least acceptable ratio of theirs to ours: 2 for "twice as fast", 1 / 3 for "within 3×".
 */
export async function compare({ work, peer, ours, theirs, target, unit = 'ms', rounds = 5, warmUp = true }) {
  const sides = [ours, theirs].map((measure) => ({ measure, samples: [] }));
  for (let round = warmUp ? -1 : 0; round < rounds; round++) {
    for (const { measure, samples } of round % 2 ? sides.toReversed() : sides) {
      const sample = await measure();
      if (round >= 0) samples.push(sample);
    }
  }
  const [our, their] = sides.map(({ samples }) => median(samples));
  reportRatio({ work, peer, ours: our, theirs: their, target, unit });
}

/** Adds a row for medians that the benchmark took itself, where one run gives several figures. */
export function reportRatio({ work, peer, ours, theirs, target, unit = 'ms' }) {
  const ratio = theirs / ours;
  const verdict = target === undefined ? '' : `${figure(target, '×')}, ${judge(ratio, target)}`;
  add(work, figure(ours, ` ${unit}`), `${peer}: ${figure(theirs, ` ${unit}`)}`, figure(ratio, '×'), verdict);
}

/** Adds a row for a figure that has an upper limit and no peer, such as a size. */
export function reportLimit({ work, value, limit, unit }) {
  const verdict =
    limit === undefined ? '' : `at most ${figure(limit, ` ${unit}`)}, ${value <= limit ? 'met' : '**missed**'}`;
  add(work, figure(value, ` ${unit}`), '', '', verdict);
}

export function printTable() {
  const header = ['Work', 'Ours', 'Peer', 'Peer ÷ ours', 'Target'];
  for (const cells of [header, header.map(() => '---'), ...rows]) console.log(`| ${cells.join(' | ')} |`);
}

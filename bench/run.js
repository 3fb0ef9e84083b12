// Runs bench/NAME.bench.js for each NAME given, or all of them, and prints one Markdown table.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { printTable } from './support/results.js';

const SUFFIX = '.bench.js';
const known = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known;

const unknown = chosen.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". The benchmarks are ${known.join(', ')}.`);
  process.exit(2);
}

for (const name of chosen) {
  console.error(`\n${name}`);
  const { default: run } = await import(`./${name}${SUFFIX}`);
  await run();
}
console.log(`\n${cpus().length} × ${cpus()[0].model}, Node.js ${process.versions.node}\n`);
printTable();

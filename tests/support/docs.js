import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './paths.js';

/** The text of each fenced block of that language in a Markdown file, such as `docs/sdk.md`. */
export function snippets(file, language) {
  const blocks = readFileSync(join(root, file), 'utf8').matchAll(/^```(\w+)\n(.*?)^```$/gms);
  return [...blocks].filter(([, tag]) => tag === language).map(([, , text]) => text);
}

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@playwright/test';
import { root } from '../support/paths.js';

const DOCS = readdirSync(join(root, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const PAGES = ['README.md', 'CONTRIBUTING.md', 'CHANGELOG.md', 'llms.txt', ...DOCS];

const read = (file) => readFileSync(join(root, file), 'utf8');
const prose = (file) => read(file).replace(/^```.*?^```$/gms, '');
const links = (file) => [...prose(file).matchAll(/\]\((?!https:)([^)\s]+)\)/g)].map(([, link]) => link);

/** The anchors that GitHub gives a page's headings. */
function anchors(file) {
  const headings = [...prose(file).matchAll(/^#+ (.*)$/gm)].map(([, heading]) => heading.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\w -]/g, '').replaceAll(' ', '-'));
}

function isBroken(page, link) {
  const [path, anchor] = link.split('#');
  const file = path ? join(dirname(page), path) : page;
  return !existsSync(join(root, file)) || (anchor !== undefined && !anchors(file).includes(anchor));
}

test('every link in the manual leads to a file and a heading', () => {
  const broken = (page) => links(page).flatMap((link) => (isBroken(page, link) ? [`${page}: ${link}`] : []));
  expect(PAGES.flatMap(broken)).toEqual([]);
});

test('the README and llms.txt list every page', () => {
  for (const index of ['README.md', 'llms.txt']) expect(links(index)).toEqual(expect.arrayContaining(DOCS));
});

// Runs `machvive generate` on the public documents in ../shared/openapi, and scores its risk classes against the labels
// there. It sends no request. Usage: node bench/public-documents.js [path/to/machvive]

import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { cli, root } from '../tests/support/paths.js';

const FOLDER = resolve(root, '../shared/openapi');
const SECRET_RULES = ['secret-in-response', 'secret-param'];
const command = resolve(process.argv[2] ?? cli);

function generate(document) {
  const cwd = mkdtempSync(join(tmpdir(), 'machvive-public-'));
  const args = ['generate', '--json', '--spec', join(FOLDER, 'documents', document)];
  const { status, stdout } = spawnSync(command, args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 28 });
  rmSync(cwd, { recursive: true });
  return { status, tools: [], findings: [], ...JSON.parse(stdout) };
}

const share = (items, holds) => `${items.filter(holds).length} of ${items.length}`;
const reports = new Map(readdirSync(join(FOLDER, 'documents')).map((document) => [document, generate(document)]));
const tools = [...reports.values()].flatMap(({ tools, findings }) => {
  const leaking = new Set(findings.filter(({ rule }) => SECRET_RULES.includes(rule)).map(({ tool }) => tool));
  return tools.map((tool) => ({ ...tool, hasSecret: leaking.has(tool.name) }));
});
console.table({
  'Documents that generate': share([...reports.values()], ({ status, written }) => status === 0 && written),
  'Tools that are on': share(tools, (tool) => tool.enabled),
  'Tools that the audit switched off': share(tools, (tool) => tool.blocked),
  'Tools that take or give a secret and are on': share(
    tools.filter((tool) => tool.hasSecret),
    (tool) => tool.enabled,
  ),
});

for (const [part, labels] of Object.entries(JSON.parse(readFileSync(join(FOLDER, 'risks.json'), 'utf8')))) {
  const find = ({ document, route }) => reports.get(document).tools.find((tool) => tool.route === route)?.risk;
  const cases = labels.map((label) => ({ ...label, found: find(label) })).filter(({ found }) => found);
  const gets = cases.filter(({ stratum }) => stratum.startsWith('get'));
  const having = (items, key, risk) => items.filter((item) => item[key] === risk);
  const isRight = ({ risk, found }) => risk === found;
  console.log(part);
  console.table({
    'Right class': share(cases, isRight),
    'Reads that are classed read': share(having(gets, 'risk', 'read'), isRight),
    'GETs with an effect that are not classed read': share(
      gets.filter(({ risk }) => risk !== 'read'),
      ({ found }) => found !== 'read',
    ),
    'Destructive ones that are found': share(having(cases, 'risk', 'destructive'), isRight),
    'Classed destructive, and rightly': share(having(cases, 'found', 'destructive'), isRight),
  });
  for (const { risk, found, document, route } of cases.filter((item) => !isRight(item)))
    console.log(`  ${risk}, classed ${found}: ${route} (${document})`);
}

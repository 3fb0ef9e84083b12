// The shared views of a result, seen through the inspector.
import { expect, SCRIPT, STRICT_CSP, test } from '../support/fixtures.js';
import { inspector } from './support.js';

/** Runs a tool that returns `answer`, under a strict policy, and gives the result's place. */
async function show({ page, open, site }, answer) {
  const tool = `{ name: 'answer', description: 'Answers.', execute: () => (${JSON.stringify(answer)}) }`;
  site.add('/tool.js', `document.modelContext.registerTool(${tool})`);
  await open(`${SCRIPT}<script src="/tool.js"></script>${inspector()}`, { 'content-security-policy': STRICT_CSP });
  await page.locator('[part~=run]').click();
  return page.locator('[part~=result]');
}

const block = (type, mimeType, bytes) => ({ type, mimeType, data: Buffer.from(bytes).toString('base64') });
const svg = (content) =>
  block('image', 'image/svg+xml', `<svg xmlns="http://www.w3.org/2000/svg" width="80" height="40">${content}</svg>`);

function silentWave(seconds) {
  const file = Buffer.alloc(44 + 8000 * seconds, 128);
  file.write('RIFF....WAVEfmt ');
  file.writeUInt32LE(file.length - 8, 4);
  file.write('1000000001000100401f0000401f000001000800', 16, 'hex');
  file.write('data', 36);
  file.writeUInt32LE(file.length - 44, 40);
  return file;
}

test('numbers in a result show as they were written', async ({ page, open, site }) => {
  const text = '{"id":1234567890123456789,"wide":123456789012345678901234567890,"price":1.10,"far":1e999}';
  const result = await show({ page, open, site }, { content: [{ type: 'text', text }] });
  const numbers = ['1234567890123456789', '123456789012345678901234567890', '1.10', '1e999'];
  await expect(result.locator('.json-number')).toHaveText(numbers);
});

test('an SVG block is drawn with its styles, and runs and requests nothing', async ({ page, open, site, errors }) => {
  const drawing = svg(`<style>rect { fill: rgb(1, 2, 3) } button { display: none }</style>
    <style>circle { fill: url(/from-style.svg#a) }</style>
    <rect id="box" width="9" height="9" style="opacity: 0.5" onclick="window.ran = true"/><circle r="3"/>
    <use href="#box" x="20"/><use href="/from-use.svg#a"/><image href="/from-image.png"/>
    <text y="30">R&amp;D</text><script>window.ran = true</script>`);
  const result = await show({ page, open, site }, { content: [drawing] });
  await expect(result).toContainText(/SVG image.*without its scripts.*R&D/s);
  const box = result.locator('#box');
  await expect(box).toHaveCSS('fill', 'rgb(1, 2, 3)');
  await expect(box).toHaveCSS('opacity', '0.5');
  await box.click();
  await expect(page.locator('[part~=run]')).toBeVisible();
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  expect(site.requests.filter((path) => path.startsWith('/from-'))).toEqual([]);
  expect(errors).toEqual([]);
});

test('an SVG block that is malformed or too large shows as text', async ({ page, open, site }) => {
  const doubling = Array.from({ length: 30 }, (_, n) => `<g id="g${n}">${`<use href="#g${n + 1}"/>`.repeat(2)}</g>`);
  const content = ['<g>', `${'<g>'.repeat(5000)}${'</g>'.repeat(5000)}`, doubling.join('')].map(svg);
  const result = await show({ page, open, site }, { content });
  await expect(result.getByText('malformed, or too large')).toHaveCount(3);
});

test('an audio block plays', async ({ page, open, site, errors }) => {
  const content = [block('audio', 'audio/wav', silentWave(30)), block('audio', 'audio/wav', 'noise')];
  const result = await show({ page, open, site }, { content });
  await expect(result).toContainText(/Audio, 30 s.*cannot be played/s);
  await result.getByRole('button', { name: 'Play', exact: true }).click();
  await result.getByRole('button', { name: 'Stop', exact: true }).click();
  await expect(result.getByRole('button', { name: 'Play', exact: true })).toBeVisible();
  expect(errors).toEqual([]);
});

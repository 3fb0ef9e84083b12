/** A row of the open inspector's list. */
export const tool = (page, name) => page.locator(`[part~=tool][data-tool=${name}]`);

/** Runs a tool from its form, with `fields` by their pointers, and gives the result's element. */
export async function run(page, name, fields = {}) {
  await tool(page, name).click();
  for (const [pointer, text] of Object.entries(fields)) await page.locator(`[data-pointer="${pointer}"]`).fill(text);
  await page.locator('[part~=run]').click();
  return page.locator('machvive-webmcp-inspect [part~=result]');
}

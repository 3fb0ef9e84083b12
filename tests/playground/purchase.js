/** Calls a tool from outside the page, as an agent does, and gives the JSON in its answer. */
async function agentOf(page) {
  const session = await page.context().newCDPSession(page);
  const { frame } = (await session.send('Page.getFrameTree')).frameTree;
  await session.send('WebMCP.enable');
  return async (toolName, input) => {
    await page.waitForFunction((name) => navigator.modelContext.tools.some((tool) => tool.name === name), toolName);
    const answered = new Promise((resolve) => session.once('WebMCP.toolResponded', resolve));
    await session.send('WebMCP.invokeTool', { frameId: frame.id, toolName, input });
    return JSON.parse((await answered).output.content[0].text);
  };
}

/** Buys two kinds of plant in the playground, as an agent and a person would together. */
export async function purchase(page) {
  const call = await agentOf(page);
  const pause = () => page.waitForTimeout(800);
  await page.getByRole('region', { name: 'Plants' }).waitFor();
  await page.evaluate(() => machvive.callLog.startFlow('A purchase'));
  await call('search_plants', { light: 'shade' });
  await pause();
  await page.getByRole('button', { name: 'Add Snake plant to the cart' }).click();
  await pause();
  await call('add_to_cart', { plant: 'fern', quantity: 2 });
  await pause();
  const { orderId } = await call('checkout', {});
  await page.locator('.cart .message').waitFor();
  await pause();
  await call('confirm_order', { orderId });
  await pause();
}

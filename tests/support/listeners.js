/** The types of the event listeners on the page's long-lived targets, from the DevTools protocol. */
export async function pageListeners(page) {
  const devtools = await page.context().newCDPSession(page);
  const found = [];
  for (const expression of ['window', 'document', 'document.modelContext', 'document.body']) {
    const { result } = await devtools.send('Runtime.evaluate', { expression });
    const { listeners } = await devtools.send('DOMDebugger.getEventListeners', { objectId: result.objectId });
    found.push(...listeners.map(({ type }) => `${expression} ${type}`));
  }
  await devtools.detach();
  return found.sort();
}

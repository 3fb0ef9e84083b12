// @ts-check

/**
 * Docks the two panels, unless the page has its own.
 * @param {(text: string) => void} [report] Gets this origin and its log after each change.
 */
// biome-ignore lint/correctness/noUnusedVariables: open.rs appends the call
function addPanels(report) {
  addEventListener('DOMContentLoaded', () => {
    for (const name of ['machvive-webmcp-inspect', 'machvive-webmcp-analytics']) {
      if (document.querySelector(name)) continue;
      // Beside the body, which an app may empty.
      document.documentElement.appendChild(document.createElement(name)).toggleAttribute('floating');
    }
  });
  if (!report) return;

  const { callLog } = Reflect.get(window, 'machvive');
  let isExporting = false;
  let hasChanged = false;
  callLog.subscribe(async () => {
    hasChanged = true;
    if (isExporting) return;
    isExporting = true;
    try {
      while (hasChanged) {
        hasChanged = false;
        report(`${origin} ${await callLog.exportAsync({ personal: 'keep', space: 0 })}`);
      }
    } finally {
      isExporting = false;
    }
  });
}

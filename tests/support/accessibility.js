import axe from 'axe-core';

/** What axe-core finds inside `selector`, a line for each. */
export async function accessibilityFaults(page, selector) {
  await page.evaluate(axe.source);
  return page.evaluate(async (selector) => {
    const animations = [...document.querySelectorAll(selector)].flatMap(
      (host) => host.shadowRoot?.getAnimations() ?? [],
    );
    const finite = animations.filter((animation) => animation.effect.getTiming().iterations !== Infinity);
    await Promise.allSettled(finite.map((animation) => animation.finished));
    const { violations } = await window.axe.run(selector);
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  }, selector);
}

import { brief } from './probe.js';

/** The log as a file would hold it, but with personal data kept. */
export const recordingOf = (page) =>
  page.evaluate(async () => JSON.parse(await machvive.callLog.exportAsync({ personal: 'keep' })));

/** A flow's actions and calls, in order. */
export function stepsOf({ flows, entries }, flow = flows[0]) {
  const steps = [...flow.actions.filter(({ call }) => !call), ...entries.filter((entry) => entry.flow === flow.id)];
  return steps.sort((one, other) => one.startedAt.localeCompare(other.startedAt));
}

/** Such as `click Pay` or `checkout`. */
export const outlineOf = (recording, flow) => stepsOf(recording, flow).map((step) => step.tool ?? brief(step));

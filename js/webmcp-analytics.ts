import type { AnalyticsHandle, AnalyticsServices } from './contracts/analytics.js';
import { CallLog as Log } from './recorder/call-log.js';
import { isReplayWaiting, mayHaveReplay, replayServices, resumeReplay } from './recorder/replay.js';
import { isLocalStorageCrowded } from './recorder/web-storage.js';
import { defineElement } from './runtime/element.js';
import { type PanelDefinition, PanelElement } from './runtime/panel-element.js';
import { loadPart } from './runtime/parts.js';
import { inPage, once } from './runtime/shared.js';
import type { MachviveWebmcpInspect } from './webmcp-inspect.js';
import './webmcp-polyfill.js';

export type * from './contracts/call-log.js';
export type { ReplayOptions, ReplayReport, StepReport } from './contracts/replayer.js';
export { CALL_EVENT } from './recorder/events.js';
export { DB_NAME, STORE_NAME } from './generated/model.js';

function startLog() {
  const log = new Log();
  // A closing tab can then leave its calls only in a database that is open already, and this read opens it.
  if (inPage && isLocalStorageCrowded())
    log.newest().then(
      (view) => view.free(),
      () => {},
    );
  const followsReplay = isReplayWaiting() && log.capture();
  if (followsReplay) resumeReplay(log);
  return { log, followsReplay };
}

const page = inPage ? once('call log', startLog) : startLog();

/** The page's log. Capture starts when this module is imported. */
export const callLog: Log = page.log;

export const CallLog = callLog.constructor as typeof Log;
export type CallLog = Log;

/** Has a log of your own capture the page's calls too. Says whether capture runs. */
export function installAnalytics(log: CallLog = callLog): boolean {
  return log.capture();
}

const inspector = () => document.querySelector<MachviveWebmcpInspect>('machvive-webmcp-inspect:defined');

/**
 * `<machvive-webmcp-analytics>`: shows the call log, replays it and writes bug reports.
 *
 * Attribute `datalayer`: push each call to `window.dataLayer`.
 */
class AnalyticsElement extends PanelElement<AnalyticsServices, AnalyticsHandle> {
  static override observedAttributes = [...PanelElement.observedAttributes, 'datalayer'];

  #stopPushing?: () => void;

  get log(): CallLog {
    return callLog;
  }

  /** Opens the panel on a logged call. Rejects if the log has no call with this id. */
  async showCall(id: string): Promise<void> {
    this.show();
    const panel = await this.drawnPanel();
    await panel?.showCall(String(id));
  }

  override connectedCallback(): void {
    if (page.followsReplay && this.hasAttribute('floating')) {
      page.followsReplay = false;
      this.show();
    }
    super.connectedCallback();
    this.#followDataLayerAttribute();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#followDataLayerAttribute();
  }

  override attributeChangedCallback(): void {
    super.attributeChangedCallback();
    this.#followDataLayerAttribute();
  }

  #followDataLayerAttribute(): void {
    this.#stopPushing?.();
    this.#stopPushing = this.isConnected && this.hasAttribute('datalayer') ? callLog.autoPushToDataLayer() : undefined;
  }

  /** @internal */
  protected definition(): PanelDefinition<AnalyticsServices, AnalyticsHandle> {
    return {
      title: 'WebMCP Analytics',
      icon: 'M3 12h4l3-8 4 16 3-8h4',
      load: () => loadPart('analytics'),
      services: () => ({
        log: callLog,
        replayServices: replayServices(callLog),
        loadPart,
        mayHaveReplay,
        masking: () => callLog.masking,
        hasInspector: () => inspector() !== null,
        inspect: async (tool, params) => inspector()?.select(tool, { params }),
      }),
    };
  }
}

export const MachviveWebmcpAnalytics = defineElement('machvive-webmcp-analytics', AnalyticsElement);
export type MachviveWebmcpAnalytics = AnalyticsElement;

declare global {
  interface HTMLElementTagNameMap {
    'machvive-webmcp-analytics': AnalyticsElement;
  }
}

// What `<machvive-webmcp-analytics>` hands to its panel.

import type { LoadPart } from '../runtime/provide.js';
import type { CallLogApi } from './call-log.js';
import type { PanelHandle, PanelPart } from './panel.js';
import type { ReplayServices } from './replayer.js';

export interface AnalyticsServices {
  log: CallLogApi;
  replayServices: ReplayServices;
  loadPart: LoadPart;
  /** Whether it is worth loading the replayer to ask for its current replay. */
  mayHaveReplay(): boolean;
  masking(): CallLogApi['masking'];
  hasInspector(): boolean;
  /** Shows a tool in the page's inspector, with its form filled from the JSON text `params`. */
  inspect(tool: string, params: string): Promise<void>;
}

export interface AnalyticsHandle extends PanelHandle {
  /** Resolves once that call is drawn. Throws if the log has no such call. */
  showCall(id: string): Promise<void>;
}

declare module '../runtime/provide.js' {
  interface Parts {
    analytics: PanelPart<AnalyticsServices, AnalyticsHandle>;
  }
}

// What `<machvive-webmcp-analytics>` hands to its panel.

import type { LoadPart } from '../runtime/provide.js';
import type { CallLogApi } from './call-log.js';
import type { PanelPart } from './panel.js';
import type { ReplayServices } from './replayer.js';

export interface AnalyticsServices {
  log: CallLogApi;
  replayServices: ReplayServices;
  loadPart: LoadPart;
  /** Whether it is worth loading the replayer to ask for its current replay. */
  mayHaveReplay(): boolean;
}

declare module '../runtime/provide.js' {
  interface Parts {
    analytics: PanelPart<AnalyticsServices>;
  }
}

// The part that holds both panels.

import type { AnalyticsServices } from './analytics.js';
import type { InspectorHandle, InspectorServices } from './inspector.js';
import type { PanelPart } from './panel.js';

declare module '../runtime/provide.js' {
  interface Parts {
    panels: {
      inspector: PanelPart<InspectorServices, InspectorHandle>;
      analytics: PanelPart<AnalyticsServices>;
    };
  }
}

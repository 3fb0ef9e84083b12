// What the inspector's panel needs, and what it gives its element.

import type { MaskingOptions } from './call-log.js';
import type { Hub } from './hub.js';
import type { PanelHandle, PanelPart } from './panel.js';
import type { ValidatorPart } from './validator.js';

/** Enough to try one tool. */
export interface WorkbenchServices {
  hub: Pick<Hub, 'invoke'>;
  /** Asked for once a form has painted. */
  validator(): Promise<ValidatorPart>;
  /** The call log's options, where the page has a log. Drafts and copied code follow them too. */
  readonly masking?: MaskingOptions;
}

export interface InspectorServices extends WorkbenchServices {
  hub: Hub;
}

export interface InspectorHandle extends PanelHandle {
  /** Resolves once that tool is drawn. Rejects if there is no such tool. */
  select(name: string): Promise<void>;
}

declare module '../runtime/provide.js' {
  interface Parts {
    inspector: PanelPart<InspectorServices, InspectorHandle>;
  }
}

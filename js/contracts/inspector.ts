// What the inspector's panel needs, and what it gives its element.

import type { CallLogApi, MaskingOptions } from './call-log.js';
import type { Hub } from './hub.js';
import type { PanelHandle, PanelPart } from './panel.js';
import type { ValidatorPart } from './validator.js';

export interface SelectOptions {
  /** Input for the form, as a value or as JSON text. Values that the log has masked or cut stay blank. */
  params?: unknown;
}

/** What the inspector needs of `<machvive-webmcp-analytics>`. */
export interface CallViewer {
  showCall(id: string): Promise<void>;
}

export interface InspectorServices {
  hub: Hub;
  /** Asked for once a form has painted. */
  validator(): Promise<ValidatorPart>;
  /** The page's call log, where it has one. */
  readonly log: CallLogApi | undefined;
  /** That log's options. Drafts and copied text follow them too. */
  readonly masking: MaskingOptions | undefined;
  /** The page's analytics panel, where it has one. */
  readonly analytics: CallViewer | undefined;
}

export interface InspectorHandle extends PanelHandle {
  /** Resolves once that tool is drawn, with `params` (JSON text) in its form. Rejects if there is no such tool. */
  select(name: string, params?: string): Promise<void>;
}

declare module '../runtime/provide.js' {
  interface Parts {
    inspector: PanelPart<InspectorServices, InspectorHandle>;
  }
}

import type { CallLogApi } from './contracts/call-log.js';
import type { CallViewer, InspectorHandle, InspectorServices, SelectOptions } from './contracts/inspector.js';
import { hub } from './polyfill/hub.js';
import { defineElement } from './runtime/element.js';
import { type PanelDefinition, PanelElement } from './runtime/panel-element.js';
import { loadPart } from './runtime/parts.js';
import { existing } from './runtime/shared.js';
import './webmcp-polyfill.js';

// Importing the log would start it.
const runningLog = () => existing<{ log: CallLogApi }>('call log')?.log;

/** `<machvive-webmcp-inspect>`: lists the page's tools, and runs each from a form. */
class InspectElement extends PanelElement {
  /**
   * Shows a tool. With `params` it also fills the form, and opens a floating panel.
   * Resolves once the tool is drawn, and rejects if the page has no such tool.
   */
  async select(name: string, { params }: SelectOptions = {}): Promise<void> {
    const panel = (await this.drawnPanel()) as InspectorHandle | undefined;
    await panel?.select(String(name), typeof params === 'string' ? params : JSON.stringify(params));
    if (params !== undefined) this.show();
  }

  /** @internal */
  protected definition(): PanelDefinition<InspectorServices, InspectorHandle> {
    return {
      title: 'WebMCP Inspector',
      icon: 'M13 3 5 13.5h6L10.5 21 19 10h-6.5z',
      load: () => loadPart('inspector'),
      services: () => ({
        hub,
        validator: () => loadPart('validator'),
        get log() {
          return runningLog();
        },
        get masking() {
          return runningLog()?.masking;
        },
        get analytics() {
          const element = document.querySelector<Element & Partial<CallViewer>>('machvive-webmcp-analytics');
          return element?.showCall ? (element as CallViewer) : undefined;
        },
      }),
    };
  }
}

export const MachviveWebmcpInspect = defineElement('machvive-webmcp-inspect', InspectElement);
export type MachviveWebmcpInspect = InspectElement;

declare global {
  interface HTMLElementTagNameMap {
    'machvive-webmcp-inspect': InspectElement;
  }
}

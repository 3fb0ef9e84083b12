import { install, installedLayer } from './polyfill/hub.js';
import './polyfill/types.js';
import type { NavigatorTool, ToolDescriptor } from './polyfill/types.js';
import { defineElement, ElementBase } from './runtime/element.js';

export type {
  ModelContext,
  ModelContextTool,
  NavigatorModelContext,
  NavigatorTool,
  RegisteredTool,
  ToolAgent,
  ToolDescriptor,
  ToolEvent,
  ToolResult,
} from './polyfill/types.js';

/** Fires on `window` when the tools change, with `detail.tools`. */
export const TOOLS_CHANGED_EVENT = 'machvive-webmcp-change';

/** Fires on `document.modelContext` when the tools change. */
export const TOOL_CHANGE_EVENT = 'toolchange';

/**
 * Installs `document.modelContext` and `navigator.modelContext`, and says whether they are in place.
 * Importing this module has done so already, except outside a secure context.
 */
export function installWebmcpPolyfill(options?: { allowInsecureContext?: boolean }): boolean {
  return install(Boolean(options?.allowInsecureContext));
}

/**
 * `<machvive-webmcp-polyfill>` draws nothing. Its methods are those of `navigator.modelContext`.
 *
 * Attribute `allow-insecure`: install the polyfill outside a secure context too.
 */
class PolyfillElement extends ElementBase {
  static readonly observedAttributes = ['allow-insecure'];

  attributeChangedCallback(): void {
    if (this.hasAttribute('allow-insecure')) install(true);
  }

  /** Throws where the polyfill is not installed. */
  registerTool(tool: NavigatorTool, options?: { signal?: AbortSignal }): void {
    const layer = installedLayer();
    if (!layer) throw new DOMException('WebMCP is not available: see the console.', 'InvalidStateError');
    layer.registerTool(tool, options);
  }

  unregisterTool(name: string): boolean {
    return installedLayer()?.unregisterTool(name) ?? false;
  }

  getTools(): ToolDescriptor[] {
    return installedLayer()?.tools ?? [];
  }
}

export const MachviveWebmcpPolyfill = defineElement('machvive-webmcp-polyfill', PolyfillElement);
export type MachviveWebmcpPolyfill = PolyfillElement;

declare global {
  interface HTMLElementTagNameMap {
    'machvive-webmcp-polyfill': PolyfillElement;
  }
}

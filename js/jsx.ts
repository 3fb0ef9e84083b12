// Our tags in JSX. Nothing here names a React type, so a project without React compiles too.
import type { Theme } from './runtime/themed-element.js';

interface CommonProps {
  id?: string;
  class?: string;
  className?: string;
  hidden?: boolean;
  slot?: string;
  style?: object | string;
  key?: string | number | bigint | null;
  ref?: unknown;
  children?: unknown;
}

interface ThemedProps extends CommonProps {
  theme?: Theme;
}

interface DockProps extends ThemedProps {
  floating?: boolean;
  open?: boolean;
  position?: 'bottom-right' | 'bottom-left' | 'top-right' | 'top-left';
  'hidden-fab'?: boolean;
  hotkey?: string;
}

export interface MachviveElements {
  'machvive-webmcp-polyfill': CommonProps & { 'allow-insecure'?: boolean };
  'machvive-webmcp-inspect': DockProps;
  'machvive-webmcp-analytics': DockProps & { datalayer?: boolean };
  'machvive-lorum-ipsum': ThemedProps;
}

declare module 'react' {
  namespace JSX {
    interface IntrinsicElements extends MachviveElements {}
  }
}

// First, so that the polyfill and the log are in place before any tool registers.
import 'machvive-webmcp';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { Tasks } from './tasks';

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <Tasks />
    <machvive-webmcp-inspect />
    <machvive-webmcp-analytics floating />
  </StrictMode>,
);

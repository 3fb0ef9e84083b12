import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { Tasks } from './tasks';

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <Tasks />
  </StrictMode>,
);

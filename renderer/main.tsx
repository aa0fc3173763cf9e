import './no-eval.ts';
import './ui/styles/index.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { gatehouse } from './bridge.ts';
import { App } from './shell/app.tsx';

const preferences = await gatehouse.shell.preferences();

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <App initial={preferences} />
  </StrictMode>,
);

import '@fontsource-variable/inter/wght.css';
import './components/styles/theme.css';
import './components/styles/controls.css';
import './components/styles/layout.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { ErrorBoundary } from 'react-error-boundary';
import { queryClient } from './api/query-client';
import { App } from './app';
import { ErrorFallback } from './features/shell/error-pages';

createRoot(document.getElementById('app') as HTMLElement).render(
  <StrictMode>
    <ErrorBoundary FallbackComponent={ErrorFallback}>
      <QueryClientProvider client={queryClient}>
        <App />
      </QueryClientProvider>
    </ErrorBoundary>
  </StrictMode>,
);

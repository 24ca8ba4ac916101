import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

const API_SERVER_URL = 'http://127.0.0.1:4000';

export default defineConfig({
  plugins: [react()],
  cacheDir: '../../node_modules/.vite',
  // The Content Security Policy forbids data: URLs, so no asset is inlined.
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    assetsInlineLimit: 0,
    license: { fileName: 'LICENSES.md' },
    // Silences a dependency's directive for the React compiler, which this app does not use.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  server: {
    proxy: {
      '/graphql': { target: API_SERVER_URL, ws: true },
      '/export/': { target: API_SERVER_URL },
      '/reconcile/': { target: API_SERVER_URL },
    },
  },
});

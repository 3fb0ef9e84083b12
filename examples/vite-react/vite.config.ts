import machvive from 'machvive-webmcp/vite';
import { defineConfig } from 'vite';

export default defineConfig({ plugins: [machvive()] });

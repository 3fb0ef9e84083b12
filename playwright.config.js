import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'tests',
  outputDir: process.env.MACHVIVE_TEST_OUTPUT ?? 'test-results',
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  workers: 2,
  use: { actionTimeout: 60_000 },
  projects: [
    { name: 'native', testMatch: ['*.spec.js', '*.once.js'], use: { native: true } },
    { name: 'polyfill', testMatch: '*.spec.js', use: { native: false } },
    { name: 'from-git', testMatch: '*.install.js' },
  ],
});

import { defineConfig } from "vitest/config";

export default defineConfig({
  build: {
    // The bundle is committed, so that installing CoreAtlas needs no Node.js. Django serves the HTML.
    outDir: "../dashboard/web/static",
    emptyOutDir: true,
    cssCodeSplit: false,
    modulePreload: false,
    rollupOptions: {
      input: "src/main.tsx",
      output: { entryFileNames: "app.js", assetFileNames: "app[extname]" },
    },
  },
  test: {
    environment: "happy-dom",
    setupFiles: "src/testing/setup.ts",
    testTimeout: 60_000,
    restoreMocks: true,
    unstubGlobals: true,
  },
});

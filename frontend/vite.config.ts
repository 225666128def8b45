import { defineConfig, type Plugin } from "vitest/config";

/** Writes the paths of the page table to `pages.json`, so that the server knows which addresses are pages. */
function pageList(): Plugin {
  return {
    name: "page-list",
    apply: "build",
    transform(code, id) {
      if (!id.endsWith("/src/app/pages.ts")) return;
      const paths = [...code.matchAll(/\bpath: "(.*?)"/g)].map(([, path]) => path);
      this.emitFile({ type: "asset", fileName: "pages.json", source: `${JSON.stringify(paths)}\n` });
    },
  };
}

export default defineConfig({
  plugins: [pageList()],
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

import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["spec/**/*.spec.ts"],
    setupFiles: ["spec/seed-properties.ts"],
    // Most tests wait on processes of their own, so no core is kept for the runner.
    maxWorkers: "100%",
    // Files share a process, since loading the engine anew costs each most of a second. So none may use vi.mock.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    tags: [{ name: "slow", description: "takes seconds, so only `npm run test:all` runs it" }],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // The built package runs as Node loads it, threads included.
    server: { deps: { external: [/\/dist\//] } },
  },
});

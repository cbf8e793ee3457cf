/** A folder imports only those before it. The files at the top, which put the package together, come last but for app. */
const LAYERS = ["core", "problems", "metrics", "actors", "platform", "fit", "studies", "sinks", "app"];
const anyOf = (folders) => `^(${folders.join("|")})/`;
const TOP_FILES = "^[^/]+\\.ts$";
const PORTABLE = anyOf(["core", "problems", "metrics", "actors", "platform/threads", "platform/browser"]);
/** What package.json's imports map gives: each platform's own version of a file. */
const INJECTED = "aliased-subpath-import";

const oneWay = LAYERS.slice(0, -1).map((layer, index) => ({
  name: `${layer}-imports-only-earlier-folders`,
  from: { path: anyOf([layer]) },
  to: { path: [anyOf(LAYERS.slice(index + 1)), TOP_FILES], dependencyTypesNot: [INJECTED] },
}));

module.exports = {
  forbidden: [
    ...oneWay,
    { name: "no-particular-problem", from: { path: anyOf(["metrics", "actors"]) }, to: { path: "^problems/" } },
    { name: "core-is-pure", from: { path: "^core/" }, to: { dependencyTypes: [INJECTED] } },
    { name: "portable-code-needs-no-node", from: { path: PORTABLE }, to: { dependencyTypes: ["core"] } },
    {
      // Only report.ts is loaded on demand. Any other importer would have every start load Plot.
      name: "drawing-loads-on-demand",
      from: { pathNot: "^(spec/|studies/report/(drawing/|report\\.ts))" },
      to: { path: "^studies/report/drawing/draw-", dependencyTypesNot: ["type-only"] },
    },
    { name: "no-cycles", from: {}, to: { circular: true } },
    {
      name: "source-needs-no-dev-dependency",
      from: { path: [anyOf(LAYERS), TOP_FILES] },
      to: { dependencyTypes: ["npm-dev"], pathNot: "node_modules/@(types|stdlib)/" },
    },
  ].map((rule) => ({ severity: "error", ...rule })),
  options: {
    exclude: "^dist/",
    doNotFollow: "node_modules",
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default"] },
  },
};

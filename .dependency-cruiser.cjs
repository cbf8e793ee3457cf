const LAYERS = [["core"], ["problems", "metrics"], ["actors"], ["studies"], ["app"]];
const anyOf = (folders) => `^(${folders.join("|")})/`;
const ENTRY_POINTS = "^[^/]+\\.ts$";

const oneWay = LAYERS.slice(0, -1).map((layer, index) => ({
  name: `${layer.join("-and-")}-import-only-downward`,
  from: { path: anyOf(layer) },
  to: { path: [anyOf(LAYERS.slice(index + 1).flat()), ENTRY_POINTS] },
}));

module.exports = {
  forbidden: [
    ...oneWay,
    { name: "no-particular-problem", from: { path: anyOf(["metrics", "actors"]) }, to: { path: "^problems/" } },
    { name: "problems-know-no-measure", from: { path: "^problems/" }, to: { path: "^metrics/" } },
    { name: "core-does-no-io", from: { path: "^core/" }, to: { dependencyTypes: ["core"] } },
    { name: "no-cycles", from: {}, to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } } },
    {
      name: "source-needs-no-dev-dependency",
      from: { path: [anyOf(LAYERS.flat()), ENTRY_POINTS] },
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

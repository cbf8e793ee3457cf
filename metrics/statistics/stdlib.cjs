// CommonJS, since only `require` loads on demand without being awaited. These take 30 ms, and most runs need none.
exports.normalCdf = (x) => require("@stdlib/stats-base-dists-normal-cdf")(x, 0, 1);
exports.normalQuantile = (p) => require("@stdlib/stats-base-dists-normal-quantile")(p, 0, 1);
exports.tQuantile = (p, degrees) => require("@stdlib/stats-base-dists-t-quantile")(p, degrees);

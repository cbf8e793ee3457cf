/** Each is a link, as a user's own experiment is. */
export const EXAMPLES = [
  {
    title: "Islands in a ring",
    text: "Eight islands teach an ant to follow a trail. See each lose its diversity, and migrants carry a discovery round.",
    fragment: "problem=ant&preset=folino&generations=100&seed=1&model=islands&islands=8&topology=ring",
  },
  {
    title: "Niches on a grid",
    text: "Each program mates only with its neighbours. Patches of related programs grow, meet and overrun each other.",
    fragment: "problem=ant&preset=folino&population=1600&generations=100&seed=1&model=cellular",
  },
  {
    title: "Tournament against lexicase",
    text: "Two ways to choose parents, side by side, on a Boolean problem. Which keeps its population varied?",
    fragment:
      "problem=parity5&preset=folino&generations=100&seed=1&model=panmictic&selection=tournament&b.selection=lexicase",
  },
  {
    title: "A formula from a table",
    text: "Drop a table of your own, or find Kepler's third law from eight planets. The data stays in this browser.",
    fragment: "fit",
  },
];

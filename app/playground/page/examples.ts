/** A path in a box of 200 by 80, with its colour's name and its width. A path of no length is a dot. */
type Stroke = readonly [path: string, color: string, width: number];

export interface Example {
  readonly title: string;
  readonly text: string;
  /** Each is a link, as a user's own experiment is. */
  readonly fragment: string;
  readonly sketch: readonly Stroke[];
}

const ISLANDS = ["100 12", "145 20", "164 40", "145 60", "100 68", "55 60", "36 40", "55 20"];
const NICHES = ["0000011111122222", "0000111111222222", "0003311112222220", "0333331112223000", "3333331122333300"];

export const EXAMPLES: readonly Example[] = [
  {
    title: "Islands in a ring",
    text: "Eight islands teach an ant to follow a trail. See each lose its diversity, and migrants carry a discovery round.",
    fragment: "problem=ant&preset=folino&generations=100&seed=1&model=islands&islands=8&topology=ring",
    sketch: [
      [`M${ISLANDS.join("L")}z`, "muted", 1],
      ...ISLANDS.map((at, index): Stroke => [`M${at}h0`, `line-${index}`, 13]),
    ],
  },
  {
    title: "Niches on a grid",
    text: "Each program mates only with its neighbours. Patches of related programs grow, meet and overrun each other.",
    fragment: "problem=ant&preset=folino&population=1600&generations=100&seed=1&model=cellular",
    sketch: NICHES.flatMap((row, y) =>
      [...row].map((niche, x): Stroke => [`M${10 + 12 * x} ${16 + 12 * y}h0`, `line-${niche}`, 10]),
    ),
  },
  {
    title: "Tournament against lexicase",
    text: "Two ways to choose parents, compared on a Boolean problem. Which keeps its population varied?",
    fragment:
      "problem=parity5&preset=folino&generations=100&seed=1&model=panmictic&selection=tournament&b.selection=lexicase",
    sketch: [
      ["M15 12h12v14h14v12h22v10h48v10h74", "line-0", 2.5],
      ["M15 12h18v8h22v8h20v8h22v4h26v14h24v8h38", "line-1", 2.5],
    ],
  },
  {
    title: "A formula from a table",
    text: "Drop a table of your own, or find Kepler's third law from eight planets. The data stays in this browser.",
    fragment: "fit",
    sketch: [
      ["M15 68Q110 66 185 10", "line-0", 2.5],
      ["M25 66h0M52 67h0M78 59h0M104 54h0M130 41h0M155 31h0M177 14h0", "line-1", 7],
    ],
  },
];

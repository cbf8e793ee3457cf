/** Okabe and Ito's colours, which colour-blind readers can tell apart, less the yellow that is lost on white. Their black is the text's colour. */
const COLORS = ["#0072b2", "#d55e00", "#009e73", "currentColor", "#cc79a7", "#e69f00", "#56b4e9"];
/** Their count and the colours' have no common factor, so 35 lines differ, and neighbours do so in grey print too. */
const DASHES = ["none", "6 2", "2 2", "8 2 2 2", "4 4"];

export interface LineStyle {
  readonly color: string;
  readonly dash: string;
}

/** Gives each label a style of its own, and the same one in every figure of a report. */
export class LineStyles {
  private readonly places = new Map<string, number>();

  /** The styles for one figure's labels. */
  pick(labels: readonly string[]): Map<string, LineStyle> {
    const used = new Set(labels.flatMap((label) => this.places.get(label) ?? []));
    const lineStyles = new Map<string, LineStyle>();
    const given = new Set<number>();
    for (const label of new Set(labels)) {
      let place = this.places.get(label);
      if (place === undefined || given.has(place)) {
        for (place = 0; used.has(place); ) place++;
        if (!this.places.has(label)) this.places.set(label, place);
      }
      used.add(place);
      given.add(place);
      lineStyles.set(label, { color: COLORS[place % COLORS.length], dash: DASHES[place % DASHES.length] });
    }
    return lineStyles;
  }
}

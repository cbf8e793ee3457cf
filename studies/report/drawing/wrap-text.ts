/** Text cannot be measured without a browser, so these are generous even for a wide font, in shares of its size. */
function widthOf(text: string): number {
  const letter = (character: string): number => {
    if (/[ .,:;'()fijlrt-]/.test(character)) return 0.42;
    if (/[^mw]/.test(character) && /[a-z\d]/.test(character)) return 0.64;
    return /[^MW]/.test(character) && /[A-Z]/.test(character) ? 0.79 : 1;
  };
  return Array.from(text, letter).reduce((sum, width) => sum + width, 0);
}

/** The text in lines no wider than this many times the font's size. Only a word that fits no line is broken. */
export function wrapText(text: string, width: number): string[] {
  const lines: string[] = [];
  let line = "";
  for (const word of text.split(/(?<= )/)) {
    for (const piece of widthOf(word.trimEnd()) > width ? word : [word]) {
      if (widthOf((line + piece).trimEnd()) > width) {
        lines.push(line.trimEnd());
        line = "";
      }
      line += piece;
    }
  }
  return [...lines, line.trimEnd()];
}

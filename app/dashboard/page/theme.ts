const NAMES = ["card", "well", "rule", "ink", "muted", "accent", "good", "bad"] as const;
const LINE_COLORS = 8;

/** The style sheet's colours and type, for what is drawn on a canvas. */
export interface Theme extends Readonly<Record<(typeof NAMES)[number], string>> {
  line(index: number): string;
  readonly fontSize: number;
  readonly font: string;
}

export function readTheme(): Theme {
  const probe = document.body.appendChild(document.createElement("span"));
  const resolved = (name: string): string => {
    probe.style.color = `var(--${name})`;
    return getComputedStyle(probe).color;
  };
  const colors = Object.fromEntries(NAMES.map((name) => [name, resolved(name)]));
  const lines = Array.from({ length: LINE_COLORS }, (_, index) => resolved(`line-${index}`));
  const style = getComputedStyle(probe);
  const fontSize = Math.round(0.8 * Number.parseFloat(style.fontSize));
  const font = `${fontSize}px ${style.fontFamily}`;
  probe.remove();
  return { ...colors, line: (index) => lines[index % LINE_COLORS], fontSize, font } as Theme;
}

export function translucent(color: string, opacity: number): string {
  return color.replace("rgb(", "rgba(").replace(")", `, ${opacity})`);
}

const system = matchMedia("(prefers-color-scheme: dark)");

/** The theme is the system's, unless the root element's style has a `color-scheme`. */
export function onThemeChange(changed: () => void, signal: AbortSignal): void {
  const observer = new MutationObserver(changed);
  observer.observe(document.documentElement, { attributeFilter: ["style"] });
  signal.addEventListener("abort", () => observer.disconnect());
  system.addEventListener("change", changed, { signal });
}

export function switchTheme(): void {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : system.matches;
  style.colorScheme = isDark ? "light" : "dark";
}

import type { Picked } from "./view.ts";

/** Browsers refuse a page that rewrites its address many times a second. */
const WRITE_AFTER_MS = 350;
const NUMBERS = ["generation", "deme"] as const;
const NAMES = ["layer", "measure", "chart", "x", "y"] as const;
const FLAGS = ["hideDemes", "hideRuns"] as const;

/** The address's fragment holds what is picked and the theme. Its runs count from 1, as the page's do. */
export function keepInAddress(picked: Picked, restore: (picked: Picked) => void, signal: AbortSignal): () => void {
  const { style } = document.documentElement;
  let timer: number | undefined;

  function read(): void {
    const given = new URLSearchParams(location.hash.slice(1));
    const whole = (text?: string | null): number | undefined =>
      /^\d{1,15}$/.test(text ?? "") ? Number(text) : undefined;
    const [run, theme] = [whole(given.get("run")), given.get("theme")];
    const [first = 0, last = 0] = given.get("zoom")?.split("-").map(whole) ?? [];
    const found: Picked = { run: run ? run - 1 : undefined, zoom: first < last ? [first, last] : undefined };
    for (const key of NUMBERS) found[key] = whole(given.get(key));
    for (const key of NAMES) found[key] = given.get(key) ?? undefined;
    for (const key of FLAGS) found[key] = given.has(key);
    style.colorScheme = theme === "dark" || theme === "light" ? theme : "";
    restore(found);
  }

  let writtenAt = Number.NEGATIVE_INFINITY;
  function write(): void {
    const { run, zoom, ...rest } = picked;
    const all = { run: run === undefined ? run : run + 1, ...rest, zoom: zoom?.join("-"), theme: style.colorScheme };
    const set = Object.entries(all).filter(([, value]) => value || value === 0);
    const fragment = String(new URLSearchParams(set.map(([key, value]) => [key, String(value)])));
    if (fragment === location.hash.slice(1)) return;
    writtenAt = performance.now();
    history.replaceState(null, "", location.pathname + location.search + (fragment && `#${fragment}`));
  }

  read();
  addEventListener("hashchange", read, { signal });
  return () => {
    const waitMs = writtenAt + WRITE_AFTER_MS - performance.now();
    clearTimeout(timer);
    if (waitMs > 0) timer = window.setTimeout(write, waitMs);
    else write();
  };
}

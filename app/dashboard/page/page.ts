import { mountDashboard } from "./mount.ts";
import { serverSource } from "./server-source.ts";
import { switchTheme } from "./theme.ts";

document.querySelector("#theme")?.addEventListener("click", switchTheme);
mountDashboard(document.querySelector("#dashboard") as HTMLElement, serverSource(), { ownsPage: true });

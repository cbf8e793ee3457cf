// The command's entry point, which settles how Node is to run it before anything else is loaded.
import { needsRelaunch, relaunch } from "../../platform/node/address-limit.ts";

if (needsRelaunch()) await relaunch();
else await import("./main.ts");

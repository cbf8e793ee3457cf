// The command's entry point, which settles how Node is to run it before anything else is loaded.
import { hasAddressLimit, relaunchWithinLimit } from "../../platform/node/address-limit.ts";

if (hasAddressLimit()) await relaunchWithinLimit();
else await import("./main.ts");

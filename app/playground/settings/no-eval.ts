// Loaded before any schema. Zod would otherwise try to compile them, which the page's policy forbids and reports.
import { z } from "zod";

z.config({ jitless: true });

// Drives the preview pages in a headless Chromium:  node tests/browser/preview.mjs FOXCONV [PART OF A TEST'S NAME]
// Run `npm ci` in this folder first. Chromium is found on PATH, or through the CHROMIUM variable.

import { finish } from "./harness.mjs";

await import("./viewing.mjs");
await import("./fixing.mjs");
await import("./day.mjs");
await finish();

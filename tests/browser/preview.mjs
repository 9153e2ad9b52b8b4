// Drives the preview pages and the workbench in a headless Chromium:  node tests/browser/preview.mjs FOXCONV [PART OF A TEST'S NAME]
// Run `npm ci` in this folder first. Chromium is found on PATH, or through the CHROMIUM variable.
// With FIREFOX set to its path, that is driven instead. It has WebGL only on a display, such as that of `xvfb-run`.

import { finish } from "./harness.mjs";

await import("./viewing.mjs");
await import("./fixing.mjs");
await import("./day.mjs");
await import("./workbench.mjs");
await finish();

// The page of `build --preview` that replays a day.

import assert from "node:assert/strict";
import fs from "node:fs";
import { FIXTURE, foxconv, inScratch, open, test } from "./harness.mjs";

await test("the day's page shows what a kind does, and a click on an activity jumps to it", async () => {
  const title = "<img src=x onerror=alert(1)>";
  foxconv("new", "foxes", "--id", "you.foxes");
  foxconv("add", "-C", "foxes", FIXTURE);
  fs.appendFileSync(inScratch("foxes", "foxconv.toml"), `title = "${title}"\nclips.feed = { when = "night", says = "Supper" }\n`);
  foxconv("build", "-C", "foxes", "--preview");
  const page = await open(inScratch("foxes", "out", "_preview", "_day.html"), { viewport: { width: 1100, height: 700 } });
  const report = await page.innerText("#report");
  assert.ok(report.includes(title), report);
  assert.match(report, /raised no error[^]*Sleeping\s+\d+%[^]*Never played: .*play_bow/);

  const drawn = () => page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => resolve(document.querySelector("canvas").toDataURL()))));
  const atDawn = await drawn();
  await page.click(".share:has-text('Supper')");
  assert.notEqual(await drawn(), atDawn);
  assert.match(await page.innerText("#clock"), /^2\d:/);
  assert.notEqual(await page.inputValue("#follow"), "");
});

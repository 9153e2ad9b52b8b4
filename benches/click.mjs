// Times a click in the workbench against a bare conversion:  node benches/click.mjs FOXCONV SHARED
// It takes the corpus's animal with the median conversion time, and exits 1 if the click takes more than twice as long.
// It needs what tests/browser does.

import fs from "node:fs";
import path from "node:path";
import { editing, finish, foxconv, saved, showTab } from "../tests/browser/harness.mjs";

const ROUNDS = 9;
const MOST_RATIO = 2;

const corpus = path.resolve(process.argv[3], "corpus");
const median = (values, by = (value) => value) => values.toSorted((a, b) => by(a) - by(b))[values.length >> 1];

function bareMs(input) {
  const start = performance.now();
  foxconv(input, "--force", "--output", `bare/${path.basename(input)}`, "--name", "animal");
  return performance.now() - start;
}

/** From entering a height until the frame with the new animal has been drawn. It runs in the page. */
async function clickMs() {
  const [box, start] = [document.getElementById("orient.height"), performance.now()];
  box.value = (1.01 * box.valueAsNumber).toFixed(2);
  box.dispatchEvent(new Event("change", { bubbles: true }));
  await new Promise((resolve) => new MutationObserver(() => document.body.ariaBusy === "false" && resolve()).observe(document.body, { attributes: true }));
  await new Promise(requestAnimationFrame);
  // Reading a pixel waits for the drawing.
  const gl = document.getElementById("scene").getContext("webgl2");
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  return performance.now() - start;
}

const inputs = JSON.parse(fs.readFileSync(path.join(corpus, "animals.json"))).map(({ entry }) => path.join(corpus, entry));
const { input } = median(inputs.map((input) => ({ input, ms: Math.min(bareMs(input), bareMs(input)) })), ({ ms }) => ms);
const rounds = await editing("bench", [input], async (page) => {
  const timed = [];
  await showTab(page, "kind");
  // In turn, so that whatever else the machine does slows both alike.
  while (timed.length < ROUNDS) {
    timed.push({ bare: bareMs(input), click: await page.evaluate(clickMs) });
    await saved(page);
  }
  return timed;
});
await finish();
const [bare, click] = ["bare", "click"].map((kind) => median(rounds.map((round) => round[kind])));
console.log(`${path.relative(corpus, input)}: bare ${bare.toFixed(0)} ms, click ${click.toFixed(0)} ms, ratio ${(click / bare).toFixed(2)}`);
process.exitCode = click > MOST_RATIO * bare ? 1 : 0;

// Makes the manual's pictures:  node tests/browser/pictures.mjs FOXCONV STATUES
// STATUES is the folder that fixtures/make_statues.py wrote.

import fs from "node:fs";
import path from "node:path";
import { choose, dragJoint, editing, finish, foxconv, inScratch, open, picture, saved, showTab } from "./harness.mjs";

const statue = (name) => path.resolve(process.argv[3], `${name}.obj`);
const AS_IT_CAME = `version = 2
orient = { forward = "+x", up = "+y", neutral = false }
parts.drop_ground = false
ground.enabled = false
clips.generate = false
coat.paint = false`;

/** Lays screenshots out in rows, and saves them as one WebP in docs. */
async function save(page, name, rows) {
  const encode = async (rows) => {
    const bitmap = (text) => createImageBitmap(new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]));
    const images = await Promise.all(rows.map((row) => Promise.all(row.map(bitmap))));
    const { width, height } = images[0][0];
    const canvas = Object.assign(document.createElement("canvas"), { width: width * rows[0].length, height: height * rows.length });
    images.forEach((row, y) => row.forEach((image, x) => canvas.getContext("2d").drawImage(image, x * width, y * height)));
    return canvas.toDataURL("image/webp", 0.8).split(",")[1];
  };
  const webp = await page.evaluate(encode, rows.map((row) => row.map((png) => png.toString("base64"))));
  fs.writeFileSync(new URL(`../../docs/${name}.webp`, import.meta.url), Buffer.from(webp, "base64"));
}

async function shoot(page, name) {
  await saved(page);
  // The scratch folder's path would only distract.
  await page.evaluate((scratch) => {
    for (const line of document.querySelectorAll("#folder, #package, #run")) line.textContent = line.textContent.replace(scratch, "…");
  }, inScratch("desk"));
  await save(page, name, [[await page.screenshot()]]);
}

async function pose(name, pipeline, clip) {
  fs.writeFileSync(inScratch("posed.toml"), pipeline);
  foxconv(statue(name), "--pipeline", "posed.toml", "--preview");
  const page = await open(inScratch("out", name, "_preview", `${name}.html`), { viewport: { width: 320, height: 250 } });
  await picture(page);
  await choose(page, clip);
  await page.fill("#time", "0.2");
  await page.addStyleTag({ content: "#stage { position: fixed; inset: 0; z-index: 1; } #stage :is(header, footer) { display: none; }" });
  await page.waitForTimeout(500);
  await picture(page);
  return page.screenshot();
}

const rows = [[], []];
for (const [name, clip, fixes] of [["stag", "trot", ""], ["lynx", "gallop", ""], ["bear", "walk", "parts.drop = ['Saddle']"]]) {
  rows[0].push(await pose(name, AS_IT_CAME, "idle"));
  rows[1].push(await pose(name, fixes, clip));
}

await editing("desk", [], async (page) => {
  await save(page, "before-and-after", rows);
  const visit = async (name) => {
    await page.click(`a:has(b:text-is('${name}'))`);
    await page.waitForSelector("#clips label");
  };
  const portraits = () => page.waitForFunction(() => document.images.length === 2 && [...document.images].every((image) => image.naturalWidth));
  await page.setInputFiles("#files", [statue("bear"), statue("lynx")]);
  await portraits();
  await shoot(page, "tutorial-animals");

  await visit("lynx");
  await shoot(page, "tutorial-warnings");
  await showTab(page, "joints");
  await dragJoint(page, "front_r_lower", 55, -10, () => shoot(page, "tutorial-joints"));
  await saved(page);
  await page.click("#undo");
  await saved(page);
  await page.click("#back");

  await visit("bear");
  await showTab(page, "parts");
  await page.mouse.move(285, 175);
  await shoot(page, "tutorial-parts");
}, { viewport: { width: 1220, height: 600 } });
await finish();

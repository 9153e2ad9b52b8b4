// Drives the preview page in a headless Chromium:  node tests/browser/preview.mjs FOXCONV
// Run `npm ci` in this folder first. Chromium is found on PATH, or through the CHROMIUM variable.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

function findChromium() {
  const inFolder = (folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => path.join(folder, name));
  return process.env.CHROMIUM ?? process.env.PATH.split(path.delimiter).flatMap(inFolder).find(fs.existsSync);
}

const [binary, executablePath] = [process.argv[2], findChromium()];
if (!binary || !executablePath) {
  console.error("usage: node preview.mjs FOXCONV, with chromium on PATH or named by CHROMIUM");
  process.exit(2);
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "foxconv-browser-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));
const foxconv = (...args) => execFileSync(path.resolve(binary), args, { stdio: "pipe" });
const fox = path.join(scratch, "fox");
foxconv(fileURLToPath(new URL("../../fixtures/fox-anatomy.zip", import.meta.url)), "--output", fox);

const browser = await chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader", "--disable-quic"] });
const tally = { passed: 0, failed: 0 };
/** Console errors, exceptions, dialogs and requests: any of them fails the test in which it appears. */
const problems = [];

async function test(name, body) {
  try {
    await body();
    assert.deepEqual(problems, []);
    tally.passed++;
    console.log(`ok      ${name}`);
  } catch (error) {
    tally.failed++;
    console.log(`FAILED  ${name}\n${error.stack}\n${problems.splice(0).join("\n")}`);
  }
}

/** Opens a payload's page. With reduced motion it starts paused, so its pictures can be compared. */
async function open(payload) {
  foxconv("preview", payload, "--output", `${payload}.html`);
  const url = pathToFileURL(`${payload}.html`).href;
  const page = await browser.newPage({ viewport: { width: 800, height: 420 }, reducedMotion: "reduce", offline: true });
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (sent) => sent.url() === url || sent.url().startsWith("data:") || problems.push(sent.url()));
  page.on("dialog", (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  // Keeps each frame readable after it has been shown.
  await page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
      return getContext.call(this, kind, { ...options, preserveDrawingBuffer: true });
    };
  });
  await page.goto(url);
  return page;
}

/** Once a canvas is still: a hash of it, and the share of it that is fox red. */
async function picture(page, id = "scene") {
  await page.waitForSelector("#scene[aria-busy=false]");
  return page.locator(`#${id}`).evaluate((canvas) => {
    const { width, height } = canvas;
    const copy = new OffscreenCanvas(width, height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, width, height);
    let [hash, red] = [0, 0];
    for (const byte of data) hash = (Math.imul(hash, 31) + byte) | 0;
    for (let i = 0; i < data.length; i += 4) red += data[i + 3] === 255 && data[i] > data[i + 2] + 60;
    return { hash, red: red / (width * height) };
  });
}

async function changes(page, action, id = "scene") {
  const before = await picture(page, id);
  await action();
  assert.notEqual((await picture(page, id)).hash, before.hash, `nothing changed after ${action}`);
}

const choose = (page, clip) => page.click(`#clips label:has([value=${clip}])`);

/** A copy of the fox under another name, for a test to edit. */
function copyOfFox(folderName, name = "fox") {
  const folder = path.join(scratch, folderName);
  const renamed = (file) => file.replace(/^fox/, name);
  fs.mkdirSync(folder);
  for (const file of fs.readdirSync(fox)) fs.copyFileSync(path.join(fox, file), path.join(folder, renamed(file)));
  return folder;
}

const page = await open(fox);

await test("the canvas shows an animal", async () => {
  const { red } = await picture(page);
  assert.ok(red > 0.02 && red < 0.5, `${red} of the canvas is red`);
  assert.equal(await page.locator("#clips input").count(), 9);
  assert.match(await page.innerText("#budgets"), /Vertices\s+[\d,]+ of 12,000/);
});

await test("a loop ends where it began, and differs between", async () => {
  await choose(page, "sniff");
  const start = await picture(page);
  await changes(page, () => page.fill("#time", "0.3"));
  await page.fill("#time", "1");
  assert.equal((await picture(page)).hash, start.hash);
});

await test("the clip changes the picture", () => changes(page, () => choose(page, "walk")));

await test("snow whitens the coat", async () => {
  const bare = await picture(page);
  await page.fill("#snow", "16");
  assert.ok((await picture(page)).red < 0.9 * bare.red);
  await page.fill("#snow", "0");
  assert.equal((await picture(page)).hash, bare.hash);
});

await test("a whole stride moves the grid under the same pose", () => changes(page, () => page.fill("#time", "1")));

await test("pawprints and each overlay are drawn", async () => {
  await changes(page, () => page.uncheck("#prints"));
  for (const id of ["soles", "joints", "targets", "gaze"]) await changes(page, () => page.check(`#${id}`), "overlay");
});

await test("the eyes follow the pointer, until that is turned off", async () => {
  await page.click("[data-view=eyes]");
  await page.mouse.move(40, 100);
  await changes(page, () => page.mouse.move(430, 250));
  await page.uncheck("#follow");
  const ahead = await picture(page);
  await page.mouse.move(40, 100);
  assert.equal((await picture(page)).hash, ahead.hash);
  await page.click("[data-view=home]");
});

await test("the pointer orbits and zooms", async () => {
  await page.mouse.move(200, 200);
  await page.mouse.down();
  await changes(page, () => page.mouse.move(240, 210));
  await page.mouse.up();
  await changes(page, () => page.mouse.wheel(0, -100).then(() => page.waitForTimeout(300)));
});

await test("the keyboard orbits, zooms, steps and changes the clip", async () => {
  await page.focus("#scene");
  for (const key of ["ArrowLeft", "Shift+ArrowUp", "-", ".", "n"]) await changes(page, () => page.keyboard.press(key));
  assert.equal(await page.inputValue("#clips :checked"), "trot");
  await page.focus("#clips :checked");
  await page.keyboard.press("ArrowUp");
  await picture(page);
  assert.equal(await page.inputValue("#clips :checked"), "walk");
});

await test("a one-shot plays to its end and holds it", async () => {
  await choose(page, "pounce");
  await page.selectOption("#speed", "2");
  await page.click("#play");
  await picture(page);
  assert.deepEqual([await page.innerText("#clock"), await page.innerText("#play")], ["1.20 s", "Replay"]);
});

await test("a narrow window needs no sideways scrolling", async () => {
  await page.setViewportSize({ width: 320, height: 600 });
  await page.click("[data-view=home]");
  assert.ok((await picture(page)).red > 0.02);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

await test("hostile names, warnings and credits stay text", async () => {
  const hostile = `</script><script>alert(1)</script><!--<img src=x onerror=alert(2)> /*DATA*/ \${alert(3)} "'&amp;`;
  const name = process.platform === "win32" ? "&lt;b&gt;" : "<img src=x onerror=alert(4)>";
  const folder = copyOfFox("hostile", name);
  const recordPath = path.join(folder, `${name}-build.json`);
  const record = JSON.parse(fs.readFileSync(recordPath));
  const warnings = [{ message: hostile, key: hostile }];
  fs.writeFileSync(recordPath, JSON.stringify({ ...record, name: hostile, warnings, notes: [hostile] }));
  fs.writeFileSync(path.join(folder, `${name}-credits.txt`), hostile);
  const page = await open(folder);
  assert.ok((await picture(page)).red > 0.02);
  const shown = await Promise.all(["#name", "#credits", "#notes", "#warnings"].map((id) => page.textContent(id)));
  assert.deepEqual(shown, [name, hostile, hostile, `${hostile} [${hostile}]`]);
  assert.deepEqual([await page.locator("img").count(), await page.locator("script").count()], [0, 2]);
});

await test("a payload with no record, rigs or snow plays too", async () => {
  const folder = copyOfFox("bare");
  for (const file of fs.readdirSync(folder).filter((file) => /json$|txt$|^snow-coat/.test(file))) {
    fs.rmSync(path.join(folder, file));
  }
  const page = await open(folder);
  await changes(page, () => page.fill("#time", "0.3"));
  assert.deepEqual([await page.isDisabled("#joints"), await page.isHidden("#snow")], [true, true]);
});

await browser.close();
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed ? 1 : 0;

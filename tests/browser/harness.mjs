// What the browser tests share: foxconv, a scratch folder, a browser and ways to look at a page.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

function findChromium() {
  const inFolder = (folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => path.join(folder, name));
  return process.env.CHROMIUM ?? process.env.PATH.split(path.delimiter).flatMap(inFolder).find(fs.existsSync);
}

const [binary, only = ""] = process.argv.slice(2);
const isFirefox = Boolean(process.env.FIREFOX);
const executablePath = process.env.FIREFOX ?? findChromium();
if (!binary || !executablePath) {
  console.error("give the path of foxconv, with chromium on PATH or named by CHROMIUM");
  process.exit(2);
}

export const FIXTURE = fileURLToPath(new URL("../../fixtures/fox-anatomy.zip", import.meta.url));

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "foxconv-browser-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));
export const inScratch = (...steps) => path.join(scratch, ...steps);

export const foxconv = (...args) => execFileSync(path.resolve(binary), args, { cwd: scratch, stdio: "pipe" });

/** Starts foxconv in a folder of the scratch one. Once it has printed `sign`, `body` gets that and a way to stop it. */
async function running(args, folder, sign, body) {
  fs.mkdirSync(inScratch(folder), { recursive: true });
  const child = spawn(path.resolve(binary), args, { cwd: inScratch(folder), stdio: ["ignore", "pipe", "pipe"] });
  const ended = once(child, "exit");
  try {
    const printed = await new Promise((resolve, reject) => {
      for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => sign.test(text) && resolve(String(text).match(sign)[0]));
      ended.then(() => reject(new Error("foxconv ended")));
    });
    return await body(printed, () => child.kill());
  } finally {
    child.kill();
    await ended;
  }
}

/** Runs `body` once `foxconv --watch` has done its first conversion. */
export const watching = (args, body) => running([...args, "--watch"], ".", /watching/, (_, stop) => body(stop));

/** Runs `body` with the page that `foxconv edit` opens in `folder`. */
export function editing(folder, args, body, options) {
  return running(["edit", "--no-open", ...args], folder, /^http:\S+/, async (address, stop) => {
    const page = await visit(address, new URL(address).origin, { viewport: { width: 1000, height: 620 }, ...options });
    try {
      await saved(page);
      return await body(page, stop);
    } finally {
      await page.close();
    }
  });
}

const browser = await (isFirefox
  ? firefox.launch({ executablePath, channel: "moz-firefox", headless: false, firefoxUserPrefs: { "webgl.force-enabled": true, "ui.prefersReducedMotion": 1 } })
  : chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader", "--disable-quic"] }));
const tally = { passed: 0, failed: 0 };
/** Console errors, exceptions, dialogs and requests: any of them fails the test in which it appears. */
const problems = [];
/** The browser logs these, but the workbench expects them, and tells the user. */
const REFUSAL = /status of 422|ERR_CONNECTION/;

export async function test(name, body) {
  if (!name.includes(only)) return;
  const shared = browser.contexts();
  try {
    await body();
    assert.deepEqual(problems, []);
    tally.passed++;
    console.log(`ok      ${name}`);
  } catch (error) {
    tally.failed++;
    console.log(`FAILED  ${name}\n${error.stack}\n${problems.splice(0).join("\n")}`);
  }
  for (const context of browser.contexts()) if (!shared.includes(context)) await context.close();
}

export async function finish() {
  await browser.close();
  if (tally.passed + tally.failed) console.log(`${tally.passed} passed, ${tally.failed} failed`);
  process.exitCode = tally.failed ? 1 : 0;
}

/** Opens a page from disk. */
export const open = (file, options) => visit(pathToFileURL(file).href, pathToFileURL(scratch).href, { offline: true, ...options });

/** It may ask only for what lies under `home`. With reduced motion it starts paused, so its pictures can be compared. */
async function visit(address, home, options) {
  const page = await browser.newPage({ viewport: { width: 800, height: 420 }, reducedMotion: "reduce", ...options });
  page.setDefaultTimeout(120_000);
  const isOwn = (url) => url.startsWith(home) || url.startsWith("data:");
  page.on("console", (message) => message.type() === "error" && !REFUSAL.test(message.text()) && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (sent) => isOwn(sent.url()) || problems.push(sent.url()));
  page.on("dialog", (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  // Keeps each frame readable after it has been shown.
  await page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
      return getContext.call(this, kind, { ...options, preserveDrawingBuffer: true });
    };
  });
  await page.goto(address);
  return page;
}

export const stillness = (page) => page.waitForSelector("#scene[aria-busy=false]");

/** Waits until the workbench has done all that it was asked to. */
export const saved = (page) => page.waitForFunction(() => document.body.ariaBusy === "false" && document.querySelector("#scene")?.ariaBusy !== "true");

/**
 * Once a canvas is still: a hash of it, the share of it that is fox red, the box around that, and the middle of what
 * is as yellow as a chosen joint.
 */
export async function picture(page, id = "scene") {
  await stillness(page);
  return page.locator(`#${id}`).evaluate((canvas) => {
    const { width, height } = canvas;
    const copy = new OffscreenCanvas(width, height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, width, height);
    let [hash, red] = [0, 0];
    const [box, yellow] = [{ left: width, top: height, right: 0, bottom: 0 }, []];
    for (const byte of data) hash = (Math.imul(hash, 31) + byte) | 0;
    for (let i = 0; i < data.length; i += 4) {
      if (data[i + 3] < 255 || data[i] <= data[i + 2] + 60) continue;
      const [x, y] = [(i / 4) % width, Math.floor(i / 4 / width)];
      red++;
      [box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x)];
      [box.top, box.bottom] = [Math.min(box.top, y), Math.max(box.bottom, y)];
      if (data[i] === 0xff && data[i + 1] === 0xc9) yellow.push([x, y]);
    }
    const chosen = [0, 1].map((axis) => yellow.reduce((sum, pixel) => sum + pixel[axis], 0) / yellow.length);
    return { hash, red: red / (width * height), box, chosen, width, height };
  });
}

export async function changes(page, action, id = "scene") {
  const before = await picture(page, id);
  await action();
  assert.notEqual((await picture(page, id)).hash, before.hash, `nothing changed after ${action}`);
}

export const choose = (page, clip) => page.click(`#clips label:has([value=${clip}])`);

export async function showTab(page, tab) {
  await stillness(page);
  await page.click(`#tabs label:has([value=${tab}])`);
  await stillness(page);
}

/** Drags a joint by so many pixels, on the Joints tab. `meanwhile` runs before it is let go. */
export async function dragJoint(page, name, right, down, meanwhile) {
  await page.click("[data-view=side]");
  await page.selectOption("#joint", name);
  const [x, y] = (await picture(page, "overlay")).chosen;
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + right, y + down, { steps: 2 });
  await meanwhile?.();
  await page.mouse.up();
  await stillness(page);
}

// Looking at an animal: the picture, the controls and the layout.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { FIXTURE, changes, choose, foxconv, inScratch, open, picture, showTab, test } from "./harness.mjs";

const fox = inScratch("fox");
foxconv(FIXTURE, "--output", fox);

/** A copy of the fox under another name, for a test to edit. */
function copyOfFox(folderName, name = "fox") {
  const folder = inScratch(folderName);
  const renamed = (file) => file.replace(/^fox/, name);
  fs.mkdirSync(folder);
  for (const file of fs.readdirSync(fox)) fs.copyFileSync(path.join(fox, file), path.join(folder, renamed(file)));
  return folder;
}

function openPayload(payload, options) {
  foxconv("preview", payload, "--output", `${payload}.html`);
  return open(`${payload}.html`, options);
}

const page = await openPayload(fox);
await showTab(page, "look");

await test("the canvas shows an animal", async () => {
  const { red } = await picture(page);
  assert.ok(red > 0.02 && red < 0.5, `${red} of the canvas is red`);
  assert.equal(await page.locator("#clips input").count(), 10);
  assert.match(await page.textContent("#budgets"), /Vertices[\d,]+ of 12,000/);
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
  for (const id of ["soles", "knees", "targets", "gaze", "bones", "ruler", "skier"]) {
    await changes(page, () => page.check(`#${id}`), "overlay");
    await page.uncheck(`#${id}`);
  }
});

await test("a slope tilts the animal, and up close its legs bend to it", async () => {
  await page.selectOption("#heading", "across");
  await changes(page, () => page.fill("#slope", "25"));
  await changes(page, () => page.check("#close"));
  assert.match(await page.innerText("#caption"), /as the game bends them/);
  await page.uncheck("#close");
  await page.fill("#slope", "0");
});

await test("buttons step a frame, and Space still pauses after a click on one", async () => {
  await choose(page, "walk");
  await changes(page, () => page.click("#step-on"));
  assert.match(await page.innerText("#frame"), /^Frame 2 of \d+$/);
  await page.click("#step-back");
  await page.click("#step-back");
  await picture(page);
  assert.match(await page.innerText("#frame"), /^Frame (\d+) of \1$/);
  await page.click("#play");
  await page.click("[data-view=side]");
  await page.keyboard.press("Space");
  await picture(page);
  assert.equal(await page.innerText("#play"), "Play");
});

await test("the camera keeps a whole leap in view", async () => {
  await choose(page, "pounce");
  for (const time of ["0.2", "0.4", "0.5", "0.6", "0.8"]) {
    await page.fill("#time", time);
    const { box, width, height } = await picture(page);
    assert.ok(box.left > 0 && box.top > 0 && box.right < width - 1 && box.bottom < height - 1, JSON.stringify(box));
  }
  await choose(page, "walk");
});

await test("the eyes can be seen to follow in the opening view", async () => {
  await page.setViewportSize({ width: 1000, height: 560 });
  await page.click("[data-view=home]");
  await page.mouse.move(40, 300);
  await changes(page, () => page.mouse.move(630, 200));
  assert.ok(await page.isVisible("#inset"));
  await page.setViewportSize({ width: 800, height: 420 });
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

await test("what lies under the pointer stays there in a zoom", async () => {
  await page.click("[data-view=side]");
  const before = (await picture(page)).box;
  await page.mouse.move(before.left, before.bottom);
  for (let notch = 0; notch < 3; notch++) await page.mouse.wheel(0, 100);
  await page.waitForTimeout(300);
  const after = (await picture(page)).box;
  assert.ok(Math.abs(after.left - before.left) < 6 && after.right < before.right - 50, JSON.stringify([before, after]));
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

await test("keys look at the eyes and turn them", async () => {
  await page.check("#follow");
  await page.focus("#scene");
  for (const key of ["e", "l", "i", "j", "k"]) await changes(page, () => page.keyboard.press(key));
  assert.match(await page.innerText("#legend"), /eyes/);
  await page.uncheck("#follow");
});

await test("opening Joints leaves the camera where it was", async () => {
  await page.click("[data-view=front]");
  await page.keyboard.press("-");
  const before = await picture(page);
  await showTab(page, "joints");
  await showTab(page, "look");
  const { box } = await picture(page);
  assert.ok(Object.keys(box).every((side) => Math.abs(box[side] - before.box[side]) < 8), JSON.stringify([before.box, box]));
});

await test("the skier is in view after a zoom, and stays there in the next", async () => {
  const covered = async () => {
    await picture(page);
    return page.locator("#overlay").evaluate((canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.filter((byte, i) => i % 4 === 3 && byte).length);
  };
  const zoom = async () => {
    for (let step = 0; step < 5; step++) await page.keyboard.press("+");
  };
  await page.click("[data-view=side]");
  await zoom();
  await page.check("#skier");
  assert.ok((await covered()) > 2000);
  await zoom();
  assert.ok((await covered()) > 2000);
  await page.uncheck("#skier");
  await page.click("[data-view=home]");
});

await test("the page says where the height is taken, what the slope is, and why the script's fox slides", async () => {
  assert.match(await page.innerText("#size"), /^\d+ cm long, \d+ cm tall, [\d.]+ cm at the shoulders$/);
  assert.ok(await page.isVisible("label[for=slope]:text-is('Slope')"));
  assert.match(await page.textContent("#warnings"), /paws slide[^]*published fox mod[^]*based_on = "fox-anatomy-planted"/);
});

await test("a one-shot plays to its end and holds it", async () => {
  await choose(page, "pounce");
  await page.selectOption("#speed", "2");
  await page.click("#play");
  await picture(page);
  assert.deepEqual([await page.innerText("#clock"), await page.innerText("#play")], ["1.20 s", "Replay"]);
});

await test("on a phone the animal, its controls and its first warning are all in view", async () => {
  foxconv(FIXTURE, "--no-pipeline", "--output", inScratch("guessed"));
  const page = await openPayload(inScratch("guessed"), { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true });
  const assertInView = async (...selectors) => {
    for (const selector of selectors) {
      const { x, y, width, height } = await page.locator(selector).first().boundingBox();
      assert.ok(x >= 0 && y >= 0 && x + width <= 390.5 && y + height <= 720.5, `${selector} is out of view`);
    }
  };
  const controls = ["#scene", "#clips", "#play", "#step-on", "#time", "#frame", "#speed", "#tabs"];
  assert.ok((await picture(page)).red > 0.02);
  await assertInView(...controls, "#warnings li p");
  assert.doesNotMatch(await page.innerText("#warnings"), /`/);
  await showTab(page, "look");
  await changes(page, () => page.tap("#gaze"), "overlay");
  await assertInView(...controls, "#gaze");
  await page.setViewportSize({ width: 320, height: 600 });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 320));
  for (const width of [320, 360, 500]) {
    await page.setViewportSize({ width, height: 600 });
    assert.ok((await page.locator("#time").boundingBox()).width > 150, `the time slider is short at ${width}`);
  }
});

await test("paws that slide are told on the clip's button and over the picture", async () => {
  const folder = copyOfFox("skating");
  const recordPath = path.join(folder, "fox-build.json");
  const record = JSON.parse(fs.readFileSync(recordPath));
  [record.clips.walk.slide, record.clips.trot.slide] = [0.89, 0];
  fs.writeFileSync(recordPath, JSON.stringify(record));
  const page = await openPayload(folder);
  await picture(page);
  for (const place of ["#caption", "#clips label:has([value=walk])"]) assert.match(await page.innerText(place), /slides? 89%/);
  await choose(page, "trot");
  await picture(page);
  assert.equal(await page.textContent("#caption"), "");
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
  const page = await openPayload(folder);
  assert.ok((await picture(page)).red > 0.02);
  const shown = await Promise.all(["#name", "#credits", "#notes", "#warnings li p"].map((id) => page.textContent(id)));
  assert.deepEqual(shown, [name, hostile, hostile, hostile]);
  assert.deepEqual([await page.locator("img").count(), await page.locator("script").count()], [0, 2]);
});

await test("a payload with no record, rigs or snow plays too", async () => {
  const folder = copyOfFox("bare");
  for (const file of fs.readdirSync(folder).filter((file) => /json$|txt$|^snow-coat/.test(file))) {
    fs.rmSync(path.join(folder, file));
  }
  const page = await openPayload(folder);
  await changes(page, () => page.fill("#time", "0.3"));
  await showTab(page, "look");
  assert.deepEqual([await page.isDisabled("#bones"), await page.isHidden("#snow")], [true, true]);
  for (const toggle of await page.locator(".switches label:has([data-needs])").allInnerTexts()) assert.match(toggle, /Only for an animal|has no skeleton/);
  await showTab(page, "joints");
  assert.match(await page.innerText("#no-joints"), /no skeleton/);
});

// Fixing an animal: the index, the cures, dragging a joint and the reload.

import assert from "node:assert/strict";
import fs from "node:fs";
import { FIXTURE, choose, dragJoint, foxconv, inScratch, open, picture, showTab, stillness, test, watching } from "./harness.mjs";

const SOURCE = `source.file = ${JSON.stringify(FIXTURE)}\n`;
const readJson = (...steps) => JSON.parse(fs.readFileSync(inScratch(...steps)));
const pivotsOf = (name) => Object.fromEntries(readJson("out", name, `${name}-rig.json`).bones.map((bone) => [bone.name, bone.pivot_cm]));
const ownPage = (name) => inScratch("out", name, "_preview", `${name}.html`);

/** Saves a pipeline under a watch, and waits until the page has reloaded. */
async function saveAndReload(page, file, text) {
  const reloaded = page.waitForEvent("load");
  fs.writeFileSync(inScratch(file), text);
  await reloaded;
  await stillness(page);
}

await test("the index shows every animal with its state, and each page leads back to it", async () => {
  fs.writeFileSync(inScratch("guessed.toml"), SOURCE);
  fs.writeFileSync(inScratch("cut.glb"), "glTF");
  assert.throws(() => foxconv("batch", FIXTURE, "cut.glb", "--preview", "-o", "herd"), { status: 1 });
  foxconv("batch", "guessed.toml", "--preview", "-o", "herd");
  const page = await open(inScratch("herd", "_preview", "index.html"), { viewport: { width: 1000, height: 700 } });
  assert.deepEqual(await page.locator("h2 b").allInnerTexts(), ["cut", "guessed", "fox"]);
  const [failed, warned, ready] = await page.locator("li").allInnerTexts();
  assert.match(failed, /Failed[^]*cut short/);
  assert.match(warned, /\d warnings?[^]*cm at the shoulders[^]*dropped as/);
  assert.match(ready, /Ready[^]*paws slide in walk[^]*published fox mod/);
  await page.waitForFunction(() => document.images.length === 2 && [...document.images].every((image) => image.naturalWidth));

  foxconv("guessed.toml", "--height", "77", "--preview", "-o", "herd/guessed");
  await page.click("a:has(b:text-is('guessed'))");
  await stillness(page);
  assert.match(await page.innerText("#size"), /77 cm at the shoulders/);
  await page.click("#back");
  assert.match(await page.innerText("li:has(b:text-is('guessed'))"), /77 cm/);
});

await test("a watched page reloads with its view and clip, and shows an error until it is corrected", async () => {
  const pipeline = (height) => `${SOURCE}orient.height = ${height}\n`;
  fs.writeFileSync(inScratch("live.toml"), pipeline(40));
  await watching(["live.toml"], async () => {
    const page = await open(ownPage("live"));
    await showTab(page, "look");
    await choose(page, "trot");
    await page.fill("#time", "0.3");
    await page.fill("#snow", "3");
    await page.focus("#scene");
    for (const key of ["ArrowLeft", "ArrowLeft", "-"]) await page.keyboard.press(key);
    await page.mouse.move(790, 5);
    const before = await picture(page);

    await saveAndReload(page, "live.toml", pipeline(30));
    assert.match(await page.innerText("#size"), /30 cm at the shoulders/);
    assert.equal(await page.inputValue("#clips :checked"), "trot");
    assert.ok((await picture(page)).red < 0.8 * before.red);

    fs.writeFileSync(inScratch("live.toml"), pipeline("tall"));
    await page.waitForSelector("#failure");
    assert.match(await page.innerText("#failure"), /live\.toml:2/);

    await saveAndReload(page, "live.toml", pipeline(40));
    assert.ok(await page.isHidden("#failure"));
    assert.equal((await picture(page)).hash, before.hash);
  });
});

await test("a failed animal's card opens a page that tells the failure", async () => {
  fs.writeFileSync(inScratch("spoilt.toml"), `${SOURCE}based_on = "fox-anatomy"\nname = "spoilt"\n`);
  foxconv("batch", "spoilt.toml", "--preview", "-o", "flock");
  fs.appendFileSync(inScratch("spoilt.toml"), 'species = "wollf"');
  assert.throws(() => foxconv("batch", "spoilt.toml", "--preview", "-o", "flock"), { status: 1 });
  const page = await open(inScratch("flock", "_preview", "index.html"));
  await page.click("a:has(b:text-is('spoilt'))");
  await showTab(page, "warnings");
  assert.match(await page.innerText("#panels"), /could not be converted[^]*did you mean wolf/);
  assert.doesNotMatch(await page.innerText("#panels"), /Nothing needs/);
});

await test("a watch that starts on a broken file shows the error, follows a new name, and is seen to stop", async () => {
  const pipeline = (name) => `name = "${name}"\n${SOURCE}based_on = "fox-anatomy"\n`;
  fs.writeFileSync(inScratch("late.toml"), `${pipeline("first")}[orient`);
  await watching(["late.toml"], async (stop) => {
    const page = await open(ownPage("first"));
    await page.waitForSelector("#failure:has-text('late.toml:4')");
    await saveAndReload(page, "late.toml", pipeline("first"));
    await saveAndReload(page, "late.toml", pipeline("second"));
    assert.equal(await page.innerText("#name"), "second");
    await page.waitForSelector("#live.ready:has-text('Reloads by itself')");
    stop();
    await page.waitForSelector("#live.warned:has-text('stopped')");
    await page.close();
  });

  foxconv("late.toml", "--preview");
  fs.appendFileSync(inScratch("late.toml"), "hieght = 3");
  await watching(["late.toml"], async () => {
    const page = await open(ownPage("second"));
    await page.waitForSelector("#failure:has-text('hieght')");
    assert.ok((await picture(page)).red > 0.02);
  });
});

await test("a dragged joint gives lines that move it and its twin there", async () => {
  // The height makes the download's units differ from the game's centimetres.
  const pipeline = `${SOURCE}orient.height = 60\n`;
  fs.writeFileSync(inScratch("bent.toml"), pipeline);
  await watching(["bent.toml"], async () => {
    const [page, before] = [await open(ownPage("bent"), { viewport: { width: 1000, height: 560 } }), pivotsOf("bent")];
    await showTab(page, "joints");
    await dragJoint(page, "front_r_lower", 9, -16);
    const lines = await page.innerText("#lines");
    assert.match(lines, /^\[joints\]\nfront_l_lower = \[.+\]\nfront_r_lower = \[.+\]$/);
    const figures = () => page.locator("#figures input").evaluateAll((inputs) => inputs.map((input) => input.valueAsNumber));
    const dragged = await figures();

    await saveAndReload(page, "bent.toml", pipeline + lines);
    const after = pivotsOf("bent");
    const [left, right] = ["front_l_lower", "front_r_lower"].map((name) => after[name].map((value, axis) => value - before[name][axis]));
    assert.ok(right[0] > 1 && right[2] > 1.5 * right[0] && Math.abs(right[1]) < 0.1, `it moved by ${right}`);
    assert.ok(left.every((value, axis) => Math.abs(value - right[axis]) < 0.1), `its twin moved by ${left}`);
    const pinned = await figures();
    assert.ok(pinned.every((value, axis) => Math.abs(value - dragged[axis]) < 0.1), `${pinned} is not ${dragged}`);

    // Later lines replace the earlier ones, so they must repeat them.
    await page.uncheck("#mirror");
    await dragJoint(page, "rear_r_lower", 10, 0);
    assert.ok((await page.innerText("#lines")).startsWith(`${lines}\nrear_r_lower = `));
    assert.doesNotMatch(await page.innerText("#lines"), /rear_l/);
    await page.keyboard.press("Control+z");
    await stillness(page);
    assert.doesNotMatch(await page.textContent("#lines"), /rear_r/);

    // Ctrl+Z in a figure's box takes back the move, and not only the box's text.
    const [box, found] = [page.locator("#figures input").first(), await figures()];
    await box.fill(String(found[0] + 1));
    await box.press("Enter");
    await stillness(page);
    assert.match(await page.textContent("#lines"), /rear_r/);
    await box.press("Control+z");
    await stillness(page);
    assert.deepEqual([await figures(), await page.textContent("#lines")], [found, lines]);
  });
});

await test("the joints that a pipeline declares can be dragged too", async () => {
  const pipeline = `based_on = "fox-anatomy"\nname = "declared"\n${SOURCE}`;
  fs.writeFileSync(inScratch("declared.toml"), pipeline);
  foxconv("declared.toml", "--preview");
  const [page, before] = [await open(ownPage("declared"), { viewport: { width: 1000, height: 560 } }), pivotsOf("declared")];
  await showTab(page, "joints");
  await dragJoint(page, "head", 0, -15);
  fs.writeFileSync(inScratch("declared.toml"), pipeline + (await page.innerText("#lines")));
  foxconv("declared.toml");
  const after = pivotsOf("declared");
  assert.ok(after.head[2] > before.head[2] + 1);
  assert.deepEqual({ ...after, head: before.head }, before);
});

await test("pasting each warning's cure settles it", async () => {
  fs.writeFileSync(inScratch("slug.obj"), "v 3 0.5 0\nv -3 0.5 0\nv 0 1 0\nv 0 0 0.6\nf 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n");
  foxconv("slug.obj", "--preview");
  const page = await open(ownPage("slug"));
  await stillness(page);
  const shown = await page.locator("#warnings li").evaluateAll((items) => items.map((item) => [item.innerText, item.querySelector("pre")?.innerText]));
  const cures = shown.filter(([, lines]) => lines);
  assert.ok(cures.length >= 2 && cures.length === shown.length - 1, "only its owner knows the licence");
  // Each line goes under the heading that the page names.
  const pasted = cures.map(([advice, lines]) => `${advice.match(/Under \[(.+?)\], write/)[1]}.${lines}`);
  fs.writeFileSync(inScratch("slug.toml"), [...pasted, "credits.licence = 'CC0'"].join("\n"));
  foxconv("slug.obj", "--pipeline", "slug.toml", "--deny-warnings");
});

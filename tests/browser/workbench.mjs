// The workbench, as a new user meets it. tests/cli/workbench has its guards.

import assert from "node:assert/strict";
import fs from "node:fs";
import { FIXTURE, dragJoint, editing, foxconv, inScratch, picture, saved, showTab, test } from "./harness.mjs";

const read = (...steps) => fs.readFileSync(inScratch(...steps), "utf8");
const field = (page, key) => page.locator(`[id="${key}"]`);
const resetOf = (page, key) => page.locator(`[id="${key}"] + .reset`);

async function press(page, label) {
  await page.click(`button:visible:text-is("${label}")`);
  await saved(page);
}

async function enter(page, key, text) {
  await field(page, key).selectText();
  await page.keyboard.type(text);
  await field(page, key).press("Enter");
  await saved(page);
}

/** Each file is its name and its bytes. */
async function drop(page, files) {
  const encoded = files.map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]);
  await page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) dataTransfer.items.add(new File([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))], name));
    document.body.dispatchEvent(Object.assign(new Event("drop", { bubbles: true, cancelable: true }), { dataTransfer }));
  }, encoded);
  await saved(page);
}

/** An OBJ object: a closed spindle around a centre, with these half lengths. */
function spindle(name, [x, y, z], [length, height, width]) {
  const points = [[length, 0, 0], [-length, 0, 0], [0, height, 0], [0, -height, 0], [0, 0, width], [0, 0, -width]];
  const faces = ["135", "154", "146", "163", "253", "245", "264", "236"].map((face) => [...face].map((corner) => corner - 7));
  return [`o ${name}`, ...points.map(([a, b, c]) => `v ${x + a} ${y + b} ${z + c}`), ...faces.map((face) => `f ${face.join(" ")}`), ""].join("\n");
}

/** A pipeline with every guess left open, and the user's comments. */
function guessedFox(folder) {
  const text = `# My fox\nversion = 2\n\n[source]\nfile = ${JSON.stringify(FIXTURE)} # from the fixtures\n`;
  fs.mkdirSync(inScratch(folder));
  fs.writeFileSync(inScratch(folder, "fox.toml"), text);
  return text;
}

await test("workbench: from dropped downloads to a package, with no text editor", () =>
  editing("first", [], async (page) => {
    assert.ok(await page.isDisabled("#build"));
    await drop(page, [["fox-anatomy.zip", fs.readFileSync(FIXTURE)], ["slug.obj", spindle("Slug", [0, 1, 0], [3, 1, 1])], ["cut.glb", "glTF"]]);
    assert.match(await page.innerText("#refusal"), /^cut\.glb: [^]*cut short/);
    await page.waitForFunction(() => document.images.length === 2 && [...document.images].every((image) => image.naturalWidth));
    assert.match(await page.innerText("#animals"), /fox\s+Ready[^]*paws slide[^]*slug\s+\d warnings?[^]*licence is unknown/);

    await page.click("a:has(b:text-is('fox'))");
    await page.waitForSelector("#clips .badge");
    await press(page, "Use those");
    assert.equal(await page.locator("#clips .badge").count(), 0);
    await page.click("#back");
    await page.waitForSelector("#animals .ready");

    await page.click("li:has(b:text-is('slug')) button:text-is('Remove')");
    await enter(page, "animals.fox.count", "3");
    await enter(page, "mod.name", "Räv valley");
    await enter(page, "mod.authors", "Ann");
    await press(page, "Build the mod");
    const built = await page.innerText("#package");
    assert.ok(built.endsWith("ann.rav-valley-0.1.0.skieomod"), built);
    foxconv("check", built);
    assert.deepEqual(JSON.parse(read("first", "my-mod", "Assets", "animals.json")).animals.map(({ name }) => name), ["fox"]);
    assert.match(read("first", "my-mod", "foxconv.toml"), /\[animals\.fox\]\ncount = 3/);

    // Maps may know the id by now.
    await enter(page, "mod.name", "Foxes");
    assert.deepEqual([await field(page, "mod.id").inputValue(), await page.isHidden("#built")], ["ann.rav-valley", true]);
  }));

// Only Chromium lets a test drag real files, so this one's name is not like the others'.
await test("a folder that is dragged onto an animal's page is added with its textures", () => {
  fs.mkdirSync(inScratch("Red Slug", "source"), { recursive: true });
  fs.writeFileSync(inScratch("Red Slug", "source", "model.obj"), `mtllib model.mtl\nusemtl red\n${spindle("Slug", [0, 1, 0], [3, 1, 1])}`);
  fs.writeFileSync(inScratch("Red Slug", "source", "model.mtl"), "newmtl red\nKd 0.8 0.1 0");
  fs.writeFileSync(inScratch("Red Slug", ".DS_Store"), "");
  return editing("folder", [FIXTURE], async (page) => {
    const session = await page.context().newCDPSession(page);
    const data = { items: [], files: [inScratch("Red Slug")], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) await session.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
    await page.waitForSelector("#name:text-is('red_slug')");
    assert.ok((await picture(page)).red > 0.02);
  });
});

await test("workbench: species, size, facing and coat are saved, undone, and given back to foxconv", () => {
  const original = guessedFox("kind");
  return editing("kind", ["fox.toml"], async (page) => {
    const [first, size] = [await picture(page), await page.innerText("#size")];
    await showTab(page, "kind");
    await enter(page, "orient.height", "61");
    assert.match(await page.innerText("#size"), /61 cm at the shoulders/);
    assert.equal(read("kind", "fox.toml"), `${original}\n[orient]\nheight = 61\n`);
    await page.keyboard.press("Control+z");
    await saved(page);
    assert.deepEqual([read("kind", "fox.toml"), await page.innerText("#size")], [original, size]);
    assert.ok(size.includes(` ${Number(Number(await field(page, "orient.height").inputValue()).toFixed(1))} cm at`));

    await enter(page, "species", "wollf");
    assert.match(await page.innerText("#refusal"), /did you mean wolf/);
    assert.equal(await field(page, "species").inputValue(), "fox");
    await enter(page, "species", "wolf");
    assert.ok((await field(page, "orient.height").inputValue()) > 60);
    await resetOf(page, "species").click();
    await saved(page);
    assert.equal(read("kind", "fox.toml"), original);

    await press(page, "Turn it around");
    assert.match(read("kind", "fox.toml"), /forward = "-x"\nup = "\+y"/);
    assert.notEqual((await picture(page)).hash, first.hash);
    await page.click("#reset-facing");
    await showTab(page, "coat");
    await field(page, "coat.bleach").fill("1");
    await saved(page);
    assert.ok((await picture(page)).red < first.red / 4);
    await press(page, "Undo");
    assert.ok(Math.abs((await picture(page)).red / first.red - 1) < 0.02);
  });
});

await test("workbench: a warning's button cures it, and a text editor's change shows and is kept", () => {
  guessedFox("cures");
  return editing("cures", ["fox.toml"], async (page, stop) => {
    assert.match(await page.innerText("#warnings"), /dropped as/i);
    await press(page, "Nothing is missing");
    assert.equal(await page.innerText("#warning-count"), "0");

    fs.appendFileSync(inScratch("cures", "fox.toml"), "\n# Typed\n[orient]\nhieght = 33\n");
    await page.waitForSelector("#failure:has-text('hieght')");
    await press(page, "Correct it");
    assert.match(await page.innerText("#size"), /33 cm at the shoulders/);
    await press(page, "Undo");
    await press(page, "Undo");
    assert.match(read("cures", "fox.toml"), /# Typed\n\[orient\]\nhieght = 33/);
    assert.doesNotMatch(read("cures", "fox.toml"), /drop/);

    stop();
    await page.waitForSelector("#live.failed:text-is('Stopped')");
  });
});

await test("workbench: a dragged joint is saved, and one outside the skin is marked meanwhile", () => {
  guessedFox("joints");
  const knee = () => JSON.parse(read("joints", "out", "fox", "fox-rig.json")).bones.find(({ name }) => name === "front_r_lower").pivot_cm;
  return editing("joints", ["fox.toml"], async (page) => {
    const found = knee();
    await showTab(page, "joints");
    await dragJoint(page, "front_r_lower", 0, -14, async () => {
      await picture(page);
      assert.equal(await page.textContent("#misplaced"), "");
    });
    await saved(page);
    assert.match(read("joints", "fox.toml"), /\[joints\]\nfront_r_lower = \[.+\]\nfront_l_lower = \[.+\]\n$/);
    assert.ok(knee()[2] > found[2] + 1);

    await dragJoint(page, "front_r_lower", 70, 0, () => page.waitForSelector("#misplaced:has-text('front_r_lower is outside the skin')"));
    await saved(page);
    assert.match(await page.textContent("#warnings"), /front_r_lower lies outside the skin/);
    await press(page, "↺ Guess this joint");
    assert.deepEqual(knee(), found);
  });
});

await test("workbench: a click drops a part, and a tick brings it back", () => {
  const hostile = "<img/src=x/onerror=alert(1)>";
  fs.writeFileSync(inScratch("snail.obj"), spindle("Body", [0, 1, 0], [4, 1, 1]) + spindle(hostile, [0, 2, 0], [1.5, 1.5, 1.2]));
  return editing("parts", [inScratch("snail.obj")], async (page) => {
    const pipeline = () => read("parts", "my-mod", "animals", "snail.toml");
    await showTab(page, "parts");
    await page.click("[data-view=side]");
    const { width, height } = await picture(page);
    await page.mouse.click(width / 2, 0.42 * height);
    await saved(page);
    assert.ok(pipeline().includes(`drop = ["${hostile}"]`), pipeline());
    assert.deepEqual(await page.locator("#part-list label:not(:has(:checked))").allInnerTexts(), [hostile]);

    await page.mouse.click(width / 2, height / 2);
    assert.match(await page.innerText("#refusal"), /all that there is/);
    await page.click("#part-list input:not(:checked)");
    await saved(page);
    assert.ok(!pipeline().includes(hostile) && (await page.locator("#part-list :checked").count()) === 2);
  });
});

await test("workbench: a clip is given another take", () => {
  foxconv("export", FIXTURE, "--pipeline", "fox-anatomy-planted", "-o", "rigged.glb");
  const takesOf = (clip) => JSON.parse(read("clips", "my-mod", "out", "rigged", "rigged-build.json")).clips[clip].takes;
  return editing("clips", [inScratch("rigged.glb")], async (page) => {
    const [walk, trot] = ["walk", "trot"].map(takesOf);
    await showTab(page, "clips");
    for (const [label, takes] of [["trot", trot], ["Made by foxconv", undefined]]) {
      await field(page, "clip.walk").selectOption({ label });
      await saved(page);
      assert.deepEqual(takesOf("walk"), takes);
    }
    await resetOf(page, "clip.walk").click();
    await saved(page);
    assert.deepEqual(takesOf("walk"), walk);
  });
});

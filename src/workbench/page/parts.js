// The Parts tab: a list of the download's parts, and dropping one with a click on it.

/** In pixels. A press that moves farther turns the view. */
const CLICK_REACH = 4;
const PART_KEYS = [["parts", "drop"], ["parts", "keep"]];

const addTo = (list, names) => set(["parts", list], [...new Set([...(file.own(["parts", list]) ?? []), ...names])]);

function takeFrom(list, name) {
  const names = file.own(["parts", list]);
  return names?.includes(name) ? [set(["parts", list], names.filter((other) => other !== name))] : [];
}

const shownParts = () => new Set(contents.vertex_parts.flat().map((index) => contents.parts[index]));

function dropPart(name) {
  if (shownParts().size === 1) return tellRefusal(`\`${name}\` is all that there is of the animal, so it stays.`);
  return file.edit(() => [...takeFrom("keep", name), addTo("drop", [name])]);
}

/** It is listed under `keep` only if need be, since that also keeps a plinth which is one part with it. */
async function bringBack(name) {
  if (takeFrom("drop", name).length) await file.edit(() => takeFrom("drop", name));
  if (!shownParts().has(name)) await file.edit(() => [addTo("keep", [name])]);
}

/** Each drawn triangle that faces the camera: its part's name, its corners as pixels, and how far away it is. */
function facingTriangles({ animal, camera }, pose) {
  const [project, eye] = [camera.projector(), camera.position];
  return contents.vertex_parts.flatMap((parts, section) => {
    const points = parts.map((_, vertex) => positionOf(pose.sections[section], vertex + 1));
    const [pixels, { indices }, triangles] = [points.map(project), animal.sections[section], []];
    for (let i = 0; i < indices.length; i += 3) {
      const corners = [pixels[indices[i]], pixels[indices[i + 1]], pixels[indices[i + 2]]];
      if (sideOf(...corners) < 0) triangles.push({ name: contents.parts[parts[indices[i]]], corners, depth: distance(points[indices[i]], eye) });
    }
    return triangles;
  });
}

/** Negative if the three pixels run anticlockwise. */
const sideOf = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);

function partAt(triangles, pixel) {
  const covers = ({ corners }) => corners.every((corner, i) => sideOf(corner, corners[(i + 1) % 3], pixel) <= 0);
  return triangles.filter(covers).sort((a, b) => a.depth - b.depth)[0]?.name;
}

/** Lights the part under the pointer, or the one whose line in the list is. */
function listenForParts(viewer) {
  const { canvas, overlay } = viewer;
  let [pressed, listed] = [null, null];
  viewer.decorate = (pose) => {
    const triangles = currentTab() === "parts" && (listed || viewer.pointer) ? facingTriangles(viewer, pose) : [];
    const name = listed ?? partAt(triangles, viewer.pointer);
    const shape = new Path2D();
    for (const { corners } of triangles.filter((triangle) => triangle.name === name)) {
      shape.moveTo(...corners[2]);
      corners.forEach((corner) => shape.lineTo(...corner));
    }
    overlay.context.fillStyle = `${HIGHLIGHT}99`;
    overlay.context.fill(shape);
    if (name && !listed) overlay.text(`Click to drop ${name}`, [viewer.pointer[0], viewer.pointer[1] - 18]);
  };
  canvas.addEventListener("pointerdown", (event) => (pressed = pixelOf(event)));
  canvas.addEventListener("pointerup", (event) => {
    const pixel = pixelOf(event);
    const isClick = event.button === 0 && pressed && Math.hypot(pixel[0] - pressed[0], pixel[1] - pressed[1]) <= CLICK_REACH;
    const name = isClick && currentTab() === "parts" && partAt(facingTriangles(viewer, viewer.player.pose()), pixel);
    if (name) dropPart(name);
  });
  const light = (name) => {
    listed = name;
    viewer.redraw();
  };
  byId("part-list").addEventListener("pointerover", ({ target }) => light(target.closest("label")?.textContent));
  byId("part-list").addEventListener("pointerleave", () => light(null));
}

function choiceFields() {
  const { models = [], settled } = contents ?? {};
  const model = new Field(file, "Model", ["source", "model"], menu(models.map((name) => [name, name])));
  const animal = new Field(file, "Animal", ["parts", "animal"], input("number", { min: 0 }), { hint: "Its number, where the model holds several. With 0 they all stay." });
  return [...(models.length > 1 ? [model] : []), ...((settled?.parts.animal ?? file.own(animal.path)) === undefined ? [] : [animal])];
}

function partsTab() {
  byId("reset-parts").onclick = () => file.edit(PART_KEYS.map(unset));
  return () => {
    const choices = choiceFields();
    refill("choice-fields", choices.map(({ node }) => node));
    byId("choice-fields").closest("section").hidden = choices.length === 0;
    showGuesses(choices);
    byId("reset-parts").disabled = PART_KEYS.every((path) => file.own(path) === undefined);
    if (!contents) return;
    const [shown, isDeclared] = [shownParts(), contents.settled.section.length > 0];
    const advice = isDeclared ? "Its pipeline chooses the parts itself, under `[[section]]`." : "Click a part of the animal to drop it, such as a saddle or a stand. Tick one here to bring it back.";
    setText("parts-advice", advice);
    const line = (name, i) => {
      const box = input("checkbox", { id: `part-${i}`, checked: shown.has(name), disabled: isDeclared });
      box.onclick = (event) => {
        // The tick follows what the conversion shows.
        event.preventDefault();
        (shown.has(name) ? dropPart : bringBack)(name);
      };
      return element("label", {}, box, name);
    };
    refill("part-list", contents.parts.map(line));
  };
}


// What the buttons, the sliders and the keys do.

/** What a key does, if anything. A focused control keeps the keys that it needs. */
function actionFor({ animal, player, camera, canvas, editor }, event, wasTabbedTo) {
  const { key, shiftKey, target } = event;
  if (target.matches("[type=number]") || event.altKey) return null;
  if (event.ctrlKey || event.metaKey) return key === "z" && currentTab() === "joints" && (() => editor.undo());
  // A control keeps its focus after a click, but only someone who came by keyboard means Space for it.
  if (key === " ") return !(wasTabbedTo && target.matches("button, select, [type=checkbox]")) && (() => player.toggle());
  if (target.id === "joint") return null;
  const arrow = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key];
  if (arrow && (target === canvas || !target.matches("input, select, #panels"))) {
    const [right, down] = arrow;
    return () => (shiftKey ? camera.pan(20 * right, 20 * down) : camera.turn(-right / 10, down / 10));
  }
  const skip = (count) => player.choose(animal.clips.at((player.clip.index + count) % animal.clips.length));
  return {
    ",": () => player.stepFrames(-1),
    ".": () => player.stepFrames(1),
    "+": () => camera.zoom(1.2),
    "=": () => camera.zoom(1.2),
    "-": () => camera.zoom(1 / 1.2),
    p: () => skip(-1),
    n: () => skip(1),
  }[key.toLowerCase()];
}

function listen(viewer) {
  const { animal, player, canvas } = viewer;
  const on = (target, type, handle = () => {}) =>
    target.addEventListener(type, (event) => {
      handle(event);
      viewer.redraw();
    });
  on(byId("clips"), "input", ({ target }) => player.choose(animal.clips.find((clip) => clip.name === target.value)));
  on(byId("play"), "click", () => player.toggle());
  on(byId("step-back"), "click", () => player.stepFrames(-1));
  on(byId("step-on"), "click", () => player.stepFrames(1));
  on(byId("time"), "pointerdown", () => (player.playing = false));
  on(byId("time"), "input", ({ target }) => {
    player.playing = false;
    player.seek(target.valueAsNumber);
  });
  for (const id of ["speed", "slope", "heading", "close"]) on(byId(id), "input", () => viewer.readControls());
  on(byId("panels"), "input");
  on(byId("tabs"), "input", () => viewer.enterTab());
  for (const button of byId("views").children) on(button, "click", () => viewer.showView(button.dataset.view));
  on(canvas, "pointermove", (event) => (viewer.pointer = pixelOf(event)));
  on(canvas, "pointerleave", () => (viewer.pointer = null));

  let wasTabbedTo = false;
  document.addEventListener("pointerdown", () => (wasTabbedTo = false), { capture: true });
  on(document, "keydown", (event) => {
    wasTabbedTo ||= event.key === "Tab";
    const action = actionFor(viewer, event, wasTabbedTo);
    if (!action) return;
    event.preventDefault();
    action();
  });
  // A laptop that wakes from sleep may have dropped the context. Cancelling the event asks for it back.
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  on(canvas, "webglcontextrestored", () => (viewer.scene = new Scene(canvas, animal)));
  viewer.editor.listen(on, viewer);
  viewer.camera.listen(() => viewer.redraw());
  new ResizeObserver(() => viewer.redraw()).observe(canvas);
}


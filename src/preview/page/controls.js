// What the buttons, the sliders and the keys do.

/** What a key does, if anything. A focused control keeps the keys that it needs. */
function actionFor(viewer, event, wasTabbedTo) {
  const { animal, player, camera, canvas } = viewer;
  const { key, shiftKey, target } = event;
  if (isTextBox(target) || event.altKey || event.ctrlKey || event.metaKey) return null;
  // A control keeps its focus after a click, but only someone who came by keyboard means Space for it.
  if (key === " ") return !(wasTabbedTo && target.matches("button, select, summary, [type=checkbox], [type=color]")) && (() => player.toggle());
  if (target.matches("#panels select")) return null;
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
    e: () => animal.aim && viewer.showView("eyes"),
    i: () => viewer.turnEyes([0, 1]),
    j: () => viewer.turnEyes([-1, 0]),
    k: () => viewer.turnEyes([0, -1]),
    l: () => viewer.turnEyes([1, 0]),
  }[key.toLowerCase()];
}

byId("tabs").addEventListener("input", () => showTab(currentTab()));

function listen(viewer) {
  const { canvas } = viewer;
  const on = (target, type, handle = () => {}) =>
    target.addEventListener(type, (event) => {
      handle(event);
      viewer.redraw();
    });
  on(byId("clips"), "input", ({ target }) => viewer.player.choose(viewer.animal.clips.find((clip) => clip.name === target.value)));
  on(byId("play"), "click", () => viewer.player.toggle());
  on(byId("step-back"), "click", () => viewer.player.stepFrames(-1));
  on(byId("step-on"), "click", () => viewer.player.stepFrames(1));
  on(byId("time"), "pointerdown", () => (viewer.player.playing = false));
  on(byId("time"), "input", ({ target }) => {
    viewer.player.playing = false;
    viewer.player.seek(target.valueAsNumber);
  });
  for (const id of ["speed", "slope", "heading", "close"]) on(byId(id), "input", () => viewer.readControls());
  on(byId("skier"), "input", ({ target }) => target.checked && viewer.frameAll());
  on(byId("panels"), "input");
  on(byId("tabs"), "input", () => viewer.enterTab());
  for (const button of byId("views").children) on(button, "click", () => viewer.showView(button.dataset.view));
  on(canvas, "pointermove", (event) => Object.assign(viewer, { pointer: pixelOf(event), glance: null }));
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
  on(canvas, "webglcontextrestored", () => {
    viewer.scene = new Scene(canvas);
    viewer.scene.take(viewer.animal);
  });
  viewer.editor.listen(on, viewer);
  viewer.camera.listen(() => viewer.redraw());
  new ResizeObserver(() => viewer.redraw()).observe(canvas);
}


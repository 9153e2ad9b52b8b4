// Joins the controls to the player and the camera. It draws only while something moves or has changed.

class Viewer {
  /** The pointer's place over the scene, in CSS pixels. */
  pointer = null;
  /** When the last frame was drawn, while frames follow one another. */
  drawnAt = null;
  requested = false;

  constructor(animal) {
    fillPanel(animal);
    this.animal = animal;
    this.canvas = byId("scene");
    this.scene = new Scene(this.canvas, animal);
    this.overlay = new Overlay(byId("overlay"), animal);
    this.camera = new Camera(this.canvas, animal.bounds);
    this.player = new Player(animal);
    this.player.playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  }

  redraw() {
    if (!this.requested) requestAnimationFrame((now) => this.draw(now));
    this.requested = true;
    this.canvas.ariaBusy = "true";
  }

  draw(now) {
    const { animal, player, camera } = this;
    // After a spell in a background tab, the clip carries on from where it was.
    player.advance(Math.min((now - (this.drawnAt ?? now)) / 1000, 0.25));
    const show = { coat: byId("snow").valueAsNumber };
    for (const toggle of byId("toggles").querySelectorAll("input")) show[toggle.id] = toggle.checked;
    const pose = player.pose();
    if (show.follow && this.pointer) {
      const target = camera.pointUnder(this.pointer);
      for (const group of animal.aim?.groups ?? []) aimEye(group, pose.sections[group.section - 1], target);
    }
    for (const canvas of [this.canvas, byId("overlay")]) {
      const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    }
    this.scene.draw(camera, player, pose, show);
    this.overlay.draw(camera, player, pose, show);
    updatePanel(animal, player, show.coat);

    this.requested = false;
    this.drawnAt = player.moving ? now : null;
    if (player.moving) this.redraw();
    else this.canvas.ariaBusy = "false";
  }

  showView(view) {
    if (view !== "eyes") return this.camera.show(view);
    const { sections } = this.player.pose();
    const centres = this.animal.aim.groups.map((group) => eyeFrame(group, sections[group.section - 1]).centre);
    const centre = scale(centres.reduce(add), 1 / centres.length);
    this.camera.show(view, { centre, size: Array(3).fill(this.animal.bounds.radius / 4) });
  }

  /** What a key does, if anything. The focused control keeps the keys that it needs. */
  actionFor({ key, shiftKey, target }) {
    const { player, camera } = this;
    const { clips } = this.animal;
    const arrow = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key];
    if (arrow && (target === this.canvas || !target.matches("input, select, aside"))) {
      const [right, down] = arrow;
      return () => (shiftKey ? camera.pan(20 * right, 20 * down) : camera.turn(-right / 10, down / 10));
    }
    const skip = (count) => player.choose(clips.at((player.clip.index + count) % clips.length));
    return {
      " ": target.matches("button, select, [type=checkbox]") ? null : () => player.toggle(),
      ",": () => player.stepFrames(-1),
      ".": () => player.stepFrames(1),
      "+": () => camera.zoom(1.2),
      "=": () => camera.zoom(1.2),
      "-": () => camera.zoom(1 / 1.2),
      p: () => skip(-1),
      n: () => skip(1),
    }[key.toLowerCase()];
  }

  listen() {
    const { animal, player, canvas } = this;
    const on = (target, type, handle = () => {}) =>
      target.addEventListener(type, (event) => {
        handle(event);
        this.redraw();
      });
    on(byId("clips"), "input", ({ target }) => player.choose(animal.clips.find((clip) => clip.name === target.value)));
    on(byId("play"), "click", () => player.toggle());
    on(byId("time"), "pointerdown", () => (player.playing = false));
    on(byId("time"), "input", ({ target }) => {
      player.playing = false;
      player.seek(target.valueAsNumber);
    });
    on(byId("speed"), "change", ({ target }) => (player.speed = Number(target.value)));
    on(byId("snow"), "input");
    on(byId("toggles"), "input");
    for (const button of byId("views").children) on(button, "click", () => this.showView(button.dataset.view));
    if (animal.aim) {
      on(canvas, "pointermove", (event) => (this.pointer = [event.offsetX, event.offsetY]));
      on(canvas, "pointerleave", () => (this.pointer = null));
    }
    on(document, "keydown", (event) => {
      const action = !(event.ctrlKey || event.metaKey || event.altKey) && this.actionFor(event);
      if (!action) return;
      event.preventDefault();
      action();
    });
    // A laptop that wakes from sleep may have dropped the context. Cancelling the event asks for it back.
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    on(canvas, "webglcontextrestored", () => (this.scene = new Scene(canvas, animal)));
    this.camera.listen(() => this.redraw());
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }
}

try {
  const viewer = new Viewer(await loadAnimal(JSON.parse(byId("data").textContent)));
  viewer.listen();
  viewer.redraw();
  byId("status").hidden = true;
} catch (error) {
  byId("status").textContent = `Cannot show the animal: ${error.message}.`;
  throw error;
}

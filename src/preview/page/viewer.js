// Joins the player, the camera and the pictures. It draws only while something moves or has changed.

const PREFERS_STILLNESS = matchMedia("(prefers-reduced-motion: reduce)").matches;

class Viewer {
  /** The pointer's place over the scene, in CSS pixels. */
  pointer = null;
  /** When the last frame was drawn, while frames follow one another. */
  drawnAt = null;
  requested = false;
  /** In the Eyes view: where the eyes were in the last frame, so that the camera can go with them. */
  trackedEyes = null;
  /** What the camera was last framed for. */
  framed = {};
  /** How far the keys have turned the eyes, as `aimEyes` takes it. */
  glance = null;
  /** Draws more on the overlay, given the pose. */
  decorate = () => {};

  /** See `Editor` for the `keeper`. */
  constructor(animal, keeper) {
    this.canvas = byId("scene");
    this.scene = new Scene(this.canvas);
    this.overlay = new Overlay(byId("overlay"));
    this.camera = new Camera(this.canvas, animal.bounds);
    this.editor = new Editor(keeper);
    this.take(animal);
    listen(this);
    byId("status").hidden = true;
    byId("earlier").hidden = false;
  }

  /** In place of any earlier animal, with the same view and clip. */
  take(animal) {
    const place = this.player?.place ?? { clips: [], playing: !PREFERS_STILLNESS };
    fillPanel(animal);
    this.animal = animal;
    this.scene.take(animal);
    this.camera.bounds = animal.bounds;
    this.skeleton = animal.skeleton && new Skeleton(animal);
    this.editor.take(this.skeleton);
    this.player = new Player(animal);
    this.player.resume(place);
    if (!animal.aim) this.trackedEyes = null;
    this.readControls();
    this.redraw();
  }

  redraw() {
    if (!this.requested) requestAnimationFrame((now) => this.draw(now));
    this.requested = true;
    this.canvas.ariaBusy = "true";
  }

  draw(now) {
    const { animal, player, camera } = this;
    // After a spell in a background tab, the clip carries on from where it was.
    const seconds = Math.min((now - (this.drawnAt ?? now)) / 1000, 0.25);
    const show = wishes();
    player.advance(seconds);
    updatePanel(animal, player, show);
    this.editor.updatePanel();
    const pose = player.pose();
    this.moveCamera(pose, show, seconds);
    const isFollowing = show.follow && (this.glance || this.pointer) && !["joints", "parts"].includes(currentTab());
    if (isFollowing) aimEyes(animal, pose, this.glance ?? towardPointer(animal, pose, camera, this.pointer));
    animal.coats.choose(show.coat);
    for (const canvas of [this.canvas, byId("overlay")]) {
      const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    }
    this.scene.draw(camera, player, pose, show);
    byId("inset").hidden = !isFollowing || Boolean(this.trackedEyes);
    if (byId("inset").clientWidth) this.scene.drawInset(this.closeUp(pose), byId("inset"));
    this.drawOverlay(pose, show);
    this.decorate(pose);

    const isMoving = player.moving || camera.goal || animal.coats.isLoading;
    this.requested = false;
    this.drawnAt = isMoving ? now : null;
    if (isMoving) this.redraw();
    else this.canvas.ariaBusy = "false";
  }

  drawOverlay(pose, show) {
    const { animal, overlay, camera, player, editor, skeleton } = this;
    overlay.begin(camera);
    if (show.skier) drawSkier(overlay, skierCorners(animal.bounds, camera, player.terrain));
    if (show.ruler || (show.isEditing && editor.isPossible)) drawRulers(overlay, animal.bounds);
    overlay.rigs(player, pose, show);
    editor.places = show.bones ? skeleton.pose(pose.sections[0]) : new Map();
    if (!show.bones) return;
    overlay.skeleton(editor.places, editor.lit, skeleton.strays());
    // Names would dance about a moving animal.
    const others = player.moving ? [] : skeleton.joints.filter((joint) => !isFarSide(joint, camera));
    drawNames(overlay, editor.places, new Set([...editor.lit, ...others]));
  }

  moveCamera(pose, show, seconds) {
    const { animal, camera, player, canvas, framed } = this;
    if (this.trackedEyes) {
      const eyes = this.eyesCentre(pose);
      camera.target = add(camera.target, subtract(eyes, this.trackedEyes));
      this.trackedEyes = eyes;
    }
    const { clip, terrain } = player;
    const wanted = { clip, terrain, skier: show.skier, width: canvas.clientWidth, height: canvas.clientHeight };
    if (camera.isFraming && Object.keys(wanted).some((key) => wanted[key] !== framed[key])) {
      const frames = animal.visible.flatMap(({ clips }) => [...clips[clip.index].poses, clips[animal.standing.index].poses[0]]);
      const skier = show.skier ? skierCorners(animal.bounds, camera, terrain) : [];
      camera.goal = camera.framing([...(terrain.pitch ? frames.map((frame) => terrain.tilt(frame.slice())) : frames), ...skier]);
      if (PREFERS_STILLNESS || wanted.width !== framed.width) camera.advance(Infinity);
      this.framed = wanted;
    }
    camera.advance(seconds);
  }

  eyesCentre(pose) {
    return mean(eyesOf(this.animal, pose).map((eye) => eye.centre));
  }

  /** Points a camera at the face, from the side that the main one is on. */
  closeUp(pose, camera = new Camera(byId("inset"), this.animal.bounds)) {
    const eyes = eyesOf(this.animal, pose);
    const span = Math.max(distance(eyes[0].centre, eyes.at(-1).centre), this.animal.bounds.radius / 12);
    const isFromLeft = this.camera.axes[2][1] < 0;
    camera.face("eyes");
    if (isFromLeft) camera.around = Math.PI - camera.around;
    return Object.assign(camera, { target: this.eyesCentre(pose), distance: 1.2 * FOCAL_LENGTH * span, isFraming: false, goal: null });
  }

  showView(view) {
    const { camera } = this;
    this.trackedEyes = view === "eyes" ? this.closeUp(this.player.pose(), camera).target : null;
    if (view === "eyes") return camera.zoom(0.6);
    camera.face(view);
    this.frameAll();
  }

  /** Undoes any zoom or pan, and keeps the angle. */
  frameAll() {
    this.camera.isFraming = true;
    Object.assign(this, { framed: {}, trackedEyes: null });
  }

  turnEyes(steps) {
    this.glance = (this.glance ?? [0, 0]).map((share, axis) => clamp(share + steps[axis] / 2, -1, 1));
  }

  /** Takes up the controls that the player must know of. */
  readControls() {
    const { player, animal } = this;
    player.speed = Number(byId("speed").value);
    player.wanted = new Terrain(animal.ground, byId("slope").valueAsNumber, byId("heading").value, byId("close").checked);
  }

  /** Joints are best judged, and parts best picked, while it stands still. */
  enterTab() {
    const { player, animal } = this;
    if (["joints", "parts"].includes(currentTab())) player.choose(animal.rest);
    else if (player.clip.isRest) player.choose(player.lastPlayed);
    this.redraw();
  }
}


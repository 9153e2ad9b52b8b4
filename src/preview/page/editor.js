// The Joints tab: dragging a joint or typing its figures, undoing that, and the lines to paste.

/** In pixels: how near a joint a mouse and a finger must be, and how much nearer a joint of the far side. */
const GRAB_REACH = { mouse: 12, touch: 24 };
const FAR_SIDE_HANDICAP = 5;

class Editor {
  hovered = null;
  drag = null;
  /** The moves as they were before each change. */
  history = [];
  /** `Skeleton.pose`, as last drawn. */
  places = new Map();
  inputs = [...byId("figures").querySelectorAll("input")];

  constructor(animal, skeleton) {
    this.skeleton = skeleton;
    this.isPossible = skeleton?.movable.length > 0;
    byId("editor").hidden = !this.isPossible;
    byId("no-joints").hidden = this.isPossible;
    byId("result").hidden = true;
    setText("no-joints", skeleton ? "Convert it again with this foxconv to move its joints." : "foxconv gave this animal no skeleton, so there is no joint to move.");
    if (!this.isPossible) return;
    byId("joint").append(new Option("Choose a joint…", ""), ...skeleton.movable.map(({ name }) => new Option(name, name)));
    setText("units", "These figures are the game’s centimetres. The lines to paste give the same spots on the model, which hold at any size.");
    const old = skeleton.key === "joints" ? "`[joints]` and the joints under it" : "`[rig]` and its list of joints";
    setText("where", `Paste them into your pipeline, in place of ${old}. The animal bends there once it is converted again. No pipeline yet? \`foxconv init DOWNLOAD -o ${animal.name}.toml\` writes one.`);
    copyOnClick(byId("copy"), byId("lines"));
  }

  get selected() {
    return this.skeleton?.movable.find(({ name }) => name === byId("joint").value);
  }

  /** The joints that stand out. */
  get lit() {
    return [...new Set([this.hovered, currentTab() === "joints" && this.selected])].filter(Boolean);
  }

  jointAt(event, camera) {
    const project = camera.projector();
    const remoteness = ([joint, { point }]) => {
      const [x, y] = project(point);
      const handicap = joint === this.selected ? -1 : isFarSide(joint, camera) || !joint.written ? FAR_SIDE_HANDICAP : 0;
      return { joint, pixels: Math.hypot(x - event.offsetX, y - event.offsetY) + handicap };
    };
    const near = [...this.places].map(remoteness).filter(({ pixels }) => pixels < (GRAB_REACH[event.pointerType] ?? GRAB_REACH.mouse));
    return near.sort((a, b) => a.pixels - b.pixels)[0]?.joint;
  }

  /** Remembers the moves so far for Undo, and gives them. */
  checkpoint() {
    this.history.push(new Map(this.skeleton.moves));
    return this.history.at(-1);
  }

  undo() {
    if (this.history.length && !this.drag) this.skeleton.moves = this.history.pop();
  }

  dragTo(pixel, camera) {
    const { joint, point, turn, grip } = this.drag;
    const isMirrored = byId("mirror").checked;
    const shift = turned(inverse(turn), subtract(camera.pointBeside(point, pixel), grip));
    if (isMirrored && !joint.twin) shift[1] = 0;
    this.skeleton.shift(joint, shift, (this.drag.before ??= this.checkpoint()), isMirrored);
  }

  type() {
    const { skeleton, selected } = this;
    const figures = this.inputs.map((input) => input.valueAsNumber);
    if (!figures.every(Number.isFinite)) return;
    const shift = subtract(figures, skeleton.figuresOf(selected));
    skeleton.shift(selected, shift, this.checkpoint(), byId("mirror").checked);
  }

  /** It must listen before the camera does, so that a press on a joint does not turn the view. */
  listen(on, { canvas, camera, player }) {
    const canMove = (joint) => currentTab() === "joints" && Boolean(joint?.written);
    on(canvas, "pointerdown", (event) => {
      const joint = this.jointAt(event, camera);
      if (this.drag) return event.stopImmediatePropagation();
      if (event.button !== 0 || !canMove(joint)) return;
      event.stopImmediatePropagation();
      canvas.setPointerCapture(event.pointerId);
      if (player.running) player.toggle();
      byId("joint").value = joint.name;
      const { point, turn } = this.places.get(joint);
      this.drag = { joint, point, turn, grip: camera.pointBeside(point, pixelOf(event)), pointerId: event.pointerId };
    });
    on(canvas, "pointermove", (event) => {
      if (this.drag?.pointerId === event.pointerId) return this.dragTo(pixelOf(event), camera);
      this.hovered = event.buttons ? null : this.jointAt(event, camera);
      canvas.classList.toggle("over-joint", canMove(this.hovered));
    });
    on(canvas, "pointerleave", () => (this.hovered = null));
    on(canvas, "lostpointercapture", () => (this.drag = null));
    for (const input of this.inputs) on(input, "change", () => this.type());
    on(byId("undo"), "click", () => this.undo());
    on(byId("put-back"), "click", () => {
      this.checkpoint();
      this.skeleton.moves.clear();
    });
  }

  updatePanel() {
    const { skeleton, selected } = this;
    if (!this.isPossible) return;
    const figures = selected ? skeleton.figuresOf(selected) : ["", "", ""];
    // Filling them only on a change leaves alone what is being typed.
    if (this.shownFigures !== figures) this.inputs.forEach((input, axis) => Object.assign(input, { value: figures[axis], disabled: !selected }));
    this.shownFigures = figures;
    byId("result").hidden = skeleton.moves.size === 0 && this.history.length === 0;
    byId("undo").disabled = this.history.length === 0;
    const lines = skeleton.lines();
    if (byId("lines").textContent !== lines) byId("lines").textContent = lines;
    const refusal = (leg) => `\`${leg}\`, \`${leg}_lower\` and \`${leg}_paw\` must lie one under the other.`;
    setText("misplaced", skeleton.misplacedLegs().map(refusal).join(" "));
  }
}


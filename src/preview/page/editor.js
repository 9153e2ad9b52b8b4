// The Joints tab: dragging a joint or typing its figures.

/** In pixels: how near a joint a mouse and a finger must be, and how much nearer a joint of the far side. */
const GRAB_REACH = { mouse: 12, touch: 24 };
const FAR_SIDE_HANDICAP = 5;

class Editor {
  hovered = null;
  drag = null;
  /** `Skeleton.pose`, as last drawn. */
  places = new Map();
  inputs = [...byId("figures").querySelectorAll("input")];

  /** The `keeper` is told of each finished move, as `moved(skeleton, movesBefore)`, and has its own `updatePanel(editor)`. */
  constructor(keeper) {
    this.keeper = keeper;
  }

  take(skeleton) {
    const chosen = byId("joint").value;
    Object.assign(this, { skeleton, isPossible: skeleton?.movable.length > 0, hovered: null, places: new Map() });
    byId("editor").hidden = !this.isPossible;
    byId("no-joints").hidden = this.isPossible;
    setText("no-joints", skeleton ? "Convert it again with this foxconv to move its joints." : "foxconv gave this animal no skeleton, so there is no joint to move.");
    const option = ({ name }) => new Option(name, name, false, name === chosen);
    byId("joint").replaceChildren(new Option("Choose a joint…", ""), ...(skeleton?.movable ?? []).map(option));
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

  dragTo(pixel, camera) {
    const { joint, point, turn, grip, before } = this.drag;
    const isMirrored = byId("mirror").checked;
    const shift = turned(inverse(turn), subtract(camera.pointBeside(point, pixel), grip));
    if (isMirrored && !joint.twin) shift[1] = 0;
    this.skeleton.shift(joint, shift, before, isMirrored);
  }

  drop() {
    const before = this.drag?.before;
    this.drag = null;
    if (before && String([...before]) !== String([...this.skeleton.moves])) this.keeper.moved(this.skeleton, before);
  }

  type() {
    const { skeleton, selected } = this;
    const figures = this.inputs.map((input) => input.valueAsNumber);
    if (!figures.every(Number.isFinite)) return;
    const shift = subtract(figures, skeleton.figuresOf(selected));
    const before = new Map(skeleton.moves);
    skeleton.shift(selected, shift, before, byId("mirror").checked);
    this.keeper.moved(skeleton, before);
  }

  /** It must listen before the camera does, so that a press on a joint does not turn the view. */
  listen(on, viewer) {
    const { canvas, camera } = viewer;
    const canMove = (joint) => currentTab() === "joints" && Boolean(joint?.written);
    on(canvas, "pointerdown", (event) => {
      const joint = this.jointAt(event, camera);
      if (this.drag) return event.stopImmediatePropagation();
      if (event.button !== 0 || !canMove(joint)) return;
      event.stopImmediatePropagation();
      canvas.setPointerCapture(event.pointerId);
      if (viewer.player.running) viewer.player.toggle();
      byId("joint").value = joint.name;
      const { point, turn } = this.places.get(joint);
      const [grip, before] = [camera.pointBeside(point, pixelOf(event)), new Map(this.skeleton.moves)];
      this.drag = { joint, point, turn, grip, before, pointerId: event.pointerId };
    });
    on(canvas, "pointermove", (event) => {
      if (this.drag?.pointerId === event.pointerId) return this.dragTo(pixelOf(event), camera);
      this.hovered = event.buttons ? null : this.jointAt(event, camera);
      canvas.classList.toggle("over-joint", canMove(this.hovered));
    });
    on(canvas, "pointerleave", () => (this.hovered = null));
    on(canvas, "lostpointercapture", () => this.drop());
    for (const input of this.inputs) on(input, "change", () => this.type());
  }

  updatePanel() {
    const { skeleton, selected } = this;
    this.keeper.updatePanel(this);
    if (!this.isPossible) return;
    const figures = selected ? skeleton.figuresOf(selected) : ["", "", ""];
    this.inputs.forEach((input, axis) => {
      input.disabled = !selected;
      if (input !== document.activeElement || !isBeingTyped(input)) fillBox(input, figures[axis]);
    });
    const stray = ({ name }) => `\`${name}\` is outside the skin.`;
    const refusal = (leg) => `\`${leg}\`, \`${leg}_lower\` and \`${leg}_paw\` must lie one under the other.`;
    setText("misplaced", [...skeleton.strays().map(stray), ...skeleton.misplacedLegs().map(refusal)].join(" "));
  }
}


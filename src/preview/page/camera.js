// A perspective camera that orbits a point, and the pointer gestures that move it.

/** Degrees around from the animal's right side towards its front, and above the ground. */
const VIEWS = { home: [32, 17], side: [0, 2], front: [90, 4], top: [0, 89.9], eyes: [60, 10] };
/** One over the tangent of half the field of view. */
const FOCAL_LENGTH = 4;
/** The shares of the view's width and height that a framed animal may fill. */
const FILLED = [0.86, 0.78];
const GLIDE_SECONDS = 0.08;

const pixelOf = (event) => [event.offsetX, event.offsetY];

class Camera {
  /** Whether it keeps the whole clip in view, as it does until the user pans or zooms. */
  isFraming = true;
  /** The target and the distance that it is gliding to. */
  goal = null;

  /** `canvas` is whatever has the size of its picture. */
  constructor(canvas, bounds) {
    Object.assign(this, { canvas, bounds, target: bounds.centre, distance: 5 * bounds.radius });
    this.face("home");
  }

  face(view) {
    [this.around, this.above] = VIEWS[view].map(radians);
  }

  /** The target and the distance from which every vertex of these poses is just in view. */
  framing(poses) {
    const { axes, focalPixels, canvas } = this;
    const eachPoint = (visit) => {
      const along = (axis, pose, i) => axis[0] * pose[i] + axis[1] * pose[i + 1] + axis[2] * pose[i + 2];
      for (const pose of poses) {
        for (let i = 0; i < pose.length; i += 6) {
          for (let side = 0; side < 2; side++) visit(side, along(axes[side], pose, i), along(axes[2], pose, i));
        }
      }
    };
    // Each edge of the view is a plane. They are pushed in until they touch the animal.
    const spread = [canvas.clientWidth, canvas.clientHeight].map((pixels, i) => (FILLED[i] * pixels) / 2 / focalPixels);
    const [low, high] = [Array(2).fill(Infinity), Array(2).fill(-Infinity)];
    eachPoint((side, offset, nearness) => {
      low[side] = Math.min(low[side], offset - spread[side] * nearness);
      high[side] = Math.max(high[side], offset + spread[side] * nearness);
    });
    const depth = dot(axes[2], this.bounds.centre);
    return {
      target: combine(axes, [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, depth]),
      distance: Math.max(...spread.map((tangent, side) => (high[side] - low[side]) / 2 / tangent)) - depth,
    };
  }

  advance(seconds) {
    if (!this.goal) return;
    const share = 1 - Math.exp(-seconds / GLIDE_SECONDS);
    this.target = add(this.target, scale(subtract(this.goal.target, this.target), share));
    this.distance += (this.goal.distance - this.distance) * share;
    const left = distance(this.target, this.goal.target) + Math.abs(this.goal.distance - this.distance);
    if (left < this.distance / 2000) Object.assign(this, this.goal, { goal: null });
  }

  /** Which of X, Y and Z it looks most nearly along. */
  get depthAxis() {
    const shares = this.axes[2].map(Math.abs);
    return shares.indexOf(Math.max(...shares));
  }

  /** To the right, up, and towards the viewer. */
  get axes() {
    const [sinA, cosA, sinE, cosE] = [this.around, this.above].flatMap((angle) => [Math.sin(angle), Math.cos(angle)]);
    return [
      [cosA, -sinA, 0],
      [-sinA * sinE, -cosA * sinE, cosE],
      [sinA * cosE, cosA * cosE, sinE],
    ];
  }

  /** The pixels that a centimetre covers at a distance of one centimetre. */
  get focalPixels() {
    return (FOCAL_LENGTH * Math.min(this.canvas.clientWidth, this.canvas.clientHeight)) / 2;
  }

  get position() {
    return add(this.target, scale(this.axes[2], this.distance));
  }

  turn(around, above) {
    this.around += around;
    this.above = clamp(this.above + above, -radians(89.9), radians(89.9));
  }

  pan(rightPixels, downPixels) {
    const step = this.distance / this.focalPixels;
    this.target = add(this.target, combine(this.axes, [-rightPixels * step, downPixels * step, 0]));
    [this.isFraming, this.goal] = [false, null];
  }

  /** What lies under `pixel` stays there. */
  zoom(factor, pixel) {
    const { radius } = this.bounds;
    const share = clamp(this.distance / factor, radius / 10, Math.max(radius * 25, 2000)) / this.distance;
    const anchor = pixel ? add(this.position, scale(this.rayThrough(pixel), this.distance)) : this.target;
    this.target = add(anchor, scale(subtract(this.target, anchor), share));
    this.distance *= share;
    [this.isFraming, this.goal] = [false, null];
  }

  /** From payload space to clip space, column by column. */
  matrix() {
    const [right, up, towards] = this.axes;
    const [near, far] = [this.distance / 30, this.distance * 2 + this.bounds.radius * 30];
    const row = (axis, factor, shift = 0) => [...scale(axis, factor), shift - factor * dot(axis, this.position)];
    const rows = [
      row(right, (2 * this.focalPixels) / this.canvas.clientWidth),
      row(up, (2 * this.focalPixels) / this.canvas.clientHeight),
      row(towards, (far + near) / (near - far), (2 * far * near) / (near - far)),
      row(towards, -1),
    ];
    return [0, 1, 2, 3].flatMap((column) => rows.map((numbers) => numbers[column]));
  }

  /** A function from a point to its CSS pixel. Behind the camera it gives NaN, which a 2D canvas skips. */
  projector() {
    const { axes, position, focalPixels } = this;
    const [middleX, middleY] = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
    return (point) => {
      const [x, y, z] = axes.map((axis) => dot(axis, subtract(point, position)));
      return z < 0 ? [middleX - (x / z) * focalPixels, middleY + (y / z) * focalPixels] : [NaN, NaN];
    };
  }

  /** From the camera through a CSS pixel, to a centimetre's depth. */
  rayThrough([x, y]) {
    const right = (x - this.canvas.clientWidth / 2) / this.focalPixels;
    const down = (y - this.canvas.clientHeight / 2) / this.focalPixels;
    return combine(this.axes, [right, -down, -1]);
  }

  /** The point under a CSS pixel that is level with `point` along the depth axis. */
  pointBeside(point, pixel) {
    const [ray, axis] = [this.rayThrough(pixel), this.depthAxis];
    return add(this.position, scale(ray, (point[axis] - this.position[axis]) / ray[axis]));
  }

  /** Dragging turns, or pans with Shift or another button. The wheel and a pinch zoom. */
  listen(onChange) {
    const { canvas } = this;
    const pressed = new Map();
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      pressed.set(event.pointerId, event);
    });
    canvas.addEventListener("lostpointercapture", (event) => pressed.delete(event.pointerId));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("pointermove", (event) => {
      const before = pressed.get(event.pointerId);
      if (!before) return;
      const [right, down] = [event.clientX - before.clientX, event.clientY - before.clientY];
      const other = [...pressed.values()].find((finger) => finger !== before);
      pressed.set(event.pointerId, event);
      if (other) {
        const span = (finger) => Math.hypot(finger.clientX - other.clientX, finger.clientY - other.clientY) + 1;
        this.zoom(span(event) / span(before), midpoint(pixelOf(event), pixelOf(other)));
        this.pan(right / 2, down / 2);
      } else if (event.shiftKey || event.buttons > 1) {
        this.pan(right, down);
      } else {
        this.turn(-right / 150, down / 150);
      }
      onChange();
    });
    const onWheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-clamp(event.deltaY, -100, 100) / 700), pixelOf(event));
      onChange();
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
  }
}


// A perspective camera that orbits a point, and the pointer gestures that move it.

/** Degrees around from the animal's right side towards its front, and above the ground. */
const VIEWS = { home: [32, 17], side: [0, 2], front: [90, 4], top: [0, 89.9], eyes: [72, 8] };
/** One over the tangent of half the field of view. */
const FOCAL_LENGTH = 4;

class Camera {
  constructor(canvas, bounds) {
    this.canvas = canvas;
    this.bounds = bounds;
    this.show("home");
  }

  /** Fills the view with a box: by default, the one around the standing animal, with room for it to move. */
  show(view, { centre, size } = this.bounds) {
    [this.around, this.above] = VIEWS[view].map(radians);
    this.target = centre;
    const [width, height, depth] = this.axes.map((axis) => dot(axis.map(Math.abs), size));
    const crowding = Math.max(1.12 * (width / this.canvas.clientWidth), 1.2 * (height / this.canvas.clientHeight));
    this.distance = crowding * this.focalPixels + depth / 2;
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
  }

  zoom(factor) {
    this.distance = clamp(this.distance / factor, this.bounds.radius / 10, this.bounds.radius * 25);
  }

  /** From payload space to clip space, column by column. */
  matrix() {
    const [right, up, towards] = this.axes;
    const [near, far] = [this.distance / 30, this.distance + this.bounds.radius * 30];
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

  /** The point under a CSS pixel, halfway from the camera to its target. */
  pointUnder([x, y]) {
    const across = (x - this.canvas.clientWidth / 2) / this.focalPixels;
    const down = (y - this.canvas.clientHeight / 2) / this.focalPixels;
    return add(this.position, scale(combine(this.axes, [across, -down, -1]), this.distance / 2));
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
        this.zoom(span(event) / span(before));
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
      this.zoom(Math.exp(-clamp(event.deltaY, -100, 100) / 700));
      onChange();
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
  }
}


// Draws the rigs and the skeleton on a 2D canvas over the scene, so that they show through the body.

const INK = "#1c2636";
const HIGHLIGHT = "#ffc933";
const ALARM = "#e01028";

/** Whether a joint belongs to a leg on the side away from the camera. */
const isFarSide = (joint, camera) => Boolean(joint.twin) && (joint.rest[1] - joint.twin.rest[1]) * camera.axes[2][1] < -0.3 * Math.abs(joint.rest[1] - joint.twin.rest[1]);

class Overlay {
  constructor(canvas) {
    this.context = canvas.getContext("2d");
  }

  begin(camera) {
    const { context } = this;
    const { canvas } = context;
    context.reset();
    context.scale(canvas.width / canvas.clientWidth, canvas.height / canvas.clientHeight);
    context.lineJoin = context.lineCap = "round";
    context.font = "12px system-ui, sans-serif";
    context.textAlign = "center";
    context.textBaseline = "middle";
    this.camera = camera;
    this.project = camera.projector();
  }

  rigs(player, pose, show) {
    const [{ context }, { animal }] = [this, player];
    animal.ground?.paws.forEach((paw, leg) => {
      const body = pose.sections[animal.ground.section - 1];
      const sole = soleCentre(paw, body);
      context.strokeStyle = context.fillStyle = LEGS[leg].colour;
      if (show.soles) this.sole(paw, body);
      if (show.targets && !player.clip.isRest) this.target(leg, sole, player);
      if (show.knees && !player.clip.isRest) {
        const joints = [positionOf(pose.anchors[leg], 1), [...pose.anchors[leg].subarray(3)], sole];
        this.line(joints, 3);
        joints.forEach((joint) => this.ring(joint, 4));
      }
    });
    context.strokeStyle = INK;
    for (const { centre, axes } of show.gaze ? eyesOf(animal, pose) : []) {
      this.line([centre, add(centre, scale(axes[0], this.camera.distance / 18))], 1.5);
      this.ring(centre, 2.5);
    }
  }

  /** `places` is `Skeleton.pose`. The joints in `lit` stand out, and the `strays` are marked. */
  skeleton(places, lit, strays) {
    const { context, camera } = this;
    const farFirst = [...places].sort(([a], [b]) => isFarSide(b, camera) - isFarSide(a, camera));
    const each = (draw) => {
      for (const [joint, place] of farFirst) {
        context.globalAlpha = isFarSide(joint, camera) && !lit.includes(joint) ? 0.4 : 1;
        context.strokeStyle = joint.colour;
        draw(joint, place);
      }
      context.globalAlpha = 1;
    };
    each(({ parent, colour }, { point }) => {
      // What ties a leg or the spine to the rest is no bone of its own.
      const isTie = !parent?.parent || parent.colour !== colour;
      if (parent) this.line([places.get(parent).point, point], isTie ? 1 : 3);
    });
    each((joint, { point, origin }) => {
      const isMoved = distance(point, origin) > 0;
      if (isMoved) this.dashed([origin, point], 1.5);
      if (isMoved) this.ring(origin, 2);
      const radius = lit.includes(joint) ? 7 : joint.parent ? 4.5 : 2;
      this.ring(point, radius, isMoved || lit.includes(joint) ? HIGHLIGHT : "#fff");
    });
    context.strokeStyle = "#fff";
    for (const joint of strays) this.ring(places.get(joint).point, 9, ALARM);
  }

  sole(paw, body) {
    const { context } = this;
    for (const triangle of paw.triangles) {
      this.line([...triangle, triangle[0]].map((vertex) => positionOf(body, vertex)), 0.75);
      context.globalAlpha = 0.4;
      context.fill();
      context.globalAlpha = 1;
    }
  }

  /** The path of the game's target, a ring where it is now, and a dashed line from there to the sole. */
  target(leg, sole, { animal, clip, phase, terrain }) {
    const STEPS = 64;
    const at = (moment) => terrain.target(animal.ground, leg, clip.gait, moment);
    if (clip.gait) this.line(Array.from({ length: STEPS + 1 }, (_, i) => at(i / STEPS)), 1.25);
    this.dashed([at(phase), sole], 2);
    this.ring(at(phase), 7, "#fff6");
  }

  line(points, width) {
    this.flatLine(points.map(this.project), width);
  }

  flatLine(pixels, width) {
    const { context } = this;
    context.beginPath();
    for (const pixel of pixels) context.lineTo(...pixel);
    context.lineWidth = width;
    context.stroke();
  }

  dashed(points, width) {
    this.context.setLineDash([3, 5]);
    this.line(points, width);
    this.context.setLineDash([]);
  }

  ring(point, radius, inside = "#fff") {
    const { context } = this;
    context.save();
    context.beginPath();
    context.arc(...this.project(point), radius, 0, 2 * Math.PI);
    context.fillStyle = inside;
    context.fill();
    context.lineWidth = 2;
    context.stroke();
    context.restore();
  }

  /** Centred on a pixel, with a white edge that keeps it legible on any coat. */
  text(words, pixel, colour = INK) {
    const { context } = this;
    context.save();
    Object.assign(context, { strokeStyle: "#fffd", fillStyle: colour, lineWidth: 3.5 });
    context.strokeText(words, ...pixel);
    context.fillText(words, ...pixel);
    context.restore();
  }
}


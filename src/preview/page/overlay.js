// Draws the rigs on a 2D canvas over the scene, so that they show through the body.

class Overlay {
  constructor(canvas, animal) {
    this.context = canvas.getContext("2d");
    this.animal = animal;
  }

  draw(camera, player, pose, show) {
    const { context, animal } = this;
    const { canvas } = context;
    context.reset();
    context.scale(canvas.width / canvas.clientWidth, canvas.height / canvas.clientHeight);
    context.lineJoin = context.lineCap = "round";
    this.project = camera.projector();

    animal.ground?.paws.forEach((paw, leg) => {
      const body = pose.sections[animal.ground.section - 1];
      const sole = soleCentre(paw, body);
      context.strokeStyle = context.fillStyle = LEGS[leg].colour;
      if (show.soles) this.sole(paw, body);
      if (show.targets) this.target(leg, sole, player);
      if (show.joints) {
        const joints = [positionOf(pose.anchors[leg], 1), [...pose.anchors[leg].subarray(3)], sole];
        this.line(joints, 3);
        joints.forEach((joint) => this.ring(joint, 4));
      }
    });
    context.strokeStyle = "#1c2636";
    for (const group of (show.gaze && animal.aim?.groups) || []) {
      const { centre, axes } = eyeFrame(group, pose.sections[group.section - 1]);
      this.line([centre, add(centre, scale(axes[0], camera.distance / 18))], 1.5);
      this.ring(centre, 2.5);
    }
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

  /** The path of the game's target, a ring where it is now, and a dashed line from there to the baked sole. */
  target(leg, sole, { clip, phase }) {
    const STEPS = 64;
    const at = (moment) => pawTarget(this.animal.ground, leg, clip.gait, moment).point;
    if (clip.gait) this.line(Array.from({ length: STEPS + 1 }, (_, i) => at(i / STEPS)), 1.25);
    this.context.setLineDash([3, 5]);
    this.line([at(phase), sole], 2);
    this.context.setLineDash([]);
    this.ring(at(phase), 7, "#fff6");
  }

  line(points, width) {
    const { context } = this;
    context.beginPath();
    for (const point of points) context.lineTo(...this.project(point));
    context.lineWidth = width;
    context.stroke();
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
}


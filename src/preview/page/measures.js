// Things to judge a size by: a ruler and a skier.

/** The first of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least `least`. */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((digit) => digit * power).find((step) => step >= least);
}

/** Rulers along the two axes that face the camera. */
function drawRulers(overlay, { low, high, radius }) {
  const PIXELS_BETWEEN_FIGURES = 38;
  const { camera, project, context } = overlay;
  const step = roundStep((PIXELS_BETWEEN_FIGURES * camera.distance) / camera.focalPixels);
  const margin = 0.06 * radius;
  const [upright, level] = [[2, 1], [2, 0], [1, 0]][camera.depthAxis];
  // They meet at the animal's lower left, in the plane through its middle.
  const corner = [0, 0, 0];
  corner[level] = camera.axes[0][level] > 0 ? low[level] - margin : high[level] + margin;
  if (upright !== 2) corner[upright] = camera.axes[1][upright] > 0 ? low[upright] - margin : high[upright] + margin;
  context.strokeStyle = "#33435c";
  for (const [axis, outward] of [[level, [0, 1]], [upright, [-1, 0]]]) {
    const at = (centimetres) => project(corner.with(axis, centimetres));
    const beside = ([x, y], pixels) => [x + outward[0] * pixels, y + outward[1] * pixels];
    const tick = step / 5;
    const [first, last] = [Math.floor((axis === 2 ? 0 : low[axis]) / tick), Math.ceil(high[axis] / tick)];
    overlay.flatLine([at(first * tick), at(last * tick)], 1.25);
    for (let i = first; i <= last; i++) {
      const pixel = at(i * tick);
      overlay.flatLine([pixel, beside(pixel, i % 5 ? 4 : 9)], 1);
      if (i % 5 === 0) overlay.text(figure(i * tick, 2), beside(pixel, axis === level ? 18 : 22));
    }
    const [x, y] = at(last * tick);
    if (axis === upright) overlay.text("cm", [x, y - 14]);
  }
}

/** In centimetres, facing right, with Y up from the snow. Each stroke has its thickness. */
const SKIER = {
  height: 175,
  width: 160,
  strokes: [
    ["M -76 1.5 L 62 1.5 Q 75 1.5 79 10", 3],
    ["M 36 103 L 12 4 M 9 13 L 19 11", 1.6],
    ["M -9 9 L 11 8 M -8 10 L -4 26", 12],
    ["M -4 26 L 6 52", 13],
    ["M 6 52 L -7 90", 18],
    ["M -6 97 L 2 132", 27],
    ["M 5 144 L 7 153", 10],
    ["M 8.9 163 L 9 163", 24],
    ["M 3 135 L 10 109 L 33 102", 10],
  ],
};

/** The skier's corners: the tail and the tip of the skis, and the top of the head. A flat figure, always seen side on. */
function skierCorners({ centre, size }, camera, terrain) {
  const [right] = camera.axes;
  const beside = dot(right.map(Math.abs), size) / 2 + 0.56 * SKIER.width;
  // In a view that the user has zoomed or panned, it comes closer to stay in the picture.
  const halfView = (camera.distance * camera.canvas.clientWidth) / 2 / camera.focalPixels;
  const toEdge = dot(right, subtract(centre, camera.target)) + 0.8 * halfView;
  const gap = camera.isFraming ? beside : Math.min(beside, toEdge);
  const onGround = (along) => {
    const [x, y] = add(centre, scale(right, along - gap));
    return [x, y, terrain.heightAt([x, y, 0])];
  };
  return [onGround(-SKIER.width / 2), onGround(SKIER.width / 2), add(onGround(0), [0, 0, SKIER.height])];
}

function drawSkier({ context, project }, corners) {
  const [tail, tip, head] = corners.map(project);
  const feet = project(midpoint(corners[0], corners[1]));
  if ([tail, tip, head].flat().some(Number.isNaN)) return;
  const along = (from, to, length) => [0, 1].map((axis) => (to[axis] - from[axis]) / length);
  context.save();
  context.transform(...along(tail, tip, SKIER.width), ...along(feet, head, SKIER.height), ...feet);
  // A dark figure and then a thinner pale one leave one outline around the whole.
  for (const [colour, edge] of [["#4a5f80", 0.7], ["#eef3fa", -0.9]]) {
    context.strokeStyle = colour;
    for (const [path, thickness] of SKIER.strokes) {
      context.lineWidth = thickness + edge;
      context.stroke(new Path2D(path));
    }
  }
  Object.assign(context, { strokeStyle: "#4a5f80", lineWidth: 5 });
  context.stroke(new Path2D("M 11 163 L 19 162"));
  context.restore();
}


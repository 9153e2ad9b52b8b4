// Vectors are arrays of three numbers: centimetres, with X forward, Y to the animal's right and Z up.

const add = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
const subtract = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const scale = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const unit = (a) => scale(a, 1 / (Math.hypot(...a) || 1));
const midpoint = (a, b) => scale(add(a, b), 0.5);
/** The sum of three axes, each times its weight. */
const combine = ([x, y, z], weights) => add(add(scale(x, weights[0]), scale(y, weights[1])), scale(z, weights[2]));
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const radians = (degrees) => (degrees * Math.PI) / 180;
const mean = (points) => scale(points.reduce(add), 1 / points.length);
const distance = (a, b) => Math.hypot(...subtract(a, b));
/** What is left of a vector at right angles to a unit axis. */
const across = (vector, axis) => subtract(vector, scale(axis, dot(vector, axis)));

// A turn is a unit quaternion: X, Y, Z and W.

const NO_TURN = [0, 0, 0, 1];
const inverse = ([x, y, z, w]) => [-x, -y, -z, w];
const turnAbout = (axis, angle) => [...scale(unit(axis), Math.sin(angle / 2)), Math.cos(angle / 2)];
const shortestTurn = (from, to) => turnAbout(cross(from, to), Math.atan2(Math.hypot(...cross(from, to)), dot(from, to)));
/** `first`, and then `second`. */
const chain = (first, second) => [
  ...add(cross(second, first), add(scale(first, second[3]), scale(second, first[3]))),
  first[3] * second[3] - dot(first, second),
];

function turned(turn, vector) {
  const swing = scale(cross(turn, vector), 2);
  return add(add(vector, scale(swing, turn[3])), cross(turn, swing));
}


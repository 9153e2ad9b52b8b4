// The aim rig.

/** An eye's centre, and its axes: forward, to the right and up. */
function eyeFrame(group, pose) {
  const [back, front, low, high] = [...group.x_pair, ...group.z_pair].map((vertex) => positionOf(pose, vertex));
  const forward = unit(subtract(front, back));
  const right = unit(cross(subtract(high, low), forward));
  return { centre: midpoint(back, front), axes: [forward, right, cross(forward, right)] };
}

const eyesOf = ({ aim }, pose) => aim.groups.map((group) => eyeFrame(group, pose.sections[group.section - 1]));

/** Turns an eye's vertices to its right and up, each by a share of its limit from -1 to 1. */
function aimEye(group, pose, [rightward, upward]) {
  const { centre, axes } = eyeFrame(group, pose);
  const local = (vector) => axes.map((axis) => dot(axis, vector));
  const [yaw, pitch] = [rightward * radians(group.yaw_limit), upward * radians(group.pitch_limit)];
  const forward = combine(axes, [Math.cos(yaw) * Math.cos(pitch), Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch)]);
  const right = combine(axes, [-Math.sin(yaw), Math.cos(yaw), 0]);
  const aimed = [forward, right, cross(forward, right)];
  for (const vertex of group.vertices) {
    const at = 6 * (vertex - 1);
    pose.set(add(centre, combine(aimed, local(subtract(positionOf(pose, vertex), centre)))), at);
    pose.set(combine(aimed, local(pose.subarray(at + 3, at + 6))), at + 3);
  }
}

/**
 * The shares of their limits that turn the eyes the way that the pointer lies from them on the screen. Aiming at a
 * point in space would hold them at their limit in every view but the one from the front.
 */
function towardPointer(animal, pose, camera, [x, y]) {
  const FULL_TURN_PIXELS = 160;
  const eyes = eyesOf(animal, pose);
  const [eyeX, eyeY] = camera.projector()(mean(eyes.map((eye) => eye.centre)));
  const side = dot(eyes[0].axes[1], camera.axes[0]) > 0 ? 1 : -1;
  return [side * (x - eyeX), eyeY - y].map((pixels) => clamp(pixels / FULL_TURN_PIXELS, -1, 1) || 0);
}

function aimEyes(animal, pose, shares) {
  for (const group of animal.aim.groups) aimEye(group, pose.sections[group.section - 1], shares);
}


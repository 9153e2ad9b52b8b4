// The payload, unpacked. A pose is a Float32Array of six numbers a vertex: its position, then its normal.

const LEGS = [
  { name: "front left", colour: "#0072c8" },
  { name: "front right", colour: "#de3c1e" },
  { name: "rear left", colour: "#009264" },
  { name: "rear right", colour: "#b03cbe" },
];

/** The position of a vertex, counted from 1 as the rigs count. */
const positionOf = (pose, vertex) => [pose[6 * vertex - 6], pose[6 * vertex - 5], pose[6 * vertex - 4]];

/** Undoes `pack` in data.rs, and returns one pose a frame. */
async function unpackPoses(section, clip) {
  const text = atob(clip.samples);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const inflated = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(inflated).arrayBuffer());

  const vertices = section.uvs.length / 2;
  const count = vertices * clip.frames;
  const numbers = new Float32Array(6 * count);
  const values = new Int16Array(count);
  for (let channel = 0; channel < 6; channel++) {
    const [origin, step] = channel < 3 ? [section.origin[channel], section.step] : [0, 1 / 127];
    for (let i = 0, low = 2 * channel * count; i < count; i++, low++) {
      values[i] = (i < vertices ? 0 : values[i - vertices]) + planes[low] + 256 * planes[low + count] - 128;
      numbers[6 * i + channel] = origin + step * values[i];
    }
  }
  return Array.from({ length: clip.frames }, (_, i) => numbers.subarray(6 * vertices * i, 6 * vertices * (i + 1)));
}

async function loadImage(url) {
  const image = new Image();
  image.src = url;
  await image.decode();
  return image;
}

function boundsOf(poses) {
  const [low, high] = [Array(3).fill(Infinity), Array(3).fill(-Infinity)];
  for (const pose of poses) {
    for (let i = 0; i < pose.length; i += 6) {
      for (let axis = 0; axis < 3; axis++) {
        low[axis] = Math.min(low[axis], pose[i + axis]);
        high[axis] = Math.max(high[axis], pose[i + axis]);
      }
    }
  }
  const size = subtract(high, low);
  return { size, centre: midpoint(low, high), radius: Math.max(Math.hypot(...size) / 2, 0.01) };
}

async function loadAnimal(data) {
  const loadSection = async (section) => ({
    ...section,
    image: section.texture && (await loadImage(section.texture)),
    clips: await Promise.all(section.clips.map(async (clip) => ({ ...clip, poses: await unpackPoses(section, clip) }))),
  });
  const [sections, coats] = await Promise.all([
    Promise.all(data.sections.map(loadSection)),
    Promise.all(data.coats.map(loadImage)),
  ]);
  const clips = sections[0].clips.map((clip, index) => {
    const timing = data.ground?.clips[clip.name];
    // The rig's stride stops at the game's limit, and the record's is the true one.
    const stride = data.record?.clips?.[clip.name]?.stride ?? timing?.stride;
    return { ...clip, index, stride, gait: timing?.stride ? { ...timing, stride } : null };
  });
  const standing = clips.find((clip) => clip.name === "idle") ?? clips[0];
  const visible = sections.filter((section) => section.image);
  const bounds = boundsOf(visible.map((section) => section.clips[standing.index].poses[0]));
  return { ...data, sections, coats, clips, standing, bounds };
}

/** A sole's mean X and Y, and its lowest Z. */
function soleCentre(paw, pose) {
  const points = paw.sole.map((vertex) => positionOf(pose, vertex));
  const [x, y] = scale(points.reduce(add), 1 / points.length);
  return [x, y, Math.min(...points.map((point) => point[2]))];
}

/** Where the game puts paw number `leg` at `phase` of a clip, and whether it is on the ground there. */
function pawTarget(rig, leg, gait, phase) {
  const [x, y] = rig.paws[leg].rest;
  const at = (ahead, height) => [x + ahead, y * (rig.paw_spacing ?? 1), height];
  if (!gait) return { point: at(0, 0), planted: true };
  const { stride, stance, lift, offsets } = gait;
  const q = (phase + offsets[leg]) % 1;
  if (q < stance) return { point: at(stride * (stance / 2 - q), 0), planted: true };
  const t = (q - stance) / (1 - stance);
  const ahead = stride * (stance * (t * t * (3 - 2 * t) - 0.5) - (1 - stance) * t * (1 - t) * (1 - 2 * t));
  return { point: at(ahead, 16 * lift * (t * (1 - t)) ** 2), planted: false };
}

/** An eye's centre, and its axes: forward, to the right and up. */
function eyeFrame(group, pose) {
  const [back, front, low, high] = [...group.x_pair, ...group.z_pair].map((vertex) => positionOf(pose, vertex));
  const forward = unit(subtract(front, back));
  const right = unit(cross(subtract(high, low), forward));
  return { centre: midpoint(back, front), axes: [forward, right, cross(forward, right)] };
}

/** Turns an eye's vertices towards `target`, as far as its limits allow. */
function aimEye(group, pose, target) {
  const { centre, axes } = eyeFrame(group, pose);
  const local = (vector) => axes.map((axis) => dot(axis, vector));
  const [x, y, z] = local(subtract(target, centre));
  const limited = (angle, degrees) => clamp(angle, -radians(degrees), radians(degrees));
  const yaw = limited(Math.atan2(y, x), group.yaw_limit);
  const pitch = limited(Math.atan2(z, Math.hypot(x, y)), group.pitch_limit);
  const forward = combine(axes, [Math.cos(yaw) * Math.cos(pitch), Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch)]);
  const right = combine(axes, [-Math.sin(yaw), Math.cos(yaw), 0]);
  const turned = [forward, right, cross(forward, right)];
  for (const vertex of group.vertices) {
    const at = 6 * (vertex - 1);
    pose.set(add(centre, combine(turned, local(subtract(positionOf(pose, vertex), centre)))), at);
    pose.set(combine(turned, local(pose.subarray(at + 3, at + 6))), at + 3);
  }
}


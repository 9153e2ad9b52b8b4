// The payload, unpacked. A pose is a Float32Array of six numbers a vertex: its position, then its normal.

const LEGS = [
  { name: "front left", colour: "#0072c8" },
  { name: "front right", colour: "#de3c1e" },
  { name: "rear left", colour: "#009264" },
  { name: "rear right", colour: "#b03cbe" },
];

/** The position of a vertex, counted from 1 as the rigs count. */
const positionOf = (pose, vertex) => [pose[6 * vertex - 6], pose[6 * vertex - 5], pose[6 * vertex - 4]];

/** Cuts the numbers of a clip into one pose a frame. */
function framesOf(numbers, count) {
  const length = numbers.length / count;
  return Array.from({ length: count }, (_, i) => numbers.subarray(length * i, length * (i + 1)));
}

async function loadImage(url) {
  const image = new Image();
  image.src = url;
  await image.decode();
  return image;
}

/** The snow coats. Each is loaded when it is first wanted, since they are most of an animal's pictures. */
class Coats {
  images = new Map([[0, null]]);
  /** It stands in for one that is on its way. */
  shown = null;
  isLoading = false;

  constructor(media) {
    this.media = media;
  }

  /** `number` counts from 1, and 0 is bare. */
  choose(number) {
    if (!this.images.has(number)) {
      this.images.set(number, undefined);
      loadImage(this.media.coat(number - 1)).catch(() => null).then((image) => this.images.set(number, image));
    }
    this.isLoading = this.images.get(number) === undefined;
    if (!this.isLoading) this.shown = this.images.get(number);
  }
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
  return { low, high, size, centre: midpoint(low, high), radius: Math.max(Math.hypot(...size) / 2, 0.01) };
}

/** What the build record says of a clip. The record is optional, and a clip may be called `constructor`. */
const recordOf = ({ record }, { name }) => (record && Object.hasOwn(record.clips, name) ? record.clips[name] : null);

/** The rest pose plays as one more clip. None of the game's can have a space in its name. */
const REST = { name: "rest pose", seconds: 1, looping: true, frames: 1, isRest: true };

/**
 * `media` has what `data` lacks: `numbers(section, clip)`, and the addresses `texture(section)` and `coat(index)`.
 * They count from 0.
 */
async function loadAnimal(data, media) {
  const loadSection = async (section, index) => {
    const load = async (clip, i) => ({ ...clip, poses: framesOf(await media.numbers(index, i), clip.frames) });
    const [image, ...clips] = await Promise.all([!section.is_hidden && loadImage(media.texture(index)), ...[...section.clips, REST].map(load)]);
    return { ...section, image, clips };
  };
  const sections = await Promise.all(data.sections.map(loadSection));
  const clips = sections[0].clips.map((clip, index) => {
    const [timing, record] = [data.ground?.clips[clip.name], recordOf(data, clip)];
    // The rig's stride stops at the game's limit, and the record's is the true one.
    const stride = record?.stride ?? timing?.stride;
    const adapts = Boolean(timing) && record?.adapt !== 0;
    const slides = record?.slide >= data.noticeable_slide;
    return { ...clip, index, record, stride, adapts, slides, gait: timing?.stride ? { ...timing, stride } : null };
  });
  const standing = clips.find((clip) => clip.name === "idle") ?? clips[0];
  const visible = sections.filter((section) => section.image);
  const bounds = boundsOf(visible.map((section) => section.clips[standing.index].poses[0]));
  return { ...data, sections, visible, coats: new Coats(media), clips, standing, rest: clips.at(-1), bounds };
}

/** A sole's mean X and Y, and its lowest Z. */
function soleCentre(paw, pose) {
  const points = paw.sole.map((vertex) => positionOf(pose, vertex));
  const [x, y] = mean(points);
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


// Plays clips as the game does: linearly between frames, and with a fade from the pose then shown.

const FADE_SECONDS = 0.24;

/** A loop's last frame blends into its first, so it has one step more than a one-shot. */
const stepsOf = (clip) => (clip.looping ? clip.frames : clip.frames - 1);

function blend(from, to, share, result = new Float32Array(from.length)) {
  for (let i = 0; i < from.length; i++) result[i] = from[i] + (to[i] - from[i]) * share;
  return result;
}

/** Interpolates `rows`, one for each frame of the clip, at a phase from 0 to 1. */
function sampleAt(clip, rows, phase) {
  const place = phase * stepsOf(clip);
  const first = Math.min(Math.floor(place), stepsOf(clip) - 1);
  return blend(rows[first], rows[(first + 1) % clip.frames], place - first);
}

/** Each section's pose, and each leg's hip and knee, on a terrain. The shader renormalises the normals. */
function poseAt(animal, clip, phase, terrain) {
  const { sections, ground } = animal;
  const clips = sections.map((section) => section.clips[clip.index]);
  const anchorsOf = (paw) => sampleAt(clips[ground.section - 1], paw.frames[clip.name], phase);
  const pose = {
    sections: clips.map((own) => sampleAt(own, own.poses, phase)),
    anchors: ground && !clip.isRest ? ground.paws.map(anchorsOf) : [],
  };
  terrain.stand(pose, clip, phase);
  return pose;
}

class Player {
  phase = 0;
  speed = 1;
  playing = true;
  /** How far the ground has moved, in centimetres. */
  travel = 0;
  fade = null;
  /** What the user has asked for. */
  wanted = LEVEL;

  constructor(animal) {
    this.animal = animal;
    this.clip = this.lastPlayed = animal.clips.find((clip) => clip.name === "walk") ?? animal.standing;
  }

  /** Whether a one-shot is holding its last frame. */
  get ended() {
    return !this.clip.looping && this.phase >= 1;
  }

  get running() {
    return this.playing && !this.ended && !this.clip.isRest;
  }

  get moving() {
    return this.running || this.fade !== null;
  }

  /** Joints are judged on level ground. */
  get terrain() {
    return this.clip.isRest ? LEVEL : this.wanted;
  }

  /** The nearest frame, counted from 1. */
  get frame() {
    return (Math.round(this.phase * stepsOf(this.clip)) % this.clip.frames) + 1;
  }

  /** What `resume` needs to go on from here, with this animal or another. */
  get place() {
    return { clips: [this.lastPlayed.name, this.clip.name], phase: this.phase, playing: this.playing, travel: this.travel };
  }

  resume({ clips, ...moment }) {
    for (const clip of clips.map((name) => this.animal.clips.find((one) => one.name === name))) if (clip) this.choose(clip);
    Object.assign(this, moment, { fade: null });
  }

  choose(clip) {
    this.fade = { from: this.pose(), seconds: 0 };
    this.clip = clip;
    if (!clip.isRest) this.lastPlayed = clip;
    this.phase = 0;
  }

  toggle() {
    this.playing = !this.running;
    if (this.clip.isRest) this.choose(this.lastPlayed);
    else if (this.ended) this.choose(this.clip);
  }

  /** A gait covers one stride a cycle, whether it is played or scrubbed. */
  seek(phase) {
    if (!this.clip.looping) phase = clamp(phase, 0, 1);
    this.travel += this.terrain.levelLength(this.clip.stride ?? 0) * (phase - this.phase);
    this.phase = phase < 0 || phase > 1 ? phase - Math.floor(phase) : phase;
  }

  stepFrames(count) {
    const steps = stepsOf(this.clip);
    this.playing = false;
    this.seek((Math.round(this.phase * steps) + count) / steps);
  }

  advance(seconds) {
    if (this.running) this.seek(this.phase + (seconds * this.speed) / this.clip.seconds);
    if (!this.fade) return;
    this.fade.seconds += seconds * (this.playing ? this.speed : 1);
    if (this.fade.seconds >= FADE_SECONDS) this.fade = null;
  }

  pose() {
    const pose = poseAt(this.animal, this.clip, this.phase, this.terrain);
    if (this.fade) {
      const t = this.fade.seconds / FADE_SECONDS;
      const share = t ** 3 * (6 * t * t - 15 * t + 10);
      for (const part of ["sections", "anchors"]) {
        pose[part].forEach((numbers, i) => blend(this.fade.from[part][i] ?? numbers, numbers, share, numbers));
      }
    }
    return pose;
  }
}


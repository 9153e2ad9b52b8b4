// Stands an animal on a slope as the game does: the body pitches but never rolls, and up close each leg is bent, as
// two bones, until its paw is on its target.

/** How much of a knee's direction comes from the clip. The rest is forward in a front leg, and backward in a rear one. */
const BAKED_KNEE_SHARE = 0.35;

/** Where a knee goes when the leg from `hip` to `sole` must end at `target`. A leg that is too short is stretched. */
function bentKnee([hip, knee, sole], target, forward) {
  const [line, span] = [unit(subtract(target, hip)), Math.max(distance(target, hip), 0.01)];
  const bones = [distance(knee, hip), distance(sole, knee)];
  const [thigh, shin] = bones.map((bone) => bone * Math.max(1, span / (bones[0] + bones[1])));
  const along = clamp((span ** 2 + thigh ** 2 - shin ** 2) / (2 * span), -thigh, thigh);
  const [wanted, baked] = [forward, subtract(knee, hip)].map((direction) => unit(across(direction, line)));
  const share = BAKED_KNEE_SHARE * Math.sign(dot(baked, wanted));
  const outward = unit(add(scale(wanted, 1 - BAKED_KNEE_SHARE), scale(baked, share)));
  return add(hip, add(scale(line, along), scale(outward, Math.sqrt(thigh ** 2 - along ** 2))));
}

class Terrain {
  /** `heading` is how the animal goes on the slope: "up", "down", or "across" with the top on its left. */
  constructor(rig, degrees, heading, isUpClose) {
    this.rig = rig;
    this.isUpClose = isUpClose;
    this.rise = scale({ up: [1, 0, 0], down: [-1, 0, 0], across: [0, -1, 0] }[heading], Math.tan(radians(degrees)));
    this.pitch = Math.atan(this.rise[0]);
    /** The body's forward, right and up. */
    this.axes = [[Math.cos(this.pitch), 0, Math.sin(this.pitch)], [0, 1, 0], [-Math.sin(this.pitch), 0, Math.cos(this.pitch)]];
    const gap = ({ rest }, leg) => this.heightAt(pawTarget(rig, leg).point) - combine(this.axes, rest)[2];
    /** How far the body is raised, so that on average its paws are on the ground. */
    this.lift = degrees && rig ? rig.paws.map(gap).reduce((sum, each) => sum + each) / rig.paws.length : 0;
  }

  heightAt(point) {
    return dot(this.rise, point);
  }

  /** How far along X a length up the slope takes the animal. */
  levelLength(length) {
    return length * Math.cos(this.pitch);
  }

  /** Where the game puts a paw. */
  target(rig, leg, gait, phase) {
    const level = pawTarget(rig, leg, gait, phase).point;
    const [x, y] = combine(this.axes, level);
    return [x, y, this.heightAt([x, y, 0]) + level[2]];
  }

  /** Pitches a list of X, Y and Z in place. Those that are points, one in `pointEvery`, are also raised. */
  tilt(numbers, pointEvery = 2) {
    const [cos, , sin] = this.axes[0];
    for (let i = 0; i < numbers.length; i += 3) {
      const [x, z] = [numbers[i], numbers[i + 2]];
      numbers[i] = cos * x - sin * z;
      numbers[i + 2] = sin * x + cos * z + ((i / 3) % pointEvery ? 0 : this.lift);
    }
    return numbers;
  }

  /** Changes a pose from the baked one to the one that the game shows. */
  stand({ sections, anchors }, clip, phase) {
    const { rig } = this;
    const skin = rig && sections[rig.section - 1];
    // The game finds a sole's lowest point before it pitches the body.
    const soles = this.isUpClose && clip.adapts ? rig.paws.map((paw) => this.tilt(soleCentre(paw, skin))) : [];
    if (this.pitch || this.lift) {
      for (const section of sections) this.tilt(section);
      for (const pair of anchors) this.tilt(pair, 1);
    }
    soles.forEach((sole, leg) => this.bend(rig.paws[leg], skin, anchors[leg], sole, this.target(rig, leg, clip.gait, phase)));
  }

  bend(paw, skin, anchors, sole, target) {
    const [hip, knee] = [[...anchors.subarray(0, 3)], [...anchors.subarray(3)]];
    const bent = bentKnee([hip, knee, sole], target, [paw.rest[0] > 0 ? 1 : -1, 0, 0]);
    const thigh = shortestTurn(subtract(knee, hip), subtract(bent, hip));
    const shin = shortestTurn(subtract(sole, knee), subtract(target, bent));
    const up = unit([-this.rise[0], -this.rise[1], 1]);
    const forward = unit(across([1, 0, 0], up));
    const flat = [forward, cross(up, forward), up];
    for (const row of paw.vertices) {
      const [vertex, upper, lower, pinned] = row;
      const [at, held] = [6 * (vertex - 1), pinned * (upper + lower)];
      const mixed = (ways, onPaw) => add(scale(combine(ways, [1 - upper - lower, upper, lower]), 1 - held), scale(onPaw, held));
      const [point, normal] = [positionOf(skin, vertex), [skin[at + 3], skin[at + 4], skin[at + 5]]];
      const points = [point, add(hip, turned(thigh, subtract(point, hip))), add(bent, turned(shin, subtract(point, knee)))];
      skin.set(mixed(points, add(target, combine(flat, row.slice(4)))), at);
      skin.set(mixed([normal, turned(thigh, normal), turned(shin, normal)], combine(flat, row.slice(7))), at + 3);
    }
    anchors.set(bent, 3);
  }
}

const LEVEL = new Terrain(null, 0, "up", false);


// The skeleton: where its joints are in a pose, where the user has moved them, and the pipeline lines that say so.

const LEG_PREFIXES = ["front_l", "front_r", "rear_l", "rear_r"];
const TRUNK_COLOUR = "#2b3950";
/** Skin that wraps a point less has it outside. Less than a half, since many meshes have holes. */
const WRAPPED = 0.3;
/** A share of the height. A joint this near the skin, as a sole is, counts as inside. */
const SLACK = 0.02;

/** The turn that best takes one set of centred points to another. Each round removes the torque that is left. */
function bestTurn(from, to) {
  let turn = NO_TURN;
  for (let round = 0; round < 20; round++) {
    const moved = from.map((point) => turned(turn, point));
    const torque = moved.map((point, i) => cross(point, to[i])).reduce(add);
    const angle = Math.atan2(Math.hypot(...torque), moved.reduce((sum, point, i) => sum + dot(point, to[i]), 0));
    if (angle < 1e-3) break;
    turn = chain(turn, turnAbout(torque, angle));
  }
  return turn;
}

function centred(points) {
  const centre = mean(points);
  return { centre, offsets: points.map((point) => subtract(point, centre)) };
}

/** Sums the triangles' solid angles, which wrap a point inside the skin once and one outside it not at all. */
function liesOutside({ skin, indices, slack }, point) {
  let [wrapped, gap] = [0, Infinity];
  for (let i = 0; i < indices.length; i += 3) {
    const corners = [0, 1, 2].map((corner) => subtract(positionOf(skin, indices[i + corner] + 1), point));
    const [a, b, c] = corners.map(unit);
    wrapped += Math.atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a)) / (2 * Math.PI);
    gap = Math.min(gap, Math.hypot(...mean(corners)));
  }
  return Math.abs(wrapped) < WRAPPED && gap > slack;
}

const shortened = (centimetres) => Number(centimetres.toFixed(2));

class Skeleton {
  /** For each moved joint's name, its new place in the rest pose. */
  moves = new Map();
  /** For each such place that has been tested, whether it is outside the skin. */
  outside = new WeakMap();

  constructor({ skeleton, sections, rest, record, bounds }) {
    const [skin] = sections[0].clips[rest.index].poses;
    this.surface = { skin, indices: sections[0].indices, slack: SLACK * bounds.size[2] };
    this.key = skeleton.key;
    this.perCm = skeleton.per_cm;
    this.decimals = skeleton.decimals;
    this.pinned = record?.pinned_joints ?? [];
    this.joints = skeleton.joints.map((joint) => ({
      ...joint,
      turn: joint.turn ?? NO_TURN,
      figures: joint.rest.map(shortened),
      colour: LEGS[LEG_PREFIXES.findIndex((prefix) => joint.name.startsWith(prefix))]?.colour ?? TRUNK_COLOUR,
      skin: centred(joint.carriers.map((vertex) => positionOf(skin, vertex))),
    }));
    for (const joint of this.joints) {
      const other = joint.name.replace(/(?<=^|[_. ])(l|r|left|right)(?=$|[_. ])/, (side) => ({ l: "r", r: "l", left: "right", right: "left" })[side]);
      joint.twin = other === joint.name ? null : this.named(other);
      joint.parent = this.joints[joint.parent];
    }
    this.movable = this.joints.filter((joint) => joint.written);
  }

  named(name) {
    return this.joints.find((joint) => joint.name === name);
  }

  /** Where a joint is in the rest pose, in the game's centimetres, with the user's move. */
  figuresOf(joint) {
    return this.moves.get(joint.name) ?? joint.figures;
  }

  /** The same place as a pipeline gives it. */
  writtenOf(joint) {
    if (!this.moves.has(joint.name)) return joint.written;
    const shift = turned(inverse(joint.turn), subtract(this.figuresOf(joint), joint.figures));
    const spot = this.perCm.map((step, axis) => scale(step, shift[axis])).reduce(add, joint.written);
    return spot.map((value) => Number(value.toFixed(Math.max(this.decimals, 0))));
  }

  /** For each joint: where it is, where it was before the user moved it, and how its skin has turned since the rest pose. */
  pose(skin) {
    const place = (joint) => {
      const { centre, offsets } = centred(joint.carriers.map((vertex) => positionOf(skin, vertex)));
      const turn = bestTurn(joint.skin.offsets, offsets);
      const carried = (point) => add(centre, turned(turn, subtract(point, joint.skin.centre)));
      return [joint, { point: carried(this.moves.get(joint.name) ?? joint.rest), origin: carried(joint.rest), turn }];
    };
    return new Map(this.joints.map(place));
  }

  /** Moves a joint by `shift` in the rest pose, from where the moves `before` had it. */
  shift(joint, shift, before, isMirrored) {
    const move = (one, by) => {
      const figures = add(before.get(one.name) ?? one.figures, by).map(shortened);
      if (distance(figures, one.figures) > 0) this.moves.set(one.name, figures);
      else this.moves.delete(one.name);
    };
    move(joint, shift);
    if (isMirrored && joint.twin?.written) move(joint.twin, [shift[0], -shift[1], shift[2]]);
  }

  /** The moved joints that have left the body. */
  strays() {
    const isOutside = (figures) => {
      if (!this.outside.has(figures)) this.outside.set(figures, liesOutside(this.surface, figures));
      return this.outside.get(figures);
    };
    return [...this.moves].filter(([, figures]) => isOutside(figures)).map(([name]) => this.named(name));
  }

  /** The legs that foxconv would refuse, since their hip, knee and paw do not lie one under the other. */
  misplacedLegs() {
    return LEG_PREFIXES.filter((leg) => {
      const joints = ["", "_lower", "_paw"].map((suffix) => this.named(leg + suffix));
      if (!joints.every((joint) => joint?.written)) return false;
      const [hip, knee, paw] = joints.map((joint) => this.figuresOf(joint)[2]);
      return !(hip > knee && knee > paw);
    });
  }
}


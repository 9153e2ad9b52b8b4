// Writes the joints' names beside them, so that none covers another, or a joint.

/** In pixels: a name's height, and the gaps from its joint that are tried, nearest first. */
const LABEL_HEIGHT = 14;
const LABEL_GAPS = [9, 22, 38, 56];
const LABEL_DIRECTIONS = [[1, 0], [-1, 0], [0, -1], [0, 1], [0.7, -0.7], [-0.7, -0.7], [0.7, 0.7], [-0.7, 0.7]];

/** A box is its centre's X and Y, and half its width and height. */
const overlaps = (a, b) => Math.abs(a[0] - b[0]) < a[2] + b[2] && Math.abs(a[1] - b[1]) < a[3] + b[3];

/** Earlier joints in `named` get the better places. One that finds no room goes without. */
function drawNames(overlay, places, named) {
  const { context, project } = overlay;
  const { clientWidth, clientHeight } = context.canvas;
  const taken = [...places.values()].map(({ point }) => [...project(point), 5, 5]);
  const isFree = (box) =>
    box[0] > box[2] && box[0] < clientWidth - box[2] && box[1] > box[3] && box[1] < clientHeight - box[3] &&
    !taken.some((other) => overlaps(box, other));
  for (const joint of named) {
    const [x, y] = project(places.get(joint).point);
    const half = [context.measureText(joint.name).width / 2 + 2, LABEL_HEIGHT / 2];
    // A leg's names go beside it, and the spine's above it.
    const directions = joint.twin ? LABEL_DIRECTIONS : [[0, -1], ...LABEL_DIRECTIONS];
    const spots = LABEL_GAPS.flatMap((gap) =>
      directions.map(([right, down]) => {
        const foot = [x + right * gap, y + down * gap];
        return { gap, foot, box: [foot[0] + Math.sign(right) * half[0], foot[1] + Math.sign(down) * half[1], ...half] };
      }),
    );
    const spot = spots.find(({ box }) => isFree(box));
    if (!spot) continue;
    taken.push(spot.box);
    context.strokeStyle = joint.colour;
    if (spot.gap > LABEL_GAPS[0]) overlay.flatLine([[x, y], spot.foot], 0.6);
    overlay.text(joint.name, spot.box.slice(0, 2), joint.colour);
  }
}


// The Animal tab: its species, its size, which way it faces and who made it.

const backward = (axis) => scale(axis, -1);

/** From the present forward, right and up to the new forward and up. */
const TURNS = {
  "Turn it around": ([forward, , up]) => [backward(forward), up],
  "Turn a quarter": ([, right, up]) => [right, up],
  "Roll a quarter": ([forward, right]) => [forward, right],
  "Tip a quarter": ([forward, , up]) => [up, backward(forward)],
};
const FACING = [["orient", "forward"], ["orient", "up"]];

/** As a pipeline writes it. */
function direction(vector) {
  const rounded = vector.map((value) => Number(value.toFixed(4)));
  const axis = rounded.findIndex((value) => Math.abs(value) === 1);
  return axis < 0 ? rounded : `${rounded[axis] > 0 ? "+" : "-"}${"xyz"[axis]}`;
}

function turnButton(label) {
  const edits = () => {
    const rows = [0, 4, 8].map((start) => unit(file.state.record.source_to_payload.slice(start, start + 3)));
    return TURNS[label](rows).map((axis, i) => set(FACING[i], direction(axis)));
  };
  return button(label, () => file.edit(edits));
}

/** Adds fields to a section, and gives them. */
function addFields(id, ...fields) {
  byId(id).append(...fields.map((field) => field.node));
  return fields;
}

const showGuesses = (fields) => fields.forEach((field) => field.show(valueAt(contents?.settled, field.path)));

/** Each tab's function sets it up, and gives one that brings it up to date. */
function kindTab(speciesNames) {
  const species = input("text", { placeholder: "such as red deer" });
  species.setAttribute("list", "species-names");
  byId("species-names").append(...speciesNames.map((name) => new Option(name)));
  const sizeHint = "At the shoulders, if it has four legs. The Look tab has a skier to compare it with.";
  const fields = [
    ...addFields(
      "kind-fields",
      new Field(file, "Species", ["species"], species, { hint: "It decides the size, the gait, and how it lives." }),
      new Field(file, "Height, cm", ["orient", "height"], input("number", { min: 1, max: 10000, step: "any" }), { hint: sizeHint }),
    ),
    ...addFields(
      "credit-fields",
      new Field(file, "Title", ["credits", "title"], input("text")),
      new Field(file, "Author", ["credits", "author"], input("text")),
      new Field(file, "Web page", ["credits", "url"], input("text")),
      new Field(file, "Licence", ["credits", "licence"], input("text", { placeholder: "such as CC BY 4.0" })),
    ),
  ];
  const turns = Object.keys(TURNS).map(turnButton);
  const reset = button("↺ Back to foxconv’s guess", () => file.edit(FACING.map(unset)), { id: "reset-facing" });
  byId("turns").append(...turns, reset);
  return () => {
    showGuesses(fields);
    for (const turn of turns) turn.disabled = !file.state.record;
    reset.disabled = FACING.every((path) => file.own(path) === undefined);
  };
}


// The Coat tab.

function coatTab() {
  const key = (name) => ["coat", name];
  const share = () => input("range", { min: 0, max: 1, step: 0.05 });
  const colours = menu([["Its own, if it has any", undefined], ["Painted by foxconv", true], ["Its own, even if bare", false]]);
  // A strength without a colour would only bring a warning.
  const dye = (colour) => [set(key("tint"), colour), ...(colour ? [] : [unset(key("tint_strength"))])];
  const strength = new Field(file, "Strength", key("tint_strength"), share());
  const fields = [
    ...addFields(
      "paint-fields",
      new Field(file, "Colours", key("paint"), colours),
      new Field(file, "Winter coat", key("winter"), input("checkbox"), { hint: "For a kind that turns white, such as a hare." }),
      new Field(file, "Young", key("young"), input("checkbox"), { hint: "Makes a fawn of a stag, or a cub of a bear." }),
    ),
    ...addFields(
      "dye-fields",
      new Field(file, "Colour", key("tint"), input("color"), { editsFor: dye, hint: "Click to choose a colour to dye it toward." }),
      strength,
      new Field(file, "Whiter", key("bleach"), share()),
      new Field(file, "Darker", key("darken"), share()),
    ),
  ];
  return () => {
    showGuesses(fields);
    strength.node.hidden = !contents?.settled.coat.tint;
    const images = contents?.images ?? [];
    const choices = [["As the model says", undefined], ...images.map((image) => [image.split("/").at(-1), image])];
    const field = (material) => new Field(file, material || "All of it", ["materials", material || "*", "texture"], menu(choices));
    const pictures = images.length && !contents.settled.section.length ? contents.materials.map(field) : [];
    refill("picture-fields", pictures.map(({ node }) => node));
    byId("picture-fields").closest("section").hidden = pictures.length === 0;
    showGuesses(pictures);
  };
}


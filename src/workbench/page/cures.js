// The buttons under each warning.

const toTab = (label, tab) => button(label, () => tabInput(tab).click());
const toJoints = () => [toTab("Move its joints", "joints")];

/** For each kind of warning: what to do, the label of the warning's own edit, and any other buttons. */
const CURES = {
  several_models: { advice: "The download has more than one model.", label: "This is the one", more: () => [toTab("Choose another", "parts")] },
  unopened_archive: { advice: "If anything is missing, unpack that archive and drop its folder here.", label: "Nothing is missing" },
  outside_folder: { advice: "Drop the download’s whole zip or folder here, rather than the model file in it." },
  missing_image: { advice: "Drop the whole zip or folder here, if you dropped only the model.", label: "Make it plain brown", more: () => [toTab("Choose a picture", "coat")] },
  missing_materials: { advice: "Drop the whole zip or folder here, if you dropped only the model.", more: () => [toTab("Colour it", "coat")] },
  guessed_image: { advice: "Does the coat look right?", label: "It looks right", more: () => [toTab("Choose another picture", "coat")] },
  no_colour: { advice: "foxconv paints it once it knows the species.", label: "Make it plain brown", more: () => [toTab("Name its species", "kind")] },
  unknown_licence: { advice: "The page that you got it from names the licence and the author.", more: () => [toTab("Fill them in", "kind")] },
  licence_condition: { advice: "That applies when you share the mod.", label: "I accept that" },
  licence_ban: { advice: "Ask its author. If they agree, give their terms as the licence.", more: () => [toTab("Change the licence", "kind")] },
  lender_licence: { advice: "That applies when you share the mod.", label: "I accept that" },
  other_download: { advice: "Check its species and who made it.", label: "They are right", more: () => [toTab("Check them", "kind")] },
  dropped_parts: { advice: "Is anything missing from the animal?", label: "Bring it back", more: acceptDropped },
  several_animals: { advice: "Is this the one that you want?", label: "It is", more: () => [toTab("Choose another", "parts")] },
  unknown_species: { advice: "The species gives it its true size and its ways.", label: "Keep this size", more: () => [toTab("Name its species", "kind")] },
  unsure_species: { advice: "Did foxconv choose well?", label: "It did", more: () => [toTab("Name its species", "kind")] },
  turned: { advice: "Does it stand on its feet?", label: "It does", more: () => [toTab("Turn it", "kind")] },
  unsure_heading: { advice: "Does it walk head first?", label: "It does", more: () => [turnButton("Turn it around")] },
  unsure_legs: { advice: "If it walks on its legs, there is nothing to do. If not, drag each paw to its place.", more: toJoints },
  unsure_pose: { advice: "Does it look right?", label: "It does", more: keepPose },
  misplaced_joint: { label: "Let foxconv place it", more: toJoints },
  no_legs: { advice: "If it lies on its side, turn it. If it is a bird, name its species.", label: "It is right as it is", more: () => [toTab("Turn or name it", "kind")] },
  sitting: { advice: "If it lies on its side, turn it.", label: "It is right as it is", more: () => [toTab("Turn it", "kind")] },
  no_declared_legs: { label: "It needs none" },
  no_open_mouth: { label: "Leave its mouth alone" },
  too_many_clips: { more: () => [toTab("Choose its clips", "clips")] },
  torn_skin: { advice: "A joint may be in the wrong place.", more: toJoints },
  distorted_legs: { advice: "A joint may be in the wrong place.", more: toJoints },
  holes: { advice: "More vertices keep more of the shape, and cost the game more.", label: "Use more vertices" },
  few_frames: { label: "Accept it as it is" },
  unused_key: { label: "Remove it" },
};

/** Parts that the pipeline itself drops bring no warning. Pieces of a part have no name to list. */
function acceptDropped({ message }) {
  const listed = file.own(["parts", "drop"]) ?? [];
  const named = contents.settled.parts.drop.filter((name) => !listed.includes(name) && message.includes(`\`${name}\``));
  return named.length ? [button("Nothing is missing", () => file.edit(() => [addTo("drop", named)]))] : [];
}

function keepPose({ edit }) {
  return edit?.[0].value ? [button("Keep the pose that it came in", () => file.edit([set(["orient", "neutral"], false)]))] : [];
}

const remedy = (advice, buttons) => [adviceOf(advice ?? ""), element("p", { className: "buttons" }, ...buttons)];

const REMEDIES = {
  warning(warning) {
    const { advice, label = "Settle it", more } = CURES[warning.kind] ?? {};
    const own = warning.edit ? [button(label, () => file.edit(warning.edit))] : [];
    return remedy(advice, [...(more?.(warning) ?? []), ...own]);
  },
  sliding() {
    if (file.own(["based_on"]) !== "fox-anatomy") return remedy("A clip that foxconv makes does not slide.", [toTab("Choose its clips", "clips")]);
    const plant = () => file.edit([set(["based_on"], "fox-anatomy-planted")]);
    return remedy("foxconv’s own clips, those of `fox-anatomy-planted`, keep its paws in place.", [button("Use those", plant)]);
  },
};


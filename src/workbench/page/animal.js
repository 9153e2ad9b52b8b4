// Starts an animal's page, and shows each conversion in place of the last.

const { species, is_in_mod } = JSON.parse(byId("data").textContent);
const file = new EditedFile(showState);
const tabs = [kindTab(species), coatTab(), partsTab(), clipsTab()];
/** These are of the last conversion that succeeded. See contents.rs. */
let [viewer, contents, shownEdition] = [null, null, null];
let notesTold = 0;

/** As `loadAnimal` takes them. `poses` will have each section's clips in turn, and after them its rest pose. */
function servedMedia(edition, data, poses) {
  let start = 0;
  const next = (length) => [start, (start += length)];
  const spans = data.sections.map(({ clips, uvs }) => [...clips, REST].map(({ frames }) => next(frames * 3 * uvs.length)));
  return {
    numbers: async (section, clip) => (await poses).subarray(...spans[section][clip]),
    texture: (section) => `${edition}/textures/${section}`,
    coat: (index) => `${edition}/coats/${index}`,
  };
}

async function showEdition(edition) {
  const poses = ask(`${edition}/poses`).then(async (response) => new Float32Array(await response.arrayBuffer()));
  const [data, itsContents] = await askJson(`${edition}/data`);
  const animal = await loadAnimal(data, servedMedia(edition, data, poses));
  // A joint is not taken out of the user's hand.
  while (viewer?.editor.drag) await new Promise(requestAnimationFrame);
  [contents, shownEdition] = [itsContents, edition];
  fillWarnings(animal, REMEDIES);
  if (viewer) return viewer.take(animal);
  try {
    viewer = new Viewer(animal, SAVED_JOINTS);
    listenForParts(viewer);
  } catch (error) {
    // The controls still work without a picture.
    showNoAnimal(`Cannot show the animal: ${error.message}.`);
  }
}

async function showState({ file: { path, can_undo }, edition, error, error_edit, notes }) {
  if (edition && edition !== shownEdition) await showEdition(edition);
  if (!edition) showNoAnimal("There is no animal to show yet.");
  showFailure(error);
  const correct = error_edit.length ? [button("Correct it", () => file.edit(error_edit))] : [];
  byId("failure-cure").replaceChildren(...correct, ...(can_undo ? [button("Undo my last change", () => file.undo())] : []));
  byId("pipeline-path").textContent = path;
  if (notes.length > notesTold) tellRefusal(notes.slice(notesTold).join("\n"));
  notesTold = notes.length;
  for (const update of tabs) update();
  viewer?.redraw();
}

function addAnimals(files) {
  file.work(async () => {
    const { added, errors } = await upload("../../downloads", await files);
    if (errors.length) throw new Error(errors.join("\n\n"));
    location.assign(added.length === 1 ? `../${added[0]}/` : "../../");
  });
}

if (is_in_mod) Object.assign(byId("back"), { href: "../../", hidden: false });
document.body.classList.add("bench");
document.body.ariaBusy = "true";
document.querySelector("aside").append(byId("history"));
showNoAnimal("Converting…");
listenForDrops(addAnimals);
file.start();

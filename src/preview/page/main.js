// Starts a page on disk.

async function play(data, packed) {
  const [animal, lines] = [await loadAnimal(data, packedMedia(data, packed)), new JointLines()];
  fillCures(animal);
  showTab(byId("warnings").children.length ? "warnings" : "look");
  const viewer = new Viewer(animal, lines);
  lines.listen(viewer);
  keepAcrossReloads(viewer);
}

const { index, watch } = document.body.dataset;
if (index) Object.assign(byId("back"), { href: index, hidden: false });
// The index says so when the animal has failed since this page was made.
showFailure(new URLSearchParams(location.hash.slice(1)).get("error"));
if (watch) followNews(document.body.dataset);
try {
  const [data, packed] = JSON.parse(byId("data").textContent);
  if (data) await play(data, packed);
  else showNoAnimal("There is no animal to show yet.");
} catch (error) {
  showNoAnimal(`Cannot show the animal: ${error.message}.`);
  throw error;
}

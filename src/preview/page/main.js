if (document.body.dataset.watch) followNews(document.body.dataset);
try {
  const viewer = new Viewer(await loadAnimal(JSON.parse(byId("data").textContent)));
  keepAcrossReloads(viewer);
  viewer.readControls();
  listen(viewer);
  viewer.redraw();
  byId("status").hidden = true;
} catch (error) {
  byId("status").textContent = `Cannot show the animal: ${error.message}.`;
  throw error;
}

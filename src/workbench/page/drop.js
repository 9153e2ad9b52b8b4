// Sends dropped or chosen files to foxconv, in the form that upload.rs reads.

const isClutter = (name) => name.startsWith(".") || name === "__MACOSX";

/** A dropped file, or all those in a dropped folder, each with its path. */
async function filesIn(entry, path = entry.name) {
  if (isClutter(entry.name)) return [];
  if (entry.isFile) return [{ path, file: await new Promise((resolve, reject) => entry.file(resolve, reject)) }];
  const [reader, found] = [entry.createReader(), []];
  // A folder's entries come a hundred at a time.
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const inner of batch) found.push(...(await filesIn(inner, `${path}/${inner.name}`)));
  }
  return found;
}

const looseFile = (file) => ({ path: file.name, file });

/** Gives the names of the animals that were added, and an error for each download that was not. */
function upload(address, files) {
  const list = JSON.stringify(files.map(({ path, file }) => ({ path, bytes: file.size })));
  return askJson(address, new Blob([`${list}\n`, ...files.map(({ file }) => file)]));
}

/** `receive` is given a promise of the files. */
function listenForDrops(receive) {
  const holdsFiles = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const filesOf = (item) => (item.webkitGetAsEntry() ? filesIn(item.webkitGetAsEntry()) : [looseFile(item.getAsFile())]);
    receive(Promise.all(items.map(filesOf)).then((lists) => lists.flat()));
  });
}


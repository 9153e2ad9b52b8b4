// Undoes what packed.rs did to the poses and pictures of a page on disk.

async function unpackNumbers(section, samples, vertices) {
  const text = atob(samples);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const inflated = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(inflated).arrayBuffer());

  const count = planes.length / 12;
  const numbers = new Float32Array(6 * count);
  const values = new Int16Array(count);
  for (let channel = 0; channel < 6; channel++) {
    const [origin, step] = channel < 3 ? [section.origin[channel], section.step] : [0, 1 / 127];
    for (let i = 0, low = 2 * channel * count; i < count; i++, low++) {
      values[i] = (i < vertices ? 0 : values[i - vertices]) + planes[low] + 256 * planes[low + count] - 128;
      numbers[6 * i + channel] = origin + step * values[i];
    }
  }
  return numbers;
}

/** As `loadAnimal` takes them. */
function packedMedia(data, { sections, coats }) {
  return {
    numbers: (section, clip) => unpackNumbers(sections[section], sections[section].clips[clip], data.sections[section].uvs.length / 2),
    texture: (section) => sections[section].texture,
    coat: (index) => coats[index],
  };
}


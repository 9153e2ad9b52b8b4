// Draws the ground, the pawprints, the shadow and the animal with WebGL.

/**
 * The soles, stamped where they are at each moment that the game holds the paw down. A planted paw stamps one place
 * over and over, and one that slides leaves a smear. A stamp is X, Y, its phase and the strides slid since landing.
 */
function stampsOf(animal, clip, terrain) {
  const MOMENTS = 48;
  const [rig, stride] = [animal.ground, terrain.levelLength(clip.stride)];
  const poses = Array.from({ length: MOMENTS }, (_, i) => poseAt(animal, clip, i / MOMENTS, terrain));
  const stamps = [];
  rig.paws.forEach((paw, leg) => {
    const landing = Math.ceil((1 - clip.gait.offsets[leg]) * MOMENTS);
    let landed;
    for (let moment = landing; moment < landing + MOMENTS; moment++) {
      const [phase, pose] = [(moment % MOMENTS) / MOMENTS, poses[moment % MOMENTS].sections[rig.section - 1]];
      if (!pawTarget(rig, leg, clip.gait, phase).planted) break;
      const [x, y] = soleCentre(paw, pose);
      const place = [x + (stride * moment) / MOMENTS, y, 0];
      const slid = distance(place, (landed ??= place)) / stride;
      for (const vertex of paw.triangles.flat()) stamps.push(pose[6 * vertex - 6], pose[6 * vertex - 5], phase, slid);
    }
  });
  return new Float32Array(stamps);
}

class Scene {
  /** It is filled as they are needed, so that the page opens quickly. */
  textures = new Map();
  buffers = [];
  arrays = [];

  constructor(canvas) {
    const gl = canvas.getContext("webgl2", { stencil: true });
    if (!gl) throw new Error("this browser has no WebGL 2. A contact sheet (foxconv preview -o FILE.png) needs none");
    this.gl = gl;
    this.programs = Object.fromEntries(Object.entries(SHADERS).map(([name, sources]) => [name, this.link(sources)]));
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.enable(gl.BLEND);
    // Payload space is left-handed, which makes its clockwise faces anticlockwise on the screen.
    gl.frontFace(gl.CCW);
    // With the stencil test on, each pixel is drawn once however many triangles cover it.
    gl.stencilFunc(gl.EQUAL, 0, 0xff);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.INCR);
    gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
  }

  /** In place of any earlier animal. */
  take(animal) {
    const { gl } = this;
    this.buffers.splice(0).forEach((buffer) => gl.deleteBuffer(buffer));
    this.arrays.splice(0).forEach((array) => gl.deleteVertexArray(array));
    this.textures.forEach((texture) => gl.deleteTexture(texture));
    this.textures.clear();
    this.animal = animal;
    this.meshes = animal.sections.flatMap((section, index) => (section.image ? [this.mesh(section, index)] : []));
    this.prints = { array: this.vertexArray(), buffer: this.buffer(new Float32Array(4), [[0, 4]]) };
  }

  link(sources) {
    const { gl } = this;
    const program = gl.createProgram();
    [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((kind, i) => {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, GLSL_HEADER + sources[i]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
    return program;
  }

  /** Adds a buffer to the bound vertex array. Each attribute is its location and its count of numbers. */
  buffer(numbers, attributes) {
    const { gl } = this;
    const buffer = this.filled(gl.ARRAY_BUFFER, numbers);
    const stride = 4 * attributes.reduce((sum, [, size]) => sum + size, 0);
    let offset = 0;
    for (const [location, size] of attributes) {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, stride, offset);
      offset += 4 * size;
    }
    return buffer;
  }

  filled(target, numbers) {
    const { gl } = this;
    const buffer = gl.createBuffer();
    this.buffers.push(buffer);
    gl.bindBuffer(target, buffer);
    gl.bufferData(target, numbers, gl.STATIC_DRAW);
    return buffer;
  }

  vertexArray() {
    const array = this.gl.createVertexArray();
    this.arrays.push(array);
    this.gl.bindVertexArray(array);
    return array;
  }

  mesh(section, index) {
    const { gl } = this;
    const array = this.vertexArray();
    const pose = this.buffer(section.clips[0].poses[0], [[0, 3], [1, 3]]);
    this.buffer(new Float32Array(section.uvs), [[2, 2]]);
    this.filled(gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(section.indices));
    return { index, array, pose, image: section.image, count: section.indices.length };
  }

  bindTexture(image) {
    const { gl } = this;
    if (this.textures.has(image)) return gl.bindTexture(gl.TEXTURE_2D, this.textures.get(image));
    this.textures.set(image, gl.createTexture());
    gl.bindTexture(gl.TEXTURE_2D, this.textures.get(image));
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB, gl.RGB, gl.UNSIGNED_BYTE, image);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  }

  /** Starts drawing with a shader. Its uniforms are numbers or vectors. */
  use(name, camera, uniforms = {}) {
    const { gl } = this;
    const locate = (uniform) => gl.getUniformLocation(this.programs[name], uniform);
    gl.useProgram(this.programs[name]);
    gl.uniformMatrix4fv(locate("camera"), false, camera.matrix());
    for (const [uniform, value] of Object.entries({ ...this.ground, ...uniforms })) {
      if (Array.isArray(value)) gl.uniform3fv(locate(uniform), value);
      else gl.uniform1f(locate(uniform), value);
    }
  }

  drawPrints(camera, { clip, phase, terrain }) {
    const { gl, prints } = this;
    if (prints.clip !== clip || prints.terrain !== terrain) {
      const stamps = stampsOf(this.animal, clip, terrain);
      Object.assign(prints, { clip, terrain, count: stamps.length / 4 });
      gl.bindBuffer(gl.ARRAY_BUFFER, prints.buffer);
      gl.bufferData(gl.ARRAY_BUFFER, stamps, gl.STATIC_DRAW);
    }
    const cycles = Math.min(Math.ceil(this.ground.reach / clip.stride) + 2, 16);
    this.use("prints", camera, { phase, stride: terrain.levelLength(clip.stride) });
    gl.bindVertexArray(prints.array);
    gl.drawArraysInstanced(gl.TRIANGLES, 0, prints.count, cycles);
  }

  drawMesh(mesh) {
    this.gl.bindVertexArray(mesh.array);
    this.gl.drawElements(this.gl.TRIANGLES, mesh.count, this.gl.UNSIGNED_SHORT, 0);
  }

  draw(camera, player, pose, { prints, skier, bones }) {
    const { gl } = this;
    const { radius } = this.animal.bounds;
    this.ground = { reach: Math.max(4 * radius, skier ? 2 * (radius + SKIER.width) : 0), rise: player.terrain.rise };
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
    for (const mesh of this.meshes) {
      gl.bindBuffer(gl.ARRAY_BUFFER, mesh.pose);
      gl.bufferData(gl.ARRAY_BUFFER, pose.sections[mesh.index], gl.DYNAMIC_DRAW);
    }

    // The ground hides nothing, so that soles can be seen from below.
    gl.disable(gl.DEPTH_TEST);
    gl.disable(gl.CULL_FACE);
    this.use("ground", camera, { travel: player.travel % 100 });
    gl.bindVertexArray(null);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    gl.enable(gl.STENCIL_TEST);
    if (prints && player.clip.gait) this.drawPrints(camera, player);
    this.use("shadow", camera);
    this.meshes.forEach((mesh) => this.drawMesh(mesh));
    gl.disable(gl.STENCIL_TEST);

    // A pale coat lets the skeleton stand out.
    this.drawAnimal(camera, bones ? 0.35 : 0);
  }

  /** Draws the pose that `draw` was given once more, into the part of the canvas that `element` covers. */
  drawInset(camera, element) {
    const { gl } = this;
    const { offsetLeft, offsetTop, clientWidth, clientHeight } = element;
    const box = [offsetLeft, gl.canvas.clientHeight - offsetTop - clientHeight, clientWidth, clientHeight];
    const pixels = box.map((length) => Math.round(length * devicePixelRatio));
    gl.viewport(...pixels);
    gl.scissor(...pixels);
    gl.enable(gl.SCISSOR_TEST);
    gl.clearColor(0.8, 0.86, 0.93, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.clearColor(0, 0, 0, 0);
    this.drawAnimal(camera, 0);
    gl.disable(gl.SCISSOR_TEST);
  }

  drawAnimal(camera, pallor) {
    const { gl } = this;
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.CULL_FACE);
    this.use("animal", camera, { pallor, sun: unit(combine(camera.axes, [-0.3, 0.65, 0.7])) });
    for (const mesh of this.meshes) {
      this.bindTexture((mesh.index === 0 && this.animal.coats.shown) || mesh.image);
      this.drawMesh(mesh);
    }
  }
}


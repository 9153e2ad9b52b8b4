// The vertex and fragment shader of everything that is drawn. Colours come out premultiplied by their alpha.

const GLSL_HEADER = `#version 300 es
precision highp float;
uniform mat4 camera;
uniform float reach;  // The ground's radius.
uniform vec3 rise;  // Of the ground, for each centimetre along X and Y.
vec4 onGround(vec2 point) { return camera * vec4(point, dot(point, rise.xy), 1); }
float nearness(vec2 point) { return 1.0 - smoothstep(0.35 * reach, reach, length(point)); }
`;

const SHADERS = {
  animal: [
    `layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 normal;
    layout(location = 2) in vec2 uv;
    out vec3 facing;
    out vec2 texel;
    void main() {
      facing = normal / max(length(normal), 1e-6);
      texel = uv;
      gl_Position = camera * vec4(position, 1);
    }`,
    `uniform sampler2D albedo;
    uniform vec3 sun;
    uniform float pallor;
    in vec3 facing;
    in vec2 texel;
    out vec4 colour;
    void main() {
      vec3 normal = normalize(facing);
      vec3 ambient = mix(vec3(0.30, 0.32, 0.37), vec3(0.50, 0.53, 0.58), 0.5 + 0.5 * normal.z);
      vec3 light = ambient + vec3(0.78, 0.74, 0.67) * max(dot(normal, sun), 0.0);
      colour = vec4(mix(texture(albedo, texel).rgb, vec3(0.95), pallor) * pow(light, vec3(1.0 / 2.2)), 1);
    }`,
  ],

  // The animal, pressed flat on the ground. It falls nearly straight down, to meet the paws that cast it.
  shadow: [
    `layout(location = 0) in vec3 position;
    void main() {
      gl_Position = onGround(position.xy - vec2(0.12, 0.2) * max(position.z - dot(position.xy, rise.xy), 0.0));
    }`,
    `out vec4 colour;
    void main() { colour = vec4(0.16, 0.27, 0.5, 1) * 0.2; }`,
  ],

  ground: [
    `out vec2 point;
    void main() {
      point = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * reach;
      gl_Position = onGround(point);
    }`,
    `uniform float travel;
    in vec2 point;
    out vec4 colour;
    // Lines a pixel wide, which fade before they crowd together.
    float lines(float spacing) {
      vec2 cell = (point + vec2(travel, 0)) / spacing;
      vec2 pixel = fwidth(cell);
      vec2 line = (1.0 - min(abs(fract(cell + 0.5) - 0.5) / pixel, 1.0)) * (1.0 - smoothstep(0.05, 0.3, pixel));
      return max(line.x, line.y);
    }
    void main() {
      float ink = max(max(0.14 * lines(1.0), 0.36 * lines(10.0)), 0.7 * lines(100.0));
      colour = vec4(mix(vec3(0.96, 0.975, 0.995), vec3(0.36, 0.47, 0.64), ink), 1) * nearness(point);
    }`,
  ],

  // One cycle's prints, drawn once for each cycle gone by. See `stampsOf`.
  prints: [
    `layout(location = 0) in vec4 stamp;
    uniform float phase;
    uniform float stride;
    out vec2 point;
    out float age;
    out float slid;
    void main() {
      slid = stamp.w;
      age = phase + float(gl_InstanceID) - stamp.z;
      point = stamp.xy - vec2(stride * age, 0);
      gl_Position = onGround(point);
    }`,
    `in vec2 point;
    in float age;
    in float slid;
    out vec4 colour;
    void main() {
      if (age < 0.0) discard;
      colour = mix(vec4(0.2, 0.32, 0.55, 1), vec4(0.9, 0.1, 0.15, 1), smoothstep(0.08, 0.15, slid)) * 0.55 * nearness(point);
    }`,
  ],
};


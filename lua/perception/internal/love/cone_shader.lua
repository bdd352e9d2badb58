-- The cone shader. It is drawn on a square around the eye, whose u runs ahead and whose v runs to the right.
-- The texture has one pixel per ray: its length as a share of the range, in three base-255 digits.
return [[
// OpenGL ES defaults to 16-bit floats, which cannot tell rays apart. That goes for the arguments of the usual entry
// point and of LOVE's Texel too, so neither is used where there is a choice.
#ifdef GL_ES
precision LOVE_HIGHP_OR_MEDIUMP float;
#endif
#ifdef love_texture2D
#undef texture
#define read_scan love_texture2D
#else
#define read_scan Texel
#endif

uniform Image MainTex;
uniform float rays;
uniform float half_fov; // radians
uniform vec4 eye_color;
uniform vec4 rim_color;
uniform float edge;
uniform float side_fade;
uniform float outside;

// 0 at a boundary, rising to 1 at `width` inside it.
float ramp(float depth, float width) {
  return depth >= width ? 1.0 : depth / width;
}

void effect() {
  vec2 offset = 2.0 * VaryingTexCoord.st - 1.0;
  float radius = length(offset);
  if (radius > 1.0) discard;

  float bearing = radius > 0.0 ? atan(offset.y, offset.x) : 0.0;
  float strength = outside;
  if (half_fov > 0.0 && abs(bearing) <= half_fov) {
    float across = clamp(bearing / half_fov, -1.0, 1.0);
    float ray = min(floor((0.5 + 0.5 * across) * rays), rays - 1.0);
    vec3 digits = read_scan(MainTex, vec2((ray + 0.5) / rays, 0.5)).rgb;
    digits = floor(255.0 * digits + 0.5) / 255.0; // a texture may be read with less precision
    if (radius > dot(digits, vec3(1.0, 1.0 / 255.0, 1.0 / 65025.0))) discard;
    strength = mix(outside, 1.0, ramp(1.0 - abs(across), side_fade));
  }
  vec4 shade = mix(eye_color, rim_color, radius);
  love_PixelColor = vec4(shade.rgb, shade.a * strength * ramp(1.0 - radius, edge));
}
]]

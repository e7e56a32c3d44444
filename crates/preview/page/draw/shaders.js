// The GLSL. A program is compiled with one of LIT, SHADOW, PROBE or OUTLINE defined. Positions are from the eye.

/** @import { Vec3 } from "../types.js" */

export const ATTRIBUTES = { position: 0, normal: 1, uv: 2, colour: 3, instance: [4, 5, 6] };

/** @type {Vec3} the unit vector toward the sun, as in `strew render` */
export const SUN = [-0.6, 0.64, 0.48];

const LIGHT = `
const vec3 SUN = vec3(${SUN}), SUNLIGHT = vec3(1.0, 0.9, 0.72), SKYLIGHT = vec3(0.36, 0.43, 0.56);
const vec3 BOUNCED = vec3(0.36, 0.34, 0.28), HAZE = vec3(0.78, 0.85, 0.91), ZENITH = vec3(0.2, 0.42, 0.85);
uniform float visibility;

vec3 light(vec3 normal, float sunShare, float skyShare) {
  // The sky is brighter on the sun's side, which gives shape to what is in the shade.
  float sky = (0.85 + 0.3 * dot(normal, SUN)) * (0.55 + 0.45 * skyShare);
  return mix(BOUNCED, SKYLIGHT, 0.5 + 0.5 * normal.y) * sky + SUNLIGHT * max(dot(normal, SUN), 0.0) * sunShare;
}

vec3 toScreen(vec3 colour, float distance) {
  return pow(mix(HAZE, min(colour, 1.0), exp(-distance / visibility)), vec3(1.0 / 2.2));
}`;

/** A probe writes what is at each pixel, and where. */
const OUTPUT = `
#ifdef PROBE
out uvec4 result;
#else
out vec4 result;
#endif`;

export const MESH = {
  vertex: `
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 colour;
layout(location = 4) in vec4 centreAndScale;
layout(location = 5) in vec4 rotation;
layout(location = 6) in vec4 tintAndNumber;
uniform mat4 lens;
out vec3 at, smoothNormal;
out vec2 texel;
out vec4 vertexColour;
flat out vec4 instance;

vec3 turn(vec3 v) {
  vec4 q = normalize(rotation);
  return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

void main() {
  vec3 stretch = vec3(length(rotation), 1.0, 1.0);
  at = centreAndScale.xyz + turn(position * stretch * centreAndScale.w);
  smoothNormal = turn(normal / stretch);
  texel = uv;
  vertexColour = colour;
  instance = tintAndNumber;
  gl_Position = lens * vec4(at, 1.0);
}`,
  fragment: `${LIGHT}${OUTPUT}
uniform sampler2D picture;
uniform highp sampler2DArrayShadow shadows;
uniform mat4 shadowLenses[3];
uniform float shadowTexels[3];
uniform vec4 baseColour;
uniform float cutoff, ceiling, paleness;
uniform bool hasPicture, hasShadows;
in vec3 at, smoothNormal;
in vec2 texel;
in vec4 vertexColour;
flat in vec4 instance;

float sunShare(vec3 facing) {
  for (int cascade = 0; cascade < 2; cascade++) {
    vec3 lifted = at + (facing * 2.0 + SUN) * shadowTexels[cascade];
    vec3 seen = (shadowLenses[cascade] * vec4(lifted, 1.0)).xyz;
    float edge = max(abs(seen.x), abs(seen.y));
    if (edge > 0.99 || abs(seen.z) > 1.0) continue;
    seen = 0.5 + 0.5 * seen;
    float step = 0.7 / float(textureSize(shadows, 0).x), sum = 0.0;
    for (int tap = 0; tap < 4; tap++) {
      vec2 offset = step * vec2(tap % 2 * 2 - 1, tap / 2 * 2 - 1);
      sum += textureGrad(shadows, vec4(seen.xy + offset, cascade, seen.z), vec2(0.0), vec2(0.0));
    }
    return mix(sum / 4.0, 1.0, cascade == 1 ? smoothstep(0.8, 0.99, edge) : 0.0);
  }
  return 1.0;
}

float skyShare(vec3 facing) {
  float blur = max(0.025, 1.5 * shadowTexels[2]), sum = 0.0;
  vec3 lifted = at + facing * blur * (0.2 + 2.0 * length(facing.xz));
  for (int tap = 0; tap < 6; tap++) {
    vec3 aside = blur * sqrt(float(tap) / 5.0) * vec3(cos(2.4 * float(tap)), 0.0, sin(2.4 * float(tap)));
    vec3 seen = 0.5 + 0.5 * (shadowLenses[2] * vec4(lifted + aside, 1.0)).xyz;
    sum += textureGrad(shadows, vec4(seen.xy, 2.0, seen.z), vec2(0.0), vec2(0.0));
  }
  return mix(sum / 6.0, 1.0, smoothstep(0.6, 0.9, length((shadowLenses[2] * vec4(at, 1.0)).xy)));
}

void main() {
  vec4 colour = baseColour * vertexColour;
  if (hasPicture) colour *= texture(picture, texel);
  vec3 facing = normalize(cross(dFdx(at), dFdy(at)));
  if (colour.a < cutoff || at.y > ceiling) discard;
#if defined(PROBE)
  result = uvec4(uint(instance.w), floatBitsToUint(at));
#elif defined(SHADOW)
  result = vec4(0.0);
#elif defined(OUTLINE)
  result = vec4(0.0, 0.84, 1.0, 1.0);
#else
  vec3 normal = dot(smoothNormal, smoothNormal) > 0.01 ? normalize(gl_FrontFacing ? smoothNormal : -smoothNormal) : facing;
  vec3 albedo = instance.r < 0.0 ? colour.rgb : instance.rgb;
  albedo = mix(albedo, vec3(0.3 + 0.55 * dot(albedo, vec3(0.3, 0.6, 0.1))), paleness);
  vec2 shares = vec2(1.0);
  // A heightmap's skirt stands upright, but is shaded as the ground that it patches.
  if (hasShadows) shares = vec2(sunShare(dot(facing, normal) < 0.3 ? normal : facing), skyShare(facing));
  result = vec4(toScreen(albedo * light(normal, shares.x, shares.y), length(at)), 1.0);
#endif
}`,
};

/** A far prop, or with a negative radius a candidate's mark. */
export const DOT = {
  vertex: `
layout(location = 0) in vec4 centreAndRadius;
layout(location = 1) in vec4 colourAndNumber;
uniform mat4 lens;
uniform float pixelScale;
flat out vec4 place, instance;

void main() {
  place = centreAndRadius;
  instance = colourAndNumber;
  // Drawn a little nearer, so that the ground does not cut it in half.
  gl_Position = lens * vec4(place.xyz * 0.975, 1.0);
  gl_PointSize = 2.0 * abs(place.w) * pixelScale;
}`,
  fragment: `${LIGHT}${OUTPUT}
flat in vec4 place, instance;

void main() {
  vec2 across = 2.0 * gl_PointCoord - 1.0;
  float radius = length(across);
  if (radius > 1.0 && abs(place.w) > 1.0) discard;
#ifdef PROBE
  result = uvec4(uint(instance.w), floatBitsToUint(place.xyz));
#else
  vec3 toEye = normalize(-place.xyz), right = normalize(cross(vec3(0.0, 1.0, 1e-4), toEye));
  vec3 normal = normalize(right * across.x - cross(toEye, right) * across.y + toEye * sqrt(max(1.0 - radius * radius, 0.1)));
  vec3 colour = place.w < 0.0 ? instance.rgb * (radius > 0.72 && place.w < -2.5 ? 0.12 : 1.0) : instance.rgb * light(normal, 0.9, 1.0);
  result = vec4(toScreen(colour, place.w < 0.0 ? 0.0 : length(place.xyz)), 1.0);
#endif
}`,
};

export const SKY = {
  vertex: `
uniform mat4 lens;
out vec3 way;

void main() {
  vec2 corner = vec2(gl_VertexID % 2, gl_VertexID / 2) * 4.0 - 1.0;
  way = inverse(mat3(lens)) * vec3(corner, 1.0);
  gl_Position = vec4(corner, 1.0, 1.0);
}`,
  fragment: `${LIGHT}${OUTPUT}
in vec3 way;

void main() {
  float rise = normalize(way).y;
  vec3 colour = mix(HAZE, rise > 0.0 ? ZENITH : HAZE * 0.55, 1.2 * abs(rise) / (abs(rise) + (rise > 0.0 ? 0.2 : 0.8)));
  result = vec4(toScreen(colour, 0.0), 1.0);
}`,
};

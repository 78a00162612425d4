/**
 * One light for the whole scene, kept cheap enough for a software renderer: all that can be is done per vertex.
 * `away` is the world-aligned offset from the camera, so no shader needs a world position.
 */

const SKY = /* glsl */ `
  uniform vec3 sun;
  vec3 skyToward(vec3 direction) {
    float rise = max(direction.y, 0.0);
    vec3 sky = mix(vec3(0.835, 0.902, 0.937), vec3(0.33, 0.58, 0.87), 1.0 - exp(-3.4 * rise));
    float glow = pow(max(dot(direction, sun), 0.0), 6.0);
    return mix(sky, vec3(1.0, 0.96, 0.87), 0.6 * glow);
  }
`;

const PLACE = /* glsl */ `
  attribute vec4 paint;
  attribute float mark;
  bool isSurface(float surface) { return abs(paint.a * 65535.0 - surface) < 0.5; }
  vec4 viewPlace() {
    vec4 place = vec4(position, 1.0);
    #ifdef USE_INSTANCING
      place = instanceMatrix * place;
    #endif
    return modelViewMatrix * place;
  }
  const vec4 NOWHERE = vec4(2.0, 2.0, 2.0, 1.0);
`;

const LIGHT = /* glsl */ `
  uniform vec3 sun;
  uniform mat4 toShadow;
  uniform vec2 shadowTexel; // in metres, and as a share of the map
  uniform highp sampler2DShadow shadowMap;
  varying vec3 away;
  varying vec3 shadowPlace;
  varying vec4 color;
  varying vec4 veil;

  vec3 facetNormal() { return normalize(cross(dFdx(away), dFdy(away))); }

  float sunlit(vec3 normal) {
    vec2 fromMiddle = abs(shadowPlace.xy - 0.5);
    float beyond = smoothstep(0.42, 0.5, max(fromMiddle.x, fromMiddle.y));
    vec3 at = shadowPlace + mat3(toShadow) * (normal * 1.6 + sun) * shadowTexel.x;
    vec3 tap = vec3(0.5 * shadowTexel.y, -0.5 * shadowTexel.y, 0.0);
    #ifdef DRAFT
      float lit = textureLod(shadowMap, at, 0.0);
    #else
      float lit = 0.25 * (textureLod(shadowMap, at + tap.xxz, 0.0) + textureLod(shadowMap, at + tap.xyz, 0.0)
        + textureLod(shadowMap, at + tap.yxz, 0.0) + textureLod(shadowMap, at + tap.yyz, 0.0));
    #endif
    return max(lit, beyond);
  }

  vec3 daylight(vec3 normal, float lit) {
    vec3 ambient = mix(vec3(0.30, 0.27, 0.22), vec3(0.34, 0.43, 0.56), 0.5 + 0.5 * normal.y);
    float facing = dot(normal, sun);
    // A little of the sun wraps round, so that two walls in shade still differ.
    return ambient * (1.0 + 0.18 * facing) + vec3(0.98, 0.84, 0.60) * max(facing, 0.0) * lit;
  }

  vec3 toDisplay(vec3 linear) { return 1.138 * sqrt(linear) - 0.138 * linear; }
`;

export const LAND_VERTEX = /* glsl */ `
  ${SKY}
  ${PLACE}
  uniform mat4 toShadow;
  uniform vec4 tints[MARKS];
  uniform vec2 haze; // where it starts, and where nothing shows through it
  uniform vec3 clearing; // a centre, and how far round it the land has come
  varying vec3 away;
  varying vec3 shadowPlace;
  varying vec4 color;
  varying vec4 veil;
  varying vec2 onPiece;

  void main() {
    vec4 view = viewPlace();
    away = view.xyz * mat3(viewMatrix);
    onPiece = position.xz;
    shadowPlace = (toShadow * vec4(away, 1.0)).xyz;
    #ifdef WATER
      color = paint;
    #else
      color = vec4(paint.rgb, isSurface(GLOW) ? 1.0 : isSurface(SKIRT) ? -1.0 : 0.0);
      // Drawn toward the eye, a road keeps its place on screen and stays above the ground at any distance.
      if (isSurface(DECAL)) view.xyz *= 0.999;
    #endif

    float depth = clamp((length(away.xz) - haze.x) / (haze.y - haze.x), 0.0, 1.0);
    float fog = mix(0.72 * pow(depth, 0.7), 1.0, smoothstep(0.65, 1.0, depth));
    fog = max(fog, smoothstep(0.55 * clearing.z, clearing.z, distance(away.xz, clearing.xy)));
    vec4 tint = tints[int(mark)];
    // Tint and fog as one premultiplied layer.
    veil = mix(vec4(tint.rgb * tint.a, tint.a), vec4(skyToward(normalize(away)), 1.0), fog);
    gl_Position = mark == HIDDEN ? NOWHERE : projectionMatrix * view;
  }
`;

export const LAND_FRAGMENT = /* glsl */ `
  ${LIGHT}
  void main() {
    // A skirt is lit like the ground above it, or it would show as a dark line wherever it peeps through a seam.
    vec3 normal = mix(facetNormal(), vec3(0.0, 1.0, 0.0), step(color.a, -0.5));
    vec3 light = mix(daylight(normal, sunlit(normal)), vec3(1.0), step(0.5, color.a));
    gl_FragColor = vec4(toDisplay(max(color.rgb * light, 0.0)) * (1.0 - veil.a) + veil.rgb, 1.0);
  }
`;

export const GHOST_FRAGMENT = /* glsl */ `
  ${LIGHT}
  uniform vec4 ghost;
  void main() {
    vec3 normal = facetNormal();
    vec3 light = daylight(normal, 1.0);
    float rim = 1.0 - abs(dot(normal, normalize(away)));
    vec3 shown = mix(toDisplay(color.rgb * light), ghost.rgb * (0.62 + 0.45 * light.g), ghost.a + 0.25 * rim * rim);
    gl_FragColor = vec4(shown, 0.74);
  }
`;

export const WATER_FRAGMENT = /* glsl */ `
  ${LIGHT}
  uniform float time;
  varying vec2 onPiece;

  // Whole numbers of waves to a tile, so that they run on from one piece to the next.
  vec2 wave(vec2 count, float speed, float bend) {
    return normalize(count) * cos(dot(onPiece, count) * 0.04908739 + time * speed + bend);
  }

  void main() {
    float range = length(away);
    vec3 toEye = -away / range;
    vec2 swell = wave(vec2(5.0, 3.0), 0.5, 0.0) + wave(vec2(-4.0, 7.0), 0.6, 1.0);
    vec2 ripple = wave(vec2(23.0, 14.0), 1.3, 2.1 * swell.y) + wave(vec2(-13.0, 33.0), 1.7, 2.6 * swell.x);
    vec2 slope = 0.016 * swell / (1.0 + range / 500.0) + 0.05 * ripple / (1.0 + range * range / 14000.0);
    vec3 normal = normalize(vec3(slope.x, 1.0, slope.y));
    float lit = sunlit(vec3(0.0, 1.0, 0.0));
    float grazing = 1.0 - max(dot(normal, toEye), 0.0);
    float mirror = 0.03 + 0.6 * grazing * grazing * grazing * grazing;
    float glint = smoothstep(0.988, 0.999, dot(reflect(-toEye, normal), sun)) * lit;
    vec3 shown = toDisplay(max(color.rgb * daylight(normal, 0.35 + 0.65 * lit), 0.0));
    shown = mix(shown, vec3(0.74, 0.86, 0.95), mirror) + 0.45 * glint;
    gl_FragColor = vec4(shown * (1.0 - veil.a) + veil.rgb, mix(color.a, 1.0, max(mirror, veil.a)));
  }
`;

export const CASTER_VERTEX = /* glsl */ `
  ${PLACE}
  void main() {
    gl_Position = mark == HIDDEN || isSurface(DECAL) || isSurface(GLOW) ? NOWHERE : projectionMatrix * viewPlace();
  }
`;

export const CASTER_FRAGMENT = "void main() { gl_FragColor = vec4(1.0); }";

export const SKY_VERTEX = /* glsl */ `
  ${SKY}
  attribute vec4 paint;
  varying vec3 color;
  void main() {
    color = mix(skyToward(normalize(position)), paint.rgb, paint.a);
    vec4 place = projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0);
    gl_Position = vec4(place.xy, place.w * 0.999999, place.w);
  }
`;

export const SKY_FRAGMENT = "varying vec3 color; void main() { gl_FragColor = vec4(color, 1.0); }";

export const COPY_VERTEX = "void main() { gl_Position = vec4(position.xy, 0.0, 1.0); }";

export const COPY_FRAGMENT = /* glsl */ `
  uniform sampler2D picture;
  void main() { gl_FragColor = vec4(texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb, 1.0); }
`;

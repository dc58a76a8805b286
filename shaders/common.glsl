// Put in front of every shader, after the constants of dungeon3d/light/model.py and one of the
// switches LIT, UNLIT and FLAT.

const float TAU = 6.2831853;

uniform mat4 u_matrix;     // from places relative to the eye to clip space
uniform vec3 u_eye;
uniform vec3 u_right;      // the axes of billboards
uniform vec3 u_up;
uniform float u_time;
uniform float u_ambient;
uniform float u_nearness;  // 1 inside the level; 0 from above, with no torch and no fog
uniform sampler2D u_light_map;

// The corner of a quad that is drawn as a strip of four vertices, from (0, 0) to (1, 1).
vec2 quad_corner(int vertex) {
    return vec2(vertex & 1, vertex >> 1);
}

// The phase of the flames changes slowly from place to place. Being linear in the position, it
// survives interpolation, so that no mesh mode or piece border shows in it.
float flame_phase(vec3 position) {
    return 1.3 * u_time + dot(position.xz, vec2(0.043, 0.059));
}

float flicker(float phase) {
    vec2 waves = abs(fract(phase * vec2(1.0, 2.7)) - 0.5);
    return 0.945 + dot(waves, vec2(0.12, 0.10));
}

// From 1 at the eye to 0 at LAMP_RANGE, where pieces no longer need a light map.
float lamp_fade(float distance2) {
    return max(1.0 - u_nearness * distance2 / (LAMP_RANGE * LAMP_RANGE), 0.0);
}

// All light on a surface. `facing` is the cosine of its angle to the eye.
vec3 gather_light(vec2 light_uv, float distance2, float facing, float phase) {
    vec4 mapped = textureLod(u_light_map, light_uv, 0.0);
    float fade = lamp_fade(distance2);
    float fog = FOG_REACH * FOG_REACH / (FOG_REACH * FOG_REACH + u_nearness * distance2);
    float torch = TORCH_REACH * TORCH_REACH / (TORCH_REACH * TORCH_REACH + distance2);

    vec3 light = u_ambient * AMBIENT_TINT * mix(fog, 1.0, FOG_FLOOR);
    light += TORCH * (u_nearness * torch * (0.45 + 0.55 * facing));
    light += mapped.rgb * mapped.rgb * (PEAK * flicker(phase) * fade * mix(fog, fade, 0.4));
    return light * mix(1.0, mapped.a, fade);
}

// Lights are summed in linear space. Under a power law, encoding the sum and multiplying by the
// texel as it is stored equals decoding the texel, lighting it and encoding the result.
vec3 shade(vec3 texel, vec3 light) {
    return texel * sqrt(light);
}

// Up to half a step of an 8-bit channel either way, in a fine pattern that hides banding.
float dither(vec2 pixel) {
    return (fract(dot(pixel, vec2(0.7548777, 0.5698403))) - 0.5) / 255.0;
}

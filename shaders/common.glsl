// Put in front of every shader, after the constants of dungeon3d/light/shading.py and one of the
// defines LIT, UNLIT and FLAT. DAYLIGHT is on under a sky, RELIEF for heights seen from above, and
// ANALYTIC_AO where the lightmap leaves the shade of corners to the shader.
// A level may also define AMBIENT_COLOR, FOG as its colour and its thickness, and LANTERN as its
// colour and (LAMP_RANGE / its radius)². The lantern takes the place of the player's torch.
// On software OpenGL, a fragment shader pays about as much for one uniform as for ten operations,
// so the lit ones get theirs from the vertex shader.

const float TAU = 6.2831853;
const float CUTOFF = 0.35;  // for the alpha test; under 0.5, so thin parts survive in mipmaps
#ifndef AMBIENT_COLOR
#define AMBIENT_COLOR AMBIENT_TINT
#endif

uniform mat4 u_matrix;  // from positions relative to the eye to clip space
uniform vec3 u_eye;
uniform vec3 u_right;   // the axes of billboards
uniform vec3 u_up;
uniform float u_time;
uniform float u_inv_range;  // 1 / LAMP_RANGE; 0 from above, where nothing fades
uniform vec3 u_lights;  // the strengths of the ambient light, the player's torch and the lamps
uniform sampler2D u_light_map;

// The corner of a quad that is drawn as a strip of four vertices, from (0, 0) to (1, 1).
vec2 quad_corner(int vertex) {
    return vec2(vertex & 1, vertex >> 1);
}

// Returns how far a foe has fallen, from 0 to 1. `struck` holds the fractions that are left of its
// flinch and of its fall; both are 0 at rest.
float fall_progress(vec2 struck) {
    return struck.y > 0.0 ? 1.0 - struck.y : 0.0;
}

#ifdef LANTERN
// Returns the lantern's light at full strength. It ends smoothly at the lantern's radius.
vec3 lantern_light(vec3 from_eye_scaled) {
    float window = max(1.0 - LANTERN.a * dot(from_eye_scaled, from_eye_scaled), 0.0);
    return LANTERN.rgb * (window * window * window);
}
#endif

// Returns the linear light on a surface: ambient, the player's torch, lamps and daylight.
// `baked` is its lightmap texel, and `from_eye_scaled` its offset from the eye times u_inv_range.
// The lightmap fades out as that length nears 1, so far chunks need none: `daylight` replaces it.
// It also replaces a texel whose alpha is 0, which a chunk has until its own lightmap is ready.
vec3 gather_light(vec4 baked, vec3 from_eye_scaled, vec3 strengths, vec3 daylight) {
    const float TORCH_DISTANCE2 = TORCH_REACH * TORCH_REACH / (LAMP_RANGE * LAMP_RANGE);
    float distance2 = dot(from_eye_scaled, from_eye_scaled);
    float fade = clamp(1.0 - distance2, 0.0, 255.0 * baked.a);
    float occlusion = mix(1.0, baked.a, fade);

    float ambient = strengths.x;
#ifndef FOG
    ambient *= max(FOG_FLOOR, 1.0 - FOG_DENSITY * sqrt(distance2));
#endif
#ifdef LANTERN
    vec3 torch = strengths.y * lantern_light(from_eye_scaled);
#else
    float torch = strengths.y * TORCH_DISTANCE2 / (TORCH_DISTANCE2 + distance2);
#endif
    float lamps = strengths.z * fade * fade;
    vec3 light = ambient * AMBIENT_COLOR + torch + lamps * baked.rgb * baked.rgb;
    return light * occlusion + daylight * (1.0 - fade * fade);
}

// Returns the fraction of a surface that shows through the fog.
float fog_transmittance(vec3 from_eye_scaled) {
#if defined(FOG) && defined(LIT)
    return 1.0 / (1.0 + FOG.a * dot(from_eye_scaled, from_eye_scaled));
#else
    return 1.0;
#endif
}

vec3 fogged(vec3 color, float clear) {
#ifdef FOG
    return mix(FOG.rgb, color, clear);
#else
    return color;
#endif
}

// Lights are summed in linear space. Under a power law, encoding the sum and multiplying by the
// texel as it is stored equals decoding the texel, lighting it and encoding the result. The
// square root stands in for the power 1 / 2.2, which would cost a quarter of the frame.
vec3 shade(vec3 texel, vec3 light) {
    return texel * sqrt(light);
}

// Returns a sprite's `lit` colour, or its own where the premultiplied texel shines. Those have half
// their alpha, and so are the only ones with more colour than alpha, however they are filtered.
vec3 self_lit(vec3 lit, vec4 texel) {
    float excess = max(max(texel.r, texel.g), texel.b) - texel.a;
    return mix(lit, texel.rgb, clamp(16.0 * excess, 0.0, 1.0));
}

// Put in front of every shader, after the constants of dungeon3d/light/model.py and one of the
// switches LIT, UNLIT and FLAT. DAYLIGHT is on under a sky, RELIEF for heights seen from above, and
// CORNERS where the light map leaves the shade of corners to the shader.
// A level may also define AMBIENT_COLOR, and FOG as its colour and its thickness.
// On software OpenGL, a fragment shader pays about as much for one uniform as for ten operations,
// so the lit ones get theirs from the vertex shader.

const float TAU = 6.2831853;
const float CUTOFF = 0.35;  // of alpha; below a half, so that thin parts outlast the mipmaps
#ifndef AMBIENT_COLOR
#define AMBIENT_COLOR AMBIENT_TINT
#endif

uniform mat4 u_matrix;  // from places relative to the eye to clip space
uniform vec3 u_eye;
uniform vec3 u_right;   // the axes of billboards
uniform vec3 u_up;
uniform float u_time;
uniform float u_fog;    // 1 / LAMP_RANGE; 0 from above, where nothing fades
uniform vec3 u_lights;  // the strengths of the ambient light, the player's torch and the lamps
uniform sampler2D u_light_map;

// The corner of a quad that is drawn as a strip of four vertices, from (0, 0) to (1, 1).
vec2 quad_corner(int vertex) {
    return vec2(vertex & 1, vertex >> 1);
}

// All light on a surface. `depth` is its place relative to the eye, times u_fog. From a length
// of 1 on the light map has no say, so that far pieces need none: `daylight` stands in for it.
// So it does under a map with an alpha of 0, which a piece has until its own is ready.
vec3 gather_light(vec4 mapped, vec3 depth, vec3 strengths, vec3 daylight) {
    const float TORCH_DEPTH2 = TORCH_REACH * TORCH_REACH / (LAMP_RANGE * LAMP_RANGE);
    float depth2 = dot(depth, depth);
    float fade = clamp(1.0 - depth2, 0.0, 255.0 * mapped.a);
    float occlusion = mix(1.0, mapped.a, fade);

    float ambient = strengths.x;
#ifndef FOG
    ambient *= max(FOG_FLOOR, 1.0 - FOG_DENSITY * sqrt(depth2));
#endif
    float torch = strengths.y * TORCH_DEPTH2 / (TORCH_DEPTH2 + depth2);
    float lamps = strengths.z * fade * fade;
    vec3 light = ambient * AMBIENT_COLOR + torch + lamps * mapped.rgb * mapped.rgb;
    return light * occlusion + daylight * (1.0 - fade * fade);
}

// The share of a surface that shows through the fog.
float clearness(vec3 depth) {
#if defined(FOG) && defined(LIT)
    return 1.0 / (1.0 + FOG.a * dot(depth, depth));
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

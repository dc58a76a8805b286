// Switches: RIPPLES for water; FLAT_MAP for the one quad that stands in for a far-off level.

uniform sampler2D u_texture;
uniform vec3 u_color;

in vec2 uv;
#ifdef LIT
in vec2 light_uv;
in vec3 from_eye;
in vec2 corner_gaps;
in float phase;
flat in float plane_distance;
#endif
#ifdef FLAT
flat in float side_shade;
#endif

out vec4 color;

// Keeps floors sharp at a glancing angle, where the choice of mipmap errs towards blur.
const float SHARPEN = -0.6;

vec3 surface_color() {
#if defined(FLAT_MAP)
    vec4 texel = texture(u_texture, uv);
    if (texel.a < 0.5) discard;
    return texel.rgb;
#elif defined(FLAT)
    return u_color * side_shade;
#elif defined(RIPPLES)
    // The waves repeat once in a cell, like the texture, so that no seam shows.
    vec2 swell = sin(TAU * (uv.yx + u_time * vec2(0.25, 0.2)));
    vec2 drift = fract(u_time * vec2(0.03, 0.02));
    return texture(u_texture, uv + 0.035 * swell + drift, SHARPEN).rgb;
#else
    return texture(u_texture, uv, SHARPEN).rgb;
#endif
}

void main() {
    color = vec4(surface_color(), 1.0);
#ifdef LIT
    float distance2 = dot(from_eye, from_eye);
    vec3 light = gather_light(light_uv, distance2, plane_distance * inversesqrt(distance2), phase);
    float in_corner = max(1.0 - min(corner_gaps.x, corner_gaps.y), 0.0);
    light *= 1.0 - (1.0 - CORNER_SHADE) * in_corner * in_corner;
    color.rgb = shade(color.rgb, light) + dither(gl_FragCoord.xy);
#endif
}

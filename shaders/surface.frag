// Defines: RIPPLES for water, and BED as the colour that it lets through and its opacity;
// CUT_OUT for a premultiplied picture with holes; GLOW for one in which some texels shine;
// PHOTO for the floor picture; FAR_MAP for the impostor of distant chunks.

uniform sampler2D u_texture;

in vec2 uv;
in vec2 light_uv;
in vec3 from_eye_scaled;
in vec2 corner_nearness;
flat in vec3 strengths;  // of the lights; with FLAT, of the plain colour's channels
in float tint;
in vec3 from_eye_far;
#ifdef DAYLIGHT
in vec3 daylight;
#else
const vec3 daylight = vec3(0.0);
#endif


out vec4 color;

#ifdef BED
uniform sampler2D u_bed;
in vec3 bed_uv_depth;
in vec3 view;

// Returns water's `surface` over its bed, which is found by parallax along the refracted ray.
// WATER_GREEN is the mean of the surface's green channel.
vec3 over_bed(vec3 surface, vec2 swell) {
    // Snell's law for an index of 4/3 gives the tangent, whose square is 9/7 at most.
    vec2 tangent = 3.0 * view.xz * inversesqrt(dot(view * view, vec3(7.0, 16.0, 7.0)));
    vec2 offset = vec2(tangent.x, -tangent.y) + 0.9 * swell;
    vec3 bed = texture(u_bed, bed_uv_depth.xy + bed_uv_depth.z * offset).rgb;
    float grazing = dot(tangent, tangent) * 0.74;  // under 7/9, so that half of the bed stays
    grazing *= grazing;
    grazing *= grazing;
    vec3 through = BED.rgb * bed + BED.a * surface;
    float glint = 1.4 * max(surface.g - WATER_GREEN, 0.0);  // crests stay, however clear it is
    return mix(through, 1.35 * surface, grazing * grazing) + glint;  // Fresnel's reflection
}
#endif

vec3 surface_color() {
#if defined(FAR_MAP)
    vec4 texel = texture(u_texture, uv);
    if (texel.a < 0.5 || dot(from_eye_far, from_eye_far) < 1.0) discard;
    return texel.rgb;
#elif defined(FLAT)
    return strengths;
#elif defined(CUT_OUT)
    vec4 texel = texture(u_texture, uv);
    if (texel.a < CUTOFF) discard;
    return texel.rgb / texel.a;
#elif defined(RIPPLES)
    // Parabolas in place of sines. They repeat once in a square, like the texture: no seam shows.
    vec2 wave = fract(uv.yx + u_time * vec2(0.25, 0.2)) - 0.5;
    vec2 swell = wave * (0.5 - abs(wave));
    vec3 surface = texture(u_texture, uv + 0.55 * swell + fract(u_time * vec2(0.03, 0.02))).rgb;
#ifdef BED
    surface = over_bed(surface, swell);
#endif
    return surface;
#else
    return texture(u_texture, uv).rgb;
#endif
}

// Up to half a step of an 8-bit channel either way, as a fine grain that hides banding.
float dither() {
    return (fract(dot(light_uv, vec2(75487.77, 156984.03))) - 0.5) / 255.0;
}

void main() {
    color = vec4(surface_color(), 1.0);
#ifdef RELIEF
    color.rgb *= tint;
#endif
#ifdef LIT
    vec4 baked = texture(u_light_map, light_uv);
    vec3 light = gather_light(baked, from_eye_scaled, strengths, daylight);
#if defined(PHOTO) && defined(DAYLIGHT)
    // Sunlight is scaled for dark textures, and would bleach a picture that is bright already.
    light *= inversesqrt(1.0 + 0.5 * light.g * light.g);
#endif
#ifdef ANALYTIC_AO
    float in_corner = max(max(corner_nearness.x, corner_nearness.y), 0.0);
    light *= 1.0 - (1.0 - CORNER_SHADE) * in_corner * in_corner;
#endif
    vec3 lit = shade(color.rgb, light);
#ifdef GLOW
    lit = self_lit(lit, texture(u_texture, uv));
#endif
    color.rgb = fogged(lit, fog_transmittance(from_eye_scaled)) + dither();
#endif
}

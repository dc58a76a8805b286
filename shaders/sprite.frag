#ifdef SOLID
uniform sampler2D u_texture;
#else
uniform sampler2DArray u_texture;  // premultiplied
#endif
uniform vec3 u_color;

in vec3 uv_layer;
flat in vec4 light;  // RGB light, and the fog's transmittance
#ifdef STRUCK
flat in vec2 flash_and_fade;
#endif
#ifdef LANTERN
in vec4 lantern;  // the scaled offset from the eye, and the lantern's strength
#endif

out vec4 color;

void main() {
#ifdef SOLID
    vec4 texel = vec4(texture(u_texture, uv_layer.xy).rgb, 1.0);
#else
    vec4 texel = texture(u_texture, uv_layer);
    if (texel.a < CUTOFF) discard;
#endif
#ifdef FLAT
    color = vec4(u_color, 1.0);
#else
    vec3 received = light.rgb;
#ifdef LANTERN
    received += lantern.w * lantern_light(lantern.xyz);
#endif
    vec3 lit = shade(texel.rgb / texel.a, received);
#ifdef GLOW
    lit = self_lit(lit, texel);
#endif
    color = vec4(fogged(lit, light.a), 1.0);
#endif
#ifdef STRUCK
    // It fades by dissolving, which needs no blending and so no sorting.
#ifdef SOLID
    vec2 grain = floor(uv_layer.xy * vec2(textureSize(u_texture, 0)));
#else
    vec2 grain = floor(uv_layer.xy * 32.0);
#endif
    if (fract(52.98 * fract(dot(grain, vec2(0.0671, 0.00584)))) < flash_and_fade.y) discard;
    color.rgb = mix(color.rgb, vec3(1.0, 0.92, 0.85), flash_and_fade.x);
#endif
}

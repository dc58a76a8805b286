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
    color = vec4(fogged(shade(texel.rgb / texel.a, light.rgb), light.a), 1.0);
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

uniform sampler2DArray u_texture;  // premultiplied
uniform vec3 u_color;

in vec3 uv_layer;
flat in vec4 light;

out vec4 color;

void main() {
    vec4 texel = texture(u_texture, uv_layer);
    if (texel.a < CUTOFF) discard;
#ifdef FLAT
    color = vec4(u_color, 1.0);
#else
    color = vec4(fogged(self_lit(shade(texel.rgb / texel.a, light.rgb), texel), light.a), 1.0);
#endif
}

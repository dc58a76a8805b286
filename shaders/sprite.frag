uniform sampler2DArray u_texture;  // premultiplied
uniform vec3 u_color;

in vec3 uv_layer;
flat in vec3 light;

out vec4 color;

// Below a half, so that thin parts outlast the mipmaps' averaging.
const float CUTOFF = 0.35;

void main() {
    vec4 texel = texture(u_texture, uv_layer);
    if (texel.a < CUTOFF) discard;
#ifdef FLAT
    color = vec4(u_color, 1.0);
#else
    color = vec4(shade(texel.rgb / texel.a, light), 1.0);
#endif
}

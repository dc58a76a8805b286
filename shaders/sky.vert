// The panorama, on a quad that fills the frame at the far plane. It needs a depth test of LEQUAL.

out vec3 direction;

void main() {
    vec2 position = 2.0 * quad_corner(gl_VertexID) - 1.0;
    gl_Position = vec4(position, 1.0, 1.0);
    vec4 on_near_plane = inverse(u_matrix) * vec4(position, -1.0, 1.0);
    direction = on_near_plane.xyz / on_near_plane.w;
}

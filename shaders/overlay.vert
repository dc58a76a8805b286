// A picture on top of the frame.

uniform vec4 u_box;  // left, top, right, bottom, as fractions of the frame

out vec2 uv;

void main() {
    uv = quad_corner(gl_VertexID);
    vec2 position = mix(u_box.xy, u_box.zw, uv);
    gl_Position = vec4(2.0 * position.x - 1.0, 1.0 - 2.0 * position.y, 0.0, 1.0);
}

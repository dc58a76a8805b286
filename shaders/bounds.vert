// An axis-aligned box for an occlusion query, as one strip of 14 vertices.

uniform vec3 u_low;  // its corners, in world units
uniform vec3 u_high;

void main() {
    ivec3 corner = (ivec3(0x287A, 0x02AF, 0x31E3) >> gl_VertexID) & 1;
    gl_Position = u_matrix * vec4(mix(u_low, u_high, vec3(corner)) - u_eye, 1.0);
}

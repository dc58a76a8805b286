// Axis-aligned boxes for an occlusion query. Each instance is one strip of 14 vertices.

in vec3 in_low;  // its corners, relative to the eye
in vec3 in_high;

void main() {
    ivec3 corner = (ivec3(0x287A, 0x02AF, 0x31E3) >> gl_VertexID) & 1;
    gl_Position = u_matrix * vec4(mix(in_low, in_high, vec3(corner)), 1.0);
}

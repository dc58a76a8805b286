// The dark patch on the floor under a sprite. It stays within the sprite's own cell.

uniform vec2 u_size;

in vec3 in_foot;
in float in_lift;  // of the foot above the floor
#ifdef STRUCK
in vec2 in_struck;
#endif

out vec2 from_middle;
flat out float strength;

void main() {
    from_middle = 2.0 * quad_corner(gl_VertexID) - 1.0;
    vec3 middle = in_foot - u_eye + vec3(0.0, 0.02 - in_lift, 0.0);
    strength = 0.6 * fog_transmittance(middle * u_inv_range);
    strength *= max(1.0 - length(middle) * u_inv_range, 0.0);
#ifdef STRUCK
    strength *= 1.0 - fall_progress(in_struck);
#endif
    vec2 offset = from_middle * min(0.15 + 0.6 * u_size.x, 0.95);
    gl_Position = u_matrix * vec4(middle + vec3(offset.x, 0.0, offset.y), 1.0);
}

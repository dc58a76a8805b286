// The dark patch on the floor under a sprite. It stays within the sprite's own cell.
// With SOLID, it has the shape of the sprite's footprint.

uniform vec2 u_size;  // width and depth
uniform float u_range;

in vec3 in_foot;
in float in_yaw;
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
#ifdef SOLID
    mat2 turn = mat2(-cos(in_yaw), -sin(in_yaw), sin(in_yaw), -cos(in_yaw));
    vec2 offset = turn * (from_middle * min(0.22 + 0.5 * u_size, 1.0));
    offset *= clamp(4.0 - 4.0 * length(middle) / u_range, 0.0, 1.0);
#else
    vec2 offset = from_middle * min(0.15 + 0.6 * u_size.x, 0.95);
#endif
    gl_Position = u_matrix * vec4(middle + vec3(offset.x, 0.0, offset.y), 1.0);
}

// The glow round a sprite that shines. It stays within its own cell, so no wall lets it through.

uniform vec2 u_size;
uniform float u_glow_height;

in vec3 in_foot;
#ifdef STRUCK
in vec2 in_struck;
#endif

out vec2 from_middle;
flat out float strength;

void main() {
    from_middle = 2.0 * quad_corner(gl_VertexID) - 1.0;
    vec3 middle = in_foot - u_eye + vec3(0.0, 0.5 * u_size.y, 0.0);
    middle += u_up * (u_glow_height - 0.5 * u_size.y);
    float distance2 = dot(middle, middle);

    // It fades as the eye comes close, rather than fill the screen.
    strength = smoothstep(1.0, 6.0, distance2);
    strength *= max(1.0 - distance2 * u_inv_range * u_inv_range, 0.0);
    strength *= fog_transmittance(middle * u_inv_range);
    float phase = TAU * u_time + dot(in_foot.xz, vec2(1.7, 2.3));
    strength *= 1.0 + 0.08 * sin(1.3 * phase) + 0.06 * sin(3.1 * phase);
#ifdef STRUCK
    strength *= 1.0 - fall_progress(in_struck);
#endif
    float radius = strength > 0.0 ? min(0.95 * u_size.x, 0.95) : 0.0;

    vec3 in_front = 0.05 * cross(u_right, u_up);
    vec2 offset = radius * from_middle;
    gl_Position = u_matrix * vec4(middle + in_front + u_right * offset.x + u_up * offset.y, 1.0);
}

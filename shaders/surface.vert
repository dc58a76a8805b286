// Walls, floors, ceilings, doors and secrets.

uniform float u_ceiling;

in vec3 in_position;
in vec2 in_uv;
in vec2 in_light_uv;
in vec3 in_normal;

out vec2 uv;
#ifdef LIT
out vec2 light_uv;
out vec3 from_eye;
out vec2 corner_gaps;  // to the floor and the ceiling, in CORNER_REACH
out float phase;
flat out float plane_distance;
#endif
#ifdef FLAT
flat out float side_shade;
#endif

void main() {
    vec3 relative = in_position - u_eye;
    gl_Position = u_matrix * vec4(relative, 1.0);
    uv = in_uv;
#ifdef LIT
    light_uv = in_light_uv;
    from_eye = relative;
    vec2 gaps = vec2(in_position.y, u_ceiling - in_position.y) / CORNER_REACH;
    corner_gaps = in_normal.y == 0.0 ? gaps : vec2(1.0);
    phase = flame_phase(in_position);
    plane_distance = -dot(in_normal, relative);
#endif
#ifdef FLAT
    side_shade = dot(abs(in_normal), vec3(0.8, 1.0, 1.0));
#endif
}

// Walls, floors, ceilings, doors and secrets.

uniform vec2 u_floor_ceiling_y;  // the y of the floor and of the ceiling
uniform vec2 u_relief;   // the y that keeps its brightness, and how that changes with y
uniform float u_far_from;
uniform float u_far_depth;  // no nearer part of the far map shows, so it is not rasterised
uniform vec3 u_color;

in vec3 in_position;
in vec2 in_uv;
in vec2 in_light_uv;
in vec3 in_normal;
#ifdef DAYLIGHT
in vec3 in_daylight;
out vec3 daylight;
#endif
#ifdef BED
uniform float u_bed_scale;  // from world units to the bed's UVs
out vec3 bed_uv_depth;
out vec3 view;
#endif

out vec2 uv;
out vec2 light_uv;
out vec3 from_eye_scaled;
out vec2 corner_nearness;  // above 0 where a wall is near the floor, or the ceiling
flat out vec3 strengths;
out float tint;
out vec3 from_eye_far;  // its length passes 1 where the far map begins

void main() {
    vec3 from_eye = in_position - u_eye;
    gl_Position = u_matrix * vec4(from_eye, 1.0);
#ifdef FAR_MAP
    // A little further off, so that where the true floor is drawn it costs only a depth test.
    gl_Position.z = mix(gl_Position.z, gl_Position.w, 0.01);
    gl_ClipDistance[0] = gl_Position.w - u_far_depth;
#endif
    uv = in_uv;
    light_uv = in_light_uv;
    from_eye_scaled = from_eye * u_inv_range;
    vec2 gaps = vec2(in_position.y - u_floor_ceiling_y.x, u_floor_ceiling_y.y - in_position.y);
    corner_nearness = in_normal.y == 0.0 ? 1.0 - gaps / CORNER_REACH : vec2(0.0);
    float side_shade = in_normal.y < 0.0 ? CEILING_SHADE : dot(in_normal * in_normal, SIDE_SHADES);
    // Slopes are shaded by the way they face, so that vaults and rock show their form in even light.
    side_shade *= 1.0 + abs(in_normal.y) * dot(in_normal.xz, vec2(0.9, 0.6));
    strengths = u_lights * vec3(side_shade, side_shade, 1.0);
    tint = clamp(1.0 + u_relief.y * (in_position.y - u_relief.x), 0.5, 1.3);
    from_eye_far = u_far_from > 0.0 ? from_eye / u_far_from : vec3(1.0);
#ifdef DAYLIGHT
    daylight = in_daylight;
#endif
#ifdef BED
    const float DEPTH = 0.9;  // world units
    bed_uv_depth = vec3(in_position.x, -in_position.z, DEPTH) * u_bed_scale;
    view = from_eye;
#endif
#ifdef FLAT
    strengths = u_color * side_shade;
#endif
}

// One instance for each sprite: a billboard, or the 3D shape in MODEL_POSITIONS if that is defined.
// With STRUCK, it can also reel from a blow and fall.

uniform vec2 u_size;
uniform float u_range;  // where a sprite has become too small to see
uniform int u_frame;
uniform int u_frames;
uniform int u_directions;
uniform bool u_glows;

in vec3 in_foot;
in float in_yaw;
in vec2 in_light_uv;
#ifdef DAYLIGHT
in vec3 in_daylight;
#else
const vec3 in_daylight = vec3(0.0);
#endif
#ifdef STRUCK
in vec2 in_struck;
flat out vec2 flash_and_fade;
#endif

out vec3 uv_layer;
flat out vec4 light;

#ifdef MODEL_POSITIONS
const vec3 POSITIONS[] = MODEL_POSITIONS;
const vec3 NORMALS[] = MODEL_NORMALS;
const vec2 UVS[] = MODEL_UVS;
#endif

// Returns the row of the sprite sheet that faces the eye. Rows go clockwise from the front view.
int direction_seen(vec3 from_eye) {
    float bearing = atan(-from_eye.x, from_eye.z + 1e-6);
    float turns = fract((bearing - in_yaw) / TAU);
    return int(turns * float(u_directions) + 0.5) % u_directions;
}

void main() {
    vec2 corner = quad_corner(gl_VertexID);
    vec3 from_eye = in_foot - u_eye;
    vec2 size = u_size * clamp(4.0 - 4.0 * length(from_eye) / u_range, 0.0, 1.0);
    // The eye is inside it.
    if (u_inv_range > 0.0 && dot(from_eye.xz, from_eye.xz) < 0.01) size = vec2(0.0);
#ifdef STRUCK
    // A blow squashes it and tips it back. In a fall it crumples, and so stays clear of the walls.
    float reel = sin(0.5 * TAU * in_struck.x * in_struck.x), fallen = fall_progress(in_struck);
    size *= vec2(1.0 + 0.1 * reel + 0.3 * fallen, 1.0 - 0.12 * reel - 0.85 * fallen * fallen);
    vec3 lean = (0.25 * reel + 0.3 * fallen) * normalize(vec3(from_eye.x, 0.0, from_eye.z + 1e-6));
    lean += (0.12 * reel - 0.3 * fallen) * u_right;
    flash_and_fade.x = 0.75 * smoothstep(0.3, 1.0, max(in_struck.x, 3.0 * in_struck.y - 2.0));
    flash_and_fade.y = smoothstep(0.35, 1.0, fallen);
#endif

    // Seen from above, a sprite leans back about its middle, and so stays over its cell.
    vec3 middle = from_eye + vec3(0.0, 0.5 * size.y, 0.0);
#ifdef MODEL_POSITIONS
    mat2 turn = mat2(-cos(in_yaw), -sin(in_yaw), sin(in_yaw), -cos(in_yaw));  // it faces south
    vec3 position = POSITIONS[gl_VertexID] * size.y / u_size.y;
    position.xz = turn * position.xz;
    float rise = position.y;
    position += from_eye;
    uv_layer = vec3(UVS[gl_VertexID], 0.0);
    float side_shade = dot(NORMALS[gl_VertexID] * NORMALS[gl_VertexID], vec3(0.55, 1.15, 0.8));
#else
    vec2 offset = (corner - 0.5) * size;
    float rise = corner.y * size.y;
    vec3 position = middle + u_right * offset.x + u_up * offset.y;
    uv_layer = vec3(corner, direction_seen(from_eye) * u_frames + u_frame);
    float side_shade = 1.0;
#endif
#ifdef STRUCK
    position += rise * lean;
#endif
    gl_Position = u_matrix * vec4(position, 1.0);

    light = vec4(1.0, 1.0, 1.0, fog_transmittance(middle * u_inv_range));
#ifdef LIT
    vec4 baked = texture(u_light_map, in_light_uv);
    if (!u_glows) {
        light.rgb = gather_light(baked, middle * u_inv_range, u_lights, in_daylight) * side_shade;
    }
#endif
}

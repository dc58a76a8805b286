// One instance for each sprite: a billboard, or with SOLID a mesh.
// With STRUCK, it can also reel from a blow and fall.
// STRIKES and FALLS are on if its sheet has frames for those, and GLOW if some texels shine.

uniform vec2 u_size;
uniform float u_range;  // where a sprite has become too small to see
uniform int u_frame;
uniform int u_frames;
uniform vec3 u_poses;  // the frames for walking, striking and falling
uniform float u_fps;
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
#ifdef SOLID
in vec4 in_light_span;  // from in_light_uv to the light of its west and north, and east and south
in vec3 in_position;  // these four belong to the mesh, which faces south
in vec3 in_normal;
in vec2 in_uv;
in float in_glow;
#endif
#ifdef STRUCK
in vec2 in_struck;
flat out vec2 flash_and_fade;
#endif

out vec3 uv_layer;
flat out vec4 light;
#ifdef LANTERN
out vec4 lantern;
#endif

// Returns the row of the sprite sheet that faces the eye. Rows go clockwise from the front view.
int direction_seen(vec3 from_eye) {
    float bearing = atan(-from_eye.x, from_eye.z + 1e-6);
    float turns = fract((bearing - in_yaw) / TAU);
    return int(turns * float(u_directions) + 0.5) % u_directions;
}

// Returns the picture of the sheet to show. Only walking has directions.
float layer_seen(vec3 from_eye) {
#if defined(STRUCK) && defined(FALLS)
    if (in_struck.x + in_struck.y > 0.0) {  // it reels with the first frame of its fall
        return u_poses.x + u_poses.y + floor(u_poses.z * fall_progress(in_struck));
    }
#endif
#ifdef STRIKES
    const float STRIKE_RANGE = 2.8;  // world units; a little more than the player's reach
    bool is_near = length(from_eye.xz) < STRIKE_RANGE && abs(from_eye.y + 1.5) < 1.0;
    if (is_near && u_inv_range > 0.0) return u_poses.x + floor(mod(u_time * u_fps, u_poses.y));
#endif
    return float(direction_seen(from_eye) * u_frames + u_frame);
}

void main() {
    vec2 corner = quad_corner(gl_VertexID);
    vec3 from_eye = in_foot - u_eye;
    vec2 size = u_size * clamp(4.0 - 4.0 * length(from_eye) / u_range, 0.0, 1.0);
    // The eye is inside it.
    bool is_inside = u_inv_range > 0.0 && dot(from_eye.xz, from_eye.xz) < 0.01;
#ifdef SOLID
    is_inside = is_inside && from_eye.y < 0.0 && from_eye.y + size.y > 0.0;
#endif
    if (is_inside) size = vec2(0.0);
#ifdef STRUCK
    // A blow squashes it and tips it back. In a fall it crumples, and so stays clear of the walls.
    float reel = sin(0.5 * TAU * in_struck.x * in_struck.x), fallen = fall_progress(in_struck);
#ifdef FALLS
    fallen = 0.0;
#endif
    size *= vec2(1.0 + 0.1 * reel + 0.3 * fallen, 1.0 - 0.12 * reel - 0.85 * fallen * fallen);
    vec3 lean = (0.25 * reel + 0.3 * fallen) * normalize(vec3(from_eye.x, 0.0, from_eye.z + 1e-6));
    lean += (0.12 * reel - 0.3 * fallen) * u_right;
    flash_and_fade.x = 0.75 * smoothstep(0.3, 1.0, max(in_struck.x, 3.0 * in_struck.y - 2.0));
    flash_and_fade.y = smoothstep(0.35, 1.0, fallen);
#endif

    // Seen from above, a sprite leans back about its middle, and so stays over its cell.
    vec3 middle = from_eye + vec3(0.0, 0.5 * size.y, 0.0);
#ifdef SOLID
    mat2 turn = mat2(-cos(in_yaw), -sin(in_yaw), sin(in_yaw), -cos(in_yaw));
    vec3 position = in_position * (size / u_size).xyx;
    position.xz = turn * position.xz;
    float rise = position.y;
    position += from_eye;
    uv_layer = vec3(in_uv, 0.0);
    float side_shade = dot(in_normal * in_normal, vec3(0.55, in_normal.y < 0.0 ? 0.5 : 1.15, 0.8));
    // Each side takes the light in front of it, so the one towards a lamp is the brightest.
    vec2 facing = turn * in_normal.xz;
    vec2 light_uv = in_light_uv + max(-facing, 0.0) * in_light_span.xy;
    light_uv += max(facing, 0.0) * in_light_span.zw;
    bool glows = in_glow > 0.0;
    if (glows) side_shade = mix(side_shade, 1.0, 0.5);
#else
    vec2 offset = (corner - 0.5) * size;
    float rise = corner.y * size.y;
    vec3 position = middle + u_right * offset.x + u_up * offset.y;
    uv_layer = vec3(corner, layer_seen(from_eye));
    float side_shade = 1.0;
    vec2 light_uv = in_light_uv;
    bool glows = u_glows;
#endif
#ifdef STRUCK
    position += rise * lean;
#endif
    gl_Position = u_matrix * vec4(position, 1.0);

    light = vec4(1.0, 1.0, 1.0, fog_transmittance(middle * u_inv_range));
#ifdef LIT
    vec4 baked = texture(u_light_map, light_uv);
#if defined(SOLID) && defined(DAYLIGHT)
    // A tree's crown is out of the shadows that fall on its foot.
    if (u_size.y > 4.0 && in_daylight.g > 0.0) baked = vec4(0.0);
#endif
    vec3 strengths = u_lights;
#ifdef LANTERN
    lantern = vec4(position * u_inv_range, glows ? 0.0 : strengths.y);
#ifdef SOLID
    vec3 normal = vec3(facing.x, in_normal.y, facing.y);
    lantern.w *= 0.4 + 0.8 * abs(dot(normal, normalize(position)));
#endif
    strengths.y = 0.0;  // it is added for each pixel
#endif
    if (!glows) light.rgb = gather_light(baked, middle * u_inv_range, strengths, in_daylight);
    light.rgb *= side_shade;
#endif
}

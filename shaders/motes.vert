// One instance for each place, whose mesh has a quad for each mote. A mote is a function of time:
// it appears, drifts, shrinks away, and after a pause starts again somewhere else.
// With HOSTED the place is a sprite, and otherwise the air over a square.

uniform vec2 u_size;
uniform float u_speed;  // world units a second, upwards
uniform int u_frames;
uniform float u_fps;
uniform float u_mote_range;

in vec2 in_uv;  // these two belong to the mesh
in float in_seed;
in vec3 in_foot;
in vec2 in_light_uv;
#ifdef DAYLIGHT
in vec3 in_daylight;
#else
const vec3 in_daylight = vec3(0.0);
#endif
#ifdef HOSTED
uniform vec2 u_source;  // the height of the sprite's brightest part, and its radius
const float in_height = 1.5;
#else
const vec2 u_source = vec2(0.0, 0.7);  // with their sway, they stay over their square
in float in_height;  // of the air
#endif

out vec3 uv_layer;
flat out vec4 light;  // RGB light, and the fog's transmittance

const float LONGEST_LIFE = 8.0;  // seconds
const float PAUSE = 0.6;

// Returns three numbers from 0 to 1 that look unrelated to `seed`.
vec3 hash(float seed) {
    vec3 mixed = fract(seed * vec3(12.719, 31.337, 57.163));
    return fract(41.0 * mixed * (mixed.yzx + 1.7));
}

void main() {
    float seed = in_seed + fract(dot(in_foot.xz, vec2(0.377, 0.619)));
    float life = min(in_height / max(abs(u_speed), 0.001), LONGEST_LIFE) + 0.001;
    float rounds = u_time / (life + PAUSE + 0.5 * abs(u_speed)) + seed;
    float age = min(fract(rounds) * (1.0 + (PAUSE + 0.5 * abs(u_speed)) / life), 1.0);
    vec3 chance = hash(seed + fract(0.7549 * floor(rounds)));

    // The fast ones, such as drops, fall straight and gather speed.
    float is_fast = smoothstep(1.0, 2.0, abs(u_speed)), travel = u_speed * life;
    float y = chance.y * (in_height - abs(travel)) + max(-travel, 0.0);
    y += travel * mix(age, age * age, is_fast);
#ifdef HOSTED
    if (u_speed < 0.0) y -= in_height;
#endif
    vec3 sway = sin(TAU * (chance.zxy + age * life * vec3(0.21, 0.13, 0.17) * (1.0 + abs(u_speed))));
    vec3 offset = vec3(2.0 * chance.x - 1.0, 0.0, 2.0 * chance.z - 1.0) * u_source.y;
    offset += vec3(0.0, u_source.x + y, 0.0) + sway * (0.22 * age * (1.0 - is_fast));
    vec3 from_eye = in_foot - u_eye + offset;

    // None is seen from above, or so near that it would be a blot.
    float away = length(from_eye);
    float scale = min(min(8.0 * age, 3.0 - 3.0 * age + is_fast * sign(1.0 - age)), 1.0);
    scale *= clamp(min(0.7 * away - 0.35, 4.0 - 4.0 * away / u_mote_range), 0.0, 1.0);
    vec2 corner = (in_uv - 0.5) * u_size * scale * sign(u_inv_range);
    gl_Position = u_matrix * vec4(from_eye + u_right * corner.x + u_up * corner.y, 1.0);
    uv_layer = vec3(in_uv, floor(mod(u_time * u_fps + 16.0 * chance.x, float(u_frames))));

    light = vec4(1.0, 1.0, 1.0, fog_transmittance(from_eye * u_inv_range));
#ifdef LIT
    vec4 baked = texture(u_light_map, in_light_uv);
    light.rgb = gather_light(baked, from_eye * u_inv_range, u_lights, in_daylight);
#endif
}

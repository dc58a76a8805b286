uniform vec3 u_color;

in vec2 from_middle;
flat in float strength;

out vec4 color;

void main() {
    float glow = max(1.0 - dot(from_middle, from_middle), 0.0);
    color = vec4(u_color * (0.5 * strength * glow * glow * glow), 0.0);
}

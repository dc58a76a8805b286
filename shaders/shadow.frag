in vec2 from_middle;
flat in float strength;

out vec4 color;  // multiplies what lies under it

void main() {
#ifdef SOLID
    float radius = length(from_middle * from_middle);  // a square with round corners
#else
    float radius = length(from_middle);
#endif
    color = vec4(vec3(1.0 - strength * (1.0 - smoothstep(0.3, 1.0, radius))), 1.0);
}

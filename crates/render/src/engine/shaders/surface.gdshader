// Plays a changing surface on the loose triangles of {{mesh}}. Written by eddyline, for Godot 4.4 or later.
shader_type spatial;

uniform sampler2D positions : filter_nearest, repeat_disable; // {{positions}}
uniform sampler2D normals : filter_nearest, repeat_disable; // {{normals}}
{{#velocities}}
uniform sampler2D velocities : filter_nearest, repeat_disable; // {{velocities}}
{{/velocities}}
{{#colours}}
uniform sampler2D colours : filter_nearest, repeat_disable; // {{colours}}
{{/colours}}
uniform vec3 tint : source_color = vec3(1.0);
uniform float roughness : hint_range(0.0, 1.0) = 0.1;
// Set the speed to 0 to play it by its progress alone.
uniform float speed = 1.0;
uniform float progress : hint_range(0.0, 1.0) = 0.0;

const int WIDTH = {{width}};
const int ROWS = {{rows}};
const int LAST_FRAME = {{last_frame}};
const float FPS = {{fps}};
const float DURATION = {{duration}};
const float INTERVAL = {{interval}};

varying vec3 paint;

void vertex() {
	float played = progress + fract(TIME * speed / DURATION);
	float place = clamp(played * DURATION * FPS, 0.0, float(LAST_FRAME));
	// Each frame has other triangles, so two can't be blended.
	int frame = int(round(place));
	int slot = int(round(UV2.x)) + 1024 * int(round(UV2.y));
	ivec2 texel = ivec2(slot % WIDTH, frame * ROWS + slot / WIDTH);

	VERTEX = texelFetch(positions, texel, 0).xyz;
{{#velocities}}
	VERTEX += texelFetch(velocities, texel, 0).xyz * (place - float(frame)) * INTERVAL;
{{/velocities}}
	NORMAL = texelFetch(normals, texel, 0).xyz;
	paint = tint{{#colours}} * texelFetch(colours, texel, 0).rgb{{/colours}};
}

void fragment() {
	ALBEDO = paint;
	ROUGHNESS = roughness;
}

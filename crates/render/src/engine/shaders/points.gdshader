// Plays points on the quads of {{mesh}}. Written by eddyline, for Godot 4.4 or later.
shader_type spatial;
render_mode unshaded, cull_disabled, skip_vertex_transform, depth_draw_never;

// The Compatibility renderer takes colours and blends them as sRGB, and has no PREMUL_ALPHA_FACTOR.
#if CURRENT_RENDERER != RENDERER_COMPATIBILITY
#define IS_LINEAR
render_mode blend_premul_alpha;
#endif

uniform sampler2D positions : filter_nearest, repeat_disable; // {{positions}}
uniform sampler2D colours : filter_nearest, repeat_disable; // {{colours}}
uniform float size = 1.0;
// Set the speed to 0 to play it by its progress alone.
uniform float speed = 1.0;
uniform float progress : hint_range(0.0, 1.0) = 0.0;

const int WIDTH = {{width}};
const int ROWS = {{rows}};
const int LAST_FRAME = {{last_frame}};
const float FPS = {{fps}};
const float DURATION = {{duration}};

varying flat vec4 light;

vec4 read(sampler2D from, int slot, float place) {
	int frame = int(place);
	vec4 first = texelFetch(from, ivec2(slot % WIDTH, frame * ROWS + slot / WIDTH), 0);
	vec4 second = texelFetch(from, ivec2(slot % WIDTH, min(frame + 1, LAST_FRAME) * ROWS + slot / WIDTH), 0);
	return mix(first, second, fract(place));
}

void vertex() {
	float played = progress + fract(TIME * speed / DURATION);
	float place = clamp(played * DURATION * FPS, 0.0, float(LAST_FRAME));
	int slot = int(round(UV2.x)) + 1024 * int(round(UV2.y));
	vec4 ball = read(positions, slot, place);
	light = read(colours, slot, place);

	float radius = ball.w * size * length(MODELVIEW_MATRIX[0].xyz);
	VERTEX = (MODELVIEW_MATRIX * vec4(ball.xyz, 1.0)).xyz + vec3(UV.x * 2.0 - 1.0, 1.0 - UV.y * 2.0, 0.0) * radius;
}

void fragment() {
	float disc = 1.0 - smoothstep(0.5, 1.0, length(UV * 2.0 - 1.0));
	// Godot adds fog before it premultiplies. This is a factor to leave to it, which keeps light that has no opacity.
	float cover = clamp(max(max(light.r, light.g), max(light.b, light.a)), 0.0001, 1.0);
#ifdef IS_LINEAR
	ALBEDO = light.rgb / cover;
	PREMUL_ALPHA_FACTOR = cover * disc;
	ALPHA = light.a * disc;
#else
	ALBEDO = pow(max(light.rgb / cover, vec3(0.0)), vec3(1.0 / 2.2));
	ALPHA = cover * disc;
#endif
}

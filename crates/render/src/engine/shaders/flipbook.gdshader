// Plays a flipbook on a quad. Written by eddyline, for Godot 4.4 or later.
shader_type spatial;
render_mode cull_disabled, {{#six_way}}specular_disabled{{/six_way}}{{^six_way}}unshaded{{/six_way}};

// The Compatibility renderer takes colours and blends them as sRGB, and has no PREMUL_ALPHA_FACTOR.
#if CURRENT_RENDERER != RENDERER_COMPATIBILITY
#define IS_LINEAR
render_mode blend_premul_alpha;
#endif

uniform sampler2D sheet : {{#srgb}}source_color, {{/srgb}}filter_linear_mipmap, repeat_disable; // {{sheet}}
{{#six_way}}
uniform sampler2D second_sheet : filter_linear_mipmap, repeat_disable; // {{second_sheet}}
{{/six_way}}
{{#emission}}
uniform sampler2D emission_sheet : {{#emission_srgb}}source_color, {{/emission_srgb}}filter_linear_mipmap, repeat_disable; // {{emission_sheet}}
{{/emission}}
{{#motion}}
uniform sampler2D motion_sheet : filter_linear, repeat_disable; // {{motion_sheet}}
uniform float motion_scale = {{motion_scale}};
{{/motion}}
{{#six_way}}
uniform vec3 smoke_colour : source_color = vec3(1.0, 1.0, 1.0);
{{/six_way}}
{{#glows}}
uniform vec3 glow_colour : source_color = vec3({{#grey_glow}}1.0, 0.58, 0.25{{/grey_glow}}{{^grey_glow}}1.0, 1.0, 1.0{{/grey_glow}});
uniform float glow = {{#grey_glow}}4.0{{/grey_glow}}{{^grey_glow}}1.0{{/grey_glow}};
{{/glows}}
// Set the speed to 0 to play it by its progress alone.
uniform float speed = 1.0;
uniform float progress : hint_range(0.0, 1.0) = 0.0;
// Plays it once in the life of each particle.
uniform bool by_age = false;
uniform bool faces_camera = true;

const vec2 GRID = vec2({{grid}});
const vec2 CELL_SIZE = vec2({{cell_size}});
const float CELLS = {{cells}};
const float DURATION = {{duration}};
{{^six_way}}
const vec3 MID_GREY = vec3(0.2);
{{/six_way}}

// The two cells on show, and the share of the second.
varying flat vec3 blend;
// Where each lies on the quad: its corner, and its size.
{{#tight}}
varying flat vec4 first_window;
varying flat vec4 second_window;
{{/tight}}
{{^tight}}
const vec4 first_window = vec4(0.0, 0.0, 1.0, 1.0);
const vec4 second_window = vec4(0.0, 0.0, 1.0, 1.0);
{{/tight}}

void vertex() {
	float played = progress + (by_age ? INSTANCE_CUSTOM.y : fract(TIME * speed / DURATION));
{{#loop}}
	float seconds = fract(played) * DURATION;
{{/loop}}
{{^loop}}
	float seconds = played * DURATION;
{{/loop}}
{{#even}}
	float place = clamp(seconds * {{fps}}, 0.0, {{last_place}});
{{/even}}
{{^even}}
	float times[{{time_count}}] = {
		{{times}}
	};
	float place = 0.0;
	for (int i = 1; i < {{time_count}}; i++) {
		place += clamp((seconds - times[i - 1]) / (times[i] - times[i - 1]), 0.0, 1.0);
	}
{{/even}}
	float cell = min(floor(place), CELLS - 1.0);
	float next = cell + 1.0 < CELLS ? cell + 1.0 : 0.0;
	blend = vec3(cell, next, place - cell);
{{#tight}}
	vec4 windows[{{window_count}}] = {
		{{windows}}
	};
	first_window = windows[int(cell)];
	second_window = windows[int(next)];
{{/tight}}

	if (faces_camera) {
		mat4 own = MODELVIEW_MATRIX;
		MODELVIEW_MATRIX = mat4(
			vec4(length(own[0].xyz), 0.0, 0.0, 0.0),
			vec4(0.0, length(own[1].xyz), 0.0, 0.0),
			vec4(0.0, 0.0, length(own[2].xyz), 0.0),
			own[3]);
		MODELVIEW_NORMAL_MATRIX = mat3(1.0);
	}
}

// Half a texel is kept from the cell's edge, so that its neighbours don't show.
vec2 in_cell(float cell, vec2 uv) {
	float row = floor((cell + 0.5) / GRID.x);
	return (vec2(cell - row * GRID.x, row) + clamp(uv, 0.5 / CELL_SIZE, 1.0 - 0.5 / CELL_SIZE)) / GRID;
}

// Where in a cell to read, some steps after its own moment; and how many times it enlarges its frame.
vec4 place_in(float cell, vec2 uv, float steps, vec4 window) {
{{#motion}}
	vec2 stored = textureLod(motion_sheet, in_cell(cell, uv), 0.0).{{motion_channels}};
	uv -= (stored * 2.0 - 1.0) * vec2(1.0, {{green_to_v}}) * motion_scale * steps;
{{/motion}}
	return vec4(uv - window.xy, 1.0, 1.0) / window.zwzw;
}

// The mipmap is that of the cell at rest, since the vectors would blur what they stretch.
vec4 read(sampler2D from, float cell, vec4 place, vec2 uv) {
	vec4 texel = textureGrad(from, in_cell(cell, place.xy), dFdx(uv) * place.zw / GRID, dFdy(uv) * place.zw / GRID);
	return {{#tight}}place.xy == clamp(place.xy, 0.0, 1.0) ? texel : vec4(0.0){{/tight}}{{^tight}}texel{{/tight}};
}

vec3 decoded(vec3 colour) {
#ifndef IS_LINEAR
	colour = mix(colour / 12.92, pow((colour + 0.055) / 1.055, vec3(2.4)), step(0.04045, colour));
#endif
	return colour;
}

vec3 encoded(vec3 colour) {
#ifndef IS_LINEAR
	colour = mix(colour * 12.92, 1.055 * pow(colour, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, colour));
#endif
	return colour;
}

// Godot adds fog before it premultiplies. This is a factor to leave to it, which keeps light that has no opacity.
float cover_of(vec3 shine, float alpha) {
	return clamp(max(max(shine.r, shine.g), max(shine.b, alpha)), 0.0001, 1.0);
}

{{^six_way}}
vec4 premultiplied(vec4 texel) {
	return vec4({{#srgb}}decoded(texel.rgb){{/srgb}}{{^srgb}}texel.rgb{{/srgb}}{{#straight}} * texel.a{{/straight}}, texel.a);
}

{{/six_way}}
{{#emission}}
vec3 emitted(vec4 texel) {
	return {{#emission_srgb}}decoded(texel.rgb){{/emission_srgb}}{{^emission_srgb}}texel.{{emission_channels}}{{/emission_srgb}}{{#emission_straight}} * texel.a{{/emission_straight}};
}

{{/emission}}
{{#six_way}}
// The light from the right, the top and the back; and from the left, the bottom and the front.
varying vec3 first_sides;
varying vec3 second_sides;

{{/six_way}}
void fragment() {
	vec4 first = place_in(blend.x, UV, blend.z, first_window);
	vec4 second = place_in(blend.y, UV, blend.z - 1.0, second_window);
{{#emission}}
	vec3 emission = mix(emitted(read(emission_sheet, blend.x, first, UV)), emitted(read(emission_sheet, blend.y, second, UV)), blend.z);
{{/emission}}
{{^six_way}}
	vec4 colour = mix(premultiplied(read(sheet, blend.x, first, UV){{swizzle}}), premultiplied(read(sheet, blend.y, second, UV){{swizzle}}), blend.z);
{{#emission}}
	colour.rgb += decoded(glow_colour) * glow * emission;
{{/emission}}
	vec3 shine = encoded(colour.rgb);
	// This is its own alpha in linear light. In sRGB, it is the one that comes out right over a mid grey.
	float alpha = 1.0 - (encoded(colour.rgb + MID_GREY * (1.0 - colour.a)) - shine).g / encoded(MID_GREY).g;
	float cover = cover_of(shine, alpha);
	ALBEDO = shine / cover * COLOR.rgb;
{{/six_way}}
{{#six_way}}
	vec4 a = mix(read(sheet, blend.x, first, UV), read(sheet, blend.y, second, UV), blend.z);
	vec4 b = mix(read(second_sheet, blend.x, first, UV), read(second_sheet, blend.y, second, UV), blend.z);
	vec3 shine = decoded(glow_colour) * glow * {{#emission}}emission{{/emission}}{{^emission}}b.a{{/emission}};
	float alpha = a.a;
	float cover = cover_of(shine, alpha);
	first_sides = a.rgb / cover;
	second_sides = b.rgb / cover;

	ALBEDO = smoke_colour * COLOR.rgb;
	EMISSION = encoded(shine / cover);
	SPECULAR = 0.0;
	// Ambient light comes from all six sides.
	AO = dot(a.rgb + b.rgb, vec3(1.0 / 6.0)) / cover;
{{/six_way}}
#ifdef IS_LINEAR
	PREMUL_ALPHA_FACTOR = cover * COLOR.a;
	ALPHA = alpha * COLOR.a;
#else
	ALPHA = cover * COLOR.a;
#endif
}
{{#six_way}}

// LIGHT is in the camera's axes, which are those of the maps while the quad faces the camera.
void light() {
	vec3 along = LIGHT * vec3(1.0, 1.0, -1.0);
	float lit = dot(mix(second_sides, first_sides, step(0.0, along)), along * along);
	DIFFUSE_LIGHT += LIGHT_COLOR / PI * ATTENUATION * lit;
}
{{/six_way}}

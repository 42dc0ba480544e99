// Plays a flipbook on a quad. Written by eddyline, as the code of a Custom node in an Unreal material.
//
// {{name}}_import.py builds that material. To do it by hand:
// Set the node's Output Type to CMOT Float 4, and the material to Unlit and AlphaComposite (Premultiplied Alpha).
// Wire the result's RGB to Emissive Color and its A to Opacity. Add these inputs:
//
//   float2 UV: a TextureCoordinate
//   float Seconds: {{#loop}}Time{{/loop}}{{^loop}}the time since it began, such as Particle Relative Time * {{duration}}{{/loop}}
//   Texture2D Sheet: a Texture Object of {{sheet}}
{{#six_way}}
//   Texture2D SecondSheet: a Texture Object of {{second_sheet}}
{{/six_way}}
{{#emission}}
//   Texture2D EmissionSheet: a Texture Object of {{emission_sheet}}
{{/emission}}
{{#motion}}
//   Texture2D MotionSheet: a Texture Object of {{motion_sheet}}
{{/motion}}
{{#six_way}}
//   float3 TowardsLight: the direction to the light, through a Transform from World Space to View Space
//   float3 LightColour: the light's colour and strength
//   float3 AmbientColour: the same for light from all sides
{{/six_way}}
{{#glows}}
//   float3 GlowColour: what the emission is multiplied by, such as ({{#grey_glow}}4, 1.2, 0.2{{/grey_glow}}{{^grey_glow}}1, 1, 1{{/grey_glow}})
{{/glows}}
//
// On particles, multiply the result by Particle Color's A, and its RGB by Particle Color too.

const float2 Grid = float2({{grid}});
const float2 HalfTexel = 0.5 / float2({{cell_size}});
const float Cells = {{cells}};
{{#motion}}
const float2 MotionScale = {{motion_scale}} * float2(1.0, {{green_to_v}});
{{/motion}}
{{#tight}}
// Each frame fills its cell. This is where it lies on the quad: its corner, and its size.
const float4 Windows[{{window_count}}] = {
    {{windows}}
};
{{/tight}}

{{#loop}}
float Played = frac(Seconds / {{duration}}) * {{duration}};
{{/loop}}
{{^loop}}
float Played = Seconds;
{{/loop}}
{{#even}}
float Place = clamp(Played * {{fps}}, 0.0, {{last_place}});
{{/even}}
{{^even}}
const float Times[{{time_count}}] = {
    {{times}}
};
int Low = 0;
int High = {{time_count}} - 1;
while (High - Low > 1)
{
    int Middle = (Low + High) >> 1;
    if (Times[Middle] <= Played) Low = Middle; else High = Middle;
}
float Place = Low + saturate((Played - Times[Low]) / (Times[High] - Times[Low]));
{{/even}}
float First = min(floor(Place), Cells - 1.0);
float Share = Place - First;
{{#six_way}}

// View space has z into the picture, which is towards a light at the back.
float3 Along = normalize(TowardsLight);
{{/six_way}}

// The mipmap is that of the cell at rest, since the vectors would blur what they stretch.
float4 Slopes = float4(ddx(UV), ddy(UV)) / Grid.xyxy;

float4 Result = 0.0;
[unroll] for (int Next = 0; Next < 2; Next++)
{
    float Cell = First + Next < Cells ? First + Next : 0.0;
    float Row = floor((Cell + 0.5) / Grid.x);
    float2 Corner = float2(Cell - Row * Grid.x, Row);
    float Weight = Next == 0 ? 1.0 - Share : Share;
    float2 At = UV, Across = Slopes.xy, Down = Slopes.zw;
{{#motion}}
    // Each cell moves along its own vectors to the moment between the two.
    float2 Still = (Corner + clamp(UV, HalfTexel, 1.0 - HalfTexel)) / Grid;
    float2 Motion = Texture2DSampleLevel(MotionSheet, MotionSheetSampler, Still, 0.0).{{motion_channels}} * 2.0 - 1.0;
    At -= Motion * MotionScale * (Share - Next);
{{/motion}}
{{#tight}}
    float4 Window = Windows[(int)Cell];
    At = (At - Window.xy) / Window.zw;
    Across /= Window.zw;
    Down /= Window.zw;
    Weight *= all(At == saturate(At)) ? 1.0 : 0.0;
{{/tight}}
    // Half a texel is kept from the cell's edge, so that its neighbours don't show.
    At = (Corner + clamp(At, HalfTexel, 1.0 - HalfTexel)) / Grid;
{{^six_way}}
    float4 Colour = Texture2DSampleGrad(Sheet, SheetSampler, At, Across, Down){{swizzle}};
{{#straight}}
    Colour.rgb *= Colour.a;
{{/straight}}
{{/six_way}}
{{#six_way}}
    // Right, top, back and alpha; then left, bottom, front and emission.
    float4 A = Texture2DSampleGrad(Sheet, SheetSampler, At, Across, Down);
    float4 B = Texture2DSampleGrad(SecondSheet, SecondSheetSampler, At, Across, Down);
    float Lit = dot(lerp(B.rgb, A.rgb, step(0.0, Along)), Along * Along);
    float Ambient = dot(A.rgb + B.rgb, 1.0 / 6.0);
    float4 Colour = float4(Lit * LightColour.rgb + Ambient * AmbientColour.rgb{{^emission}} + B.a * GlowColour.rgb{{/emission}}, A.a);
{{/six_way}}
{{#emission}}
    float4 Emission = Texture2DSampleGrad(EmissionSheet, EmissionSheetSampler, At, Across, Down);
    Colour.rgb += Emission.{{emission_channels}}{{#emission_straight}} * Emission.a{{/emission_straight}} * GlowColour.rgb;
{{/emission}}
    Result += Colour * Weight;
}
return Result;

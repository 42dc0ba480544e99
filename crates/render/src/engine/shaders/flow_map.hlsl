// Makes a picture flow along a flow map. Written by eddyline, as the code of a Custom node in an Unreal material.
//
// Set the node's Output Type to CMOT Float 4, and wire the result's RGB to Base Color. Add these inputs:
//
//   float2 UV: a TextureCoordinate
//   float Seconds: Time
//   Texture2D FlowMap: a Texture Object of {{flow_map}}
//   Texture2D Picture: a Texture Object of your own, which tiles
{{#foam}}
//   Texture2D FoamPattern: the same, but grey. Foam comes first where it is bright.
{{/foam}}

const float2 Tiles = float2({{tiles}});
const float Period = {{period}};
// How far a full channel slides each copy of the picture each way, in widths of the map.
const float Strength = {{strength}};
{{#foam}}
const float4 FoamColour = float4(1.0, 1.0, 1.0, 1.0);
{{/foam}}

float4 Map = Texture2DSampleLevel(FlowMap, FlowMapSampler, UV, 0.0);
{{#coded}}
// Both middle codes are still, and each sign has the same number of steps.
float2 FromMiddle = (Map.{{flow_channels}} - 0.5) * {{levels}};
float2 Flow = sign(FromMiddle) * max(abs(FromMiddle) - 0.5, 0.0) / (0.5 * {{levels}} - 0.5);
{{/coded}}
{{^coded}}
float2 Flow = Map.{{flow_channels}};
{{/coded}}
float2 Travel = Strength * Flow * float2({{flow_to_uv}});
float Lap = Seconds / Period{{#phase}} + Map.{{phase_channel}}{{/phase}};

// Two copies are half a period apart, and each is invisible when it jumps back.
float2 Slides = frac(Lap + float2(0.0, 0.5)) * 2.0 - 1.0;
float2 First = (UV - Travel * Slides.x) * Tiles;
float2 Second = (UV - Travel * Slides.y) * Tiles;
float Share = 1.0 - abs(Slides.y);
float4 Colour = lerp(Texture2DSample(Picture, PictureSampler, First), Texture2DSample(Picture, PictureSampler, Second), Share);
{{#foam}}

// The amount of foam is a threshold on its pattern, so that it breaks into lace.
float Pattern = lerp(
    Texture2DSample(FoamPattern, FoamPatternSampler, First).r,
    Texture2DSample(FoamPattern, FoamPatternSampler, Second).r,
    Share);
Colour = lerp(Colour, FoamColour, smoothstep(1.0, 1.2, Pattern + 1.2 * Map.{{foam_channel}}));
{{/foam}}
return Colour;

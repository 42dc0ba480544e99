// Plays points on the quads of {{mesh}}. Written by eddyline, as the code of a Custom node in an Unreal material.
//
// Set the node's Output Type to CMOT Float 4, and the material to Unlit, Two Sided and AlphaComposite (Premultiplied Alpha).
// Wire the result's RGB to Emissive Color and its A to Opacity. Add these inputs:
//
//   float2 UV: TextureCoordinate 0
//   float2 Number: TextureCoordinate 1
//   float Seconds: the time since it began, or Time through an Fmod by {{duration}}
//   float3 Rest: Pre-Skinned Local Position, through a Vertex Interpolator if Unreal asks for one
//   float3 Right: (1, 0, 0), through a Transform from View Space to Local Space
//   float3 Up: (0, 1, 0), the same
//   Texture2D Positions: a Texture Object of {{positions}}
//   Texture2D Colours: a Texture Object of {{colours}}
//
// And this Additional Output:
//
//   float3 Offset: through a Transform from Local Space to World Space, into World Position Offset

const uint Width = {{width}};
const uint Rows = {{rows}};
const uint LastFrame = {{last_frame}};
const float Centimetres = 100.0;

float Place = clamp(Seconds * {{fps}}, 0.0, LastFrame);
uint Slot = (uint)round(Number.x) + 1024 * (uint)round(Number.y);
int3 First = int3(Slot % Width, (uint)Place * Rows + Slot / Width, 0);
int3 Second = int3(Slot % Width, min((uint)Place + 1, LastFrame) * Rows + Slot / Width, 0);
float4 Ball = lerp(Positions.Load(First), Positions.Load(Second), frac(Place)) * Centimetres;
float2 Corner = UV * 2.0 - 1.0;

// y and z trade places, as they do when a glTF is imported.
Offset = Ball.xzy + (normalize(Right) * Corner.x - normalize(Up) * Corner.y) * Ball.w - Rest;
return lerp(Colours.Load(First), Colours.Load(Second), frac(Place)) * (1.0 - smoothstep(0.5, 1.0, length(Corner)));

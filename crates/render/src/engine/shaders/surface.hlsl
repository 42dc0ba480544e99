// Plays a changing surface on the loose triangles of {{mesh}}. Written by eddyline, as the code of a Custom node in an
// Unreal material.
//
// Set the node's Output Type to CMOT Float 4, and turn off the material's Tangent Space Normal. Wire the result's RGB
// through a Transform from Local Space to World Space, a Vertex Interpolator and a Normalize, to Normal. Add these inputs:
//
//   float2 Number: TextureCoordinate 1
//   float Seconds: the time since it began, or Time through an Fmod by {{duration}}
//   float3 Rest: Pre-Skinned Local Position
//   Texture2D Positions: a Texture Object of {{positions}}
//   Texture2D Normals: a Texture Object of {{normals}}
{{#velocities}}
//   Texture2D Velocities: a Texture Object of {{velocities}}
{{/velocities}}
{{#colours}}
//   Texture2D Colours: a Texture Object of {{colours}}
{{/colours}}
//
// And as Additional Outputs:
//
//   float3 Offset: through a Transform from Local Space to World Space, into World Position Offset
{{#colours}}
//   float3 Paint: through a Vertex Interpolator, into Base Color
{{/colours}}

const uint Width = {{width}};
const uint Rows = {{rows}};
const uint LastFrame = {{last_frame}};
const float Centimetres = 100.0;

float Place = clamp(Seconds * {{fps}}, 0.0, LastFrame);
// Each frame has other triangles, so two can't be blended.
uint Frame = (uint)round(Place);
uint Slot = (uint)round(Number.x) + 1024 * (uint)round(Number.y);
int3 Texel = int3(Slot % Width, Frame * Rows + Slot / Width, 0);

float3 Corner = Positions.Load(Texel).xyz;
{{#velocities}}
Corner += Velocities.Load(Texel).xyz * (Place - Frame) * {{interval}};
{{/velocities}}
{{#colours}}
Paint = Colours.Load(Texel).rgb;
{{/colours}}

// y and z trade places, as they do when a glTF is imported.
Offset = Corner.xzy * Centimetres - Rest;
return Normals.Load(Texel).xzyw;

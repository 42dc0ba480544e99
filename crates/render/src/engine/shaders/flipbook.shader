// Plays a flipbook on a quad. Written by eddyline, for Unity in linear colour.
//   Sheet: {{sheet}}
{{#six_way}}
//   Second sheet: {{second_sheet}}
{{/six_way}}
{{#emission}}
//   Emission sheet: {{emission_sheet}}
{{/emission}}
{{#motion}}
//   Motion sheet: {{motion_sheet}}
{{/motion}}
// Set the speed to 0 to play it by its progress alone. A particle system adds to the progress by sending
// AgePercent as a custom vertex stream, in TEXCOORD0.z.
Shader "eddyline/{{name}}"
{
    Properties
    {
        [NoScaleOffset] _MainTex ("Sheet", 2D) = "black" {}
{{#six_way}}
        [NoScaleOffset] _SecondSheet ("Second sheet", 2D) = "black" {}
{{/six_way}}
{{#emission}}
        [NoScaleOffset] _EmissionSheet ("Emission sheet", 2D) = "black" {}
{{/emission}}
{{#motion}}
        [NoScaleOffset] _MotionSheet ("Motion sheet", 2D) = "gray" {}
        _MotionScale ("Motion scale", Float) = {{motion_scale}}
{{/motion}}
{{#six_way}}
        _TowardsLight ("Towards the light, in the world", Vector) = (0.7, 0.7, 0, 0)
        [HDR] _LightColour ("Light colour", Color) = (1, 1, 1, 1)
        [HDR] _AmbientColour ("Ambient colour", Color) = (0.1, 0.1, 0.1, 1)
{{/six_way}}
{{#glows}}
        [HDR] _GlowColour ("Glow colour", Color) = ({{#grey_glow}}4, 1.2, 0.2{{/grey_glow}}{{^grey_glow}}1, 1, 1{{/grey_glow}}, 1)
{{/glows}}
        _Speed ("Speed", Float) = 1
        _Progress ("Progress", Range(0, 1)) = 0
    }
    SubShader
    {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "PreviewType" = "Plane" }
        Blend One OneMinusSrcAlpha
        ZWrite Off
        Cull Off

        Pass
        {
            CGPROGRAM
            #pragma target 3.5
            #pragma vertex Vertex
            #pragma fragment Fragment
            #include "UnityCG.cginc"

            static const float2 GRID = float2({{grid}});
            static const float2 CELL_SIZE = float2({{cell_size}});
            static const float CELLS = {{cells}};
            static const float DURATION = {{duration}};
{{^even}}
            static const float TIMES[{{time_count}}] = {
                {{times}}
            };
{{/even}}

            Texture2D _MainTex;
            SamplerState sampler_MainTex;
{{#six_way}}
            Texture2D _SecondSheet;
            float4 _TowardsLight, _LightColour, _AmbientColour;
{{/six_way}}
{{#emission}}
            Texture2D _EmissionSheet;
{{/emission}}
{{#glows}}
            float4 _GlowColour;
{{/glows}}
{{#motion}}
            Texture2D _MotionSheet;
            float _MotionScale;
{{/motion}}
            float _Speed, _Progress;

            struct Varyings
            {
                float4 position : SV_POSITION;
                float4 tint : COLOR;
                float2 uv : TEXCOORD0;
                // The two cells on show, and the share of the second.
                nointerpolation float3 blend : TEXCOORD1;
            };

            Varyings Vertex(float4 position : POSITION, float4 tint : COLOR, float3 uvAndAge : TEXCOORD0)
            {
                float played = _Progress + uvAndAge.z + frac(_Time.y * _Speed / DURATION);
                float seconds = {{#loop}}frac(played){{/loop}}{{^loop}}played{{/loop}} * DURATION;
{{#even}}
                float place = clamp(seconds * {{fps}}, 0.0, {{last_place}});
{{/even}}
{{^even}}
                float place = 0.0;
                for (int i = 1; i < {{time_count}}; i++)
                    place += saturate((seconds - TIMES[i - 1]) / (TIMES[i] - TIMES[i - 1]));
{{/even}}
                float cell = min(floor(place), CELLS - 1.0);

                Varyings result;
                result.position = UnityObjectToClipPos(position.xyz);
                result.tint = float4(tint.rgb * tint.a, tint.a);
                result.uv = uvAndAge.xy;
                result.blend = float3(cell, cell + 1.0 < CELLS ? cell + 1.0 : 0.0, place - cell);
                return result;
            }

            // The first row is the top one. Half a texel is kept from the cell's edge, so that its neighbours don't show.
            float2 InCell(float cell, float2 uv)
            {
                float row = floor((cell + 0.5) / GRID.x);
                float2 corner = float2(cell - row * GRID.x, GRID.y - 1.0 - row);
                return (corner + clamp(uv, 0.5 / CELL_SIZE, 1.0 - 0.5 / CELL_SIZE)) / GRID;
            }

            // A cell as it would be some steps after its own moment, premultiplied.
            float4 Picture(float cell, float2 uv, float steps)
            {
                // The mipmap is that of the cell at rest, since the vectors would blur what they stretch.
                float2 across = ddx(uv) / GRID, up = ddy(uv) / GRID;
{{#motion}}
                float2 stored = _MotionSheet.SampleLevel(sampler_MainTex, InCell(cell, uv), 0.0).{{motion_channels}};
                uv -= (stored * 2.0 - 1.0) * float2(1.0, {{green_to_v}}) * _MotionScale * steps;
{{/motion}}
{{^six_way}}
                float4 colour = _MainTex.SampleGrad(sampler_MainTex, InCell(cell, uv), across, up){{swizzle}};
{{#straight}}
                colour.rgb *= colour.a;
{{/straight}}
{{/six_way}}
{{#six_way}}
                // Right, top, back and alpha; then left, bottom, front and emission. Their axes are the camera's.
                float4 a = _MainTex.SampleGrad(sampler_MainTex, InCell(cell, uv), across, up);
                float4 b = _SecondSheet.SampleGrad(sampler_MainTex, InCell(cell, uv), across, up);
                float3 along = normalize(mul((float3x3)UNITY_MATRIX_V, _TowardsLight.xyz)) * float3(1.0, 1.0, -1.0);
                float lit = dot(lerp(b.rgb, a.rgb, step(0.0, along)), along * along);
                float ambient = dot(a.rgb + b.rgb, 1.0 / 6.0);
                float4 colour = float4(lit * _LightColour.rgb + ambient * _AmbientColour.rgb{{^emission}} + b.a * _GlowColour.rgb{{/emission}}, a.a);
{{/six_way}}
{{#emission}}
                float4 emission = _EmissionSheet.SampleGrad(sampler_MainTex, InCell(cell, uv), across, up);
                colour.rgb += emission.{{emission_channels}}{{#emission_straight}} * emission.a{{/emission_straight}} * _GlowColour.rgb;
{{/emission}}
                return colour;
            }

            float4 Fragment(Varyings given) : SV_Target
            {
                float share = given.blend.z;
                float4 first = Picture(given.blend.x, given.uv, share);
                float4 second = Picture(given.blend.y, given.uv, share - 1.0);
                return lerp(first, second, share) * given.tint;
            }
            ENDCG
        }
    }
}

// Plays points on the quads of {{mesh}}, as glTFast imports them. Written by eddyline, for Unity in linear colour.
//   Positions: {{positions}}
//   Colours: {{colours}}
// Set the speed to 0 to play it by its progress alone.
Shader "eddyline/{{name}}"
{
    Properties
    {
        [NoScaleOffset] _Positions ("Positions", 2D) = "black" {}
        [NoScaleOffset] _Colours ("Colours", 2D) = "white" {}
        _Size ("Size", Float) = 1
        _Speed ("Speed", Float) = 1
        _Progress ("Progress", Range(0, 1)) = 0
    }
    SubShader
    {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "DisableBatching" = "True" }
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

            static const uint WIDTH = {{width}};
            static const uint HEIGHT = {{height}};
            static const uint ROWS = {{rows}};
            static const uint LAST_FRAME = {{last_frame}};
            static const float FPS = {{fps}};
            static const float DURATION = {{duration}};

            Texture2D<float4> _Positions;
            Texture2D<float4> _Colours;
            float _Size, _Speed, _Progress;

            struct Varyings
            {
                float4 position : SV_POSITION;
                nointerpolation float4 light : COLOR;
                float2 corner : TEXCOORD0;
            };

            // The first frame is at the top, and Unity counts rows from the bottom.
            int3 Texel(uint slot, uint frame)
            {
                return int3(slot % WIDTH, HEIGHT - 1 - min(frame, LAST_FRAME) * ROWS - slot / WIDTH, 0);
            }

            Varyings Vertex(float2 uv : TEXCOORD0, float2 number : TEXCOORD1)
            {
                float played = _Progress + frac(_Time.y * _Speed / DURATION);
                float place = clamp(played * DURATION * FPS, 0.0, LAST_FRAME);
                // A glTF's v and its x are turned over as it is imported.
                uint slot = (uint)round(number.x) + 1024 * (uint)round(1.0 - number.y);
                int3 first = Texel(slot, (uint)place);
                int3 second = Texel(slot, (uint)place + 1);
                float4 ball = lerp(_Positions.Load(first), _Positions.Load(second), frac(place));
                float3 centre = UnityObjectToViewPos(ball.xyz * float3(-1.0, 1.0, 1.0));
                float radius = ball.w * _Size * length(mul((float3x3)unity_ObjectToWorld, float3(1.0, 0.0, 0.0)));

                Varyings result;
                result.corner = uv * 2.0 - 1.0;
                result.position = mul(UNITY_MATRIX_P, float4(centre + float3(result.corner * radius, 0.0), 1.0));
                result.light = lerp(_Colours.Load(first), _Colours.Load(second), frac(place));
                return result;
            }

            float4 Fragment(Varyings given) : SV_Target
            {
                return given.light * (1.0 - smoothstep(0.5, 1.0, length(given.corner)));
            }
            ENDCG
        }
    }
}

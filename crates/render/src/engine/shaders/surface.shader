// Plays a changing surface on the loose triangles of {{mesh}}, as glTFast imports them. Written by eddyline, for Unity in
// linear colour. It is lit by the material's own light.
//   Positions: {{positions}}
//   Normals: {{normals}}
{{#velocities}}
//   Velocities: {{velocities}}
{{/velocities}}
{{#colours}}
//   Colours: {{colours}}
{{/colours}}
// Set the speed to 0 to play it by its progress alone.
Shader "eddyline/{{name}}"
{
    Properties
    {
        [NoScaleOffset] _Positions ("Positions", 2D) = "black" {}
        [NoScaleOffset] _Normals ("Normals", 2D) = "black" {}
{{#velocities}}
        [NoScaleOffset] _Velocities ("Velocities", 2D) = "black" {}
{{/velocities}}
{{#colours}}
        [NoScaleOffset] _Colours ("Colours", 2D) = "white" {}
{{/colours}}
        _Tint ("Tint", Color) = (1, 1, 1, 1)
        _TowardsLight ("Towards the light", Vector) = (0.4, 0.8, -0.4, 0)
        [HDR] _LightColour ("Light", Color) = (1, 1, 1, 1)
        [HDR] _AmbientColour ("Ambient light", Color) = (0.4, 0.45, 0.5, 1)
        _Shininess ("Shininess", Float) = 200
        _Speed ("Speed", Float) = 1
        _Progress ("Progress", Range(0, 1)) = 0
    }
    SubShader
    {
        Tags { "RenderType" = "Opaque" "DisableBatching" = "True" }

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
            static const float INTERVAL = {{interval}};

            Texture2D<float4> _Positions;
            Texture2D<float4> _Normals;
{{#velocities}}
            Texture2D<float4> _Velocities;
{{/velocities}}
{{#colours}}
            Texture2D<float4> _Colours;
{{/colours}}
            float4 _Tint, _TowardsLight, _LightColour, _AmbientColour;
            float _Shininess, _Speed, _Progress;

            // The vectors are in view space.
            struct Varyings
            {
                float4 position : SV_POSITION;
                float3 paint : COLOR;
                float3 normal : TEXCOORD0;
                float3 seen : TEXCOORD1;
            };

            Varyings Vertex(float2 number : TEXCOORD1)
            {
                float played = _Progress + frac(_Time.y * _Speed / DURATION);
                float place = clamp(played * DURATION * FPS, 0.0, LAST_FRAME);
                // Each frame has other triangles, so two can't be blended.
                uint frame = (uint)round(place);
                // A glTF's v and its x are turned over as it is imported.
                uint slot = (uint)round(number.x) + 1024 * (uint)round(1.0 - number.y);
                float3 mirror = float3(-1.0, 1.0, 1.0);
                // The first frame is at the top, and Unity counts rows from the bottom.
                int3 texel = int3(slot % WIDTH, HEIGHT - 1 - frame * ROWS - slot / WIDTH, 0);
                float3 corner = _Positions.Load(texel).xyz;
{{#velocities}}
                corner += _Velocities.Load(texel).xyz * (place - frame) * INTERVAL;
{{/velocities}}

                Varyings result;
                result.position = UnityObjectToClipPos(corner * mirror);
                result.paint = _Tint.rgb{{#colours}} * _Colours.Load(texel).rgb{{/colours}};
                result.normal = mul((float3x3)UNITY_MATRIX_IT_MV, _Normals.Load(texel).xyz * mirror);
                result.seen = UnityObjectToViewPos(corner * mirror);
                return result;
            }

            float4 Fragment(Varyings given) : SV_Target
            {
                float3 normal = normalize(given.normal);
                float3 eye = normalize(-given.seen);
                float3 light = normalize(mul((float3x3)UNITY_MATRIX_V, _TowardsLight.xyz));
                float3 direct = _LightColour.rgb * saturate(dot(normal, light));
                float glint = pow(saturate(dot(normal, normalize(light + eye))), _Shininess) * (_Shininess + 8.0) / 8.0;
                float fresnel = 0.02 + 0.98 * pow(1.0 - saturate(dot(normal, eye)), 5.0);
                return float4(lerp(given.paint * (direct + _AmbientColour.rgb), direct * glint + _AmbientColour.rgb, fresnel), 1.0);
            }
            ENDCG
        }
    }
}

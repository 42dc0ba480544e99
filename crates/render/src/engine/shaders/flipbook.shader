// Plays a flipbook on a quad. Written by eddyline, for Unity 2021.3 or later in linear colour.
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
        _SmokeColour ("Smoke colour", Color) = (1, 1, 1, 1)
        _TowardsLight ("Towards the light, outside URP", Vector) = (0.7, 0.7, 0, 0)
        [HDR] _LightColour ("Light colour, outside URP", Color) = (1, 1, 1, 1)
        [HDR] _AmbientColour ("Ambient colour, outside URP", Color) = (0.1, 0.1, 0.1, 1)
{{/six_way}}
{{#glows}}
        [HDR] _GlowColour ("Glow colour", Color) = ({{#grey_glow}}4, 1.2, 0.2{{/grey_glow}}{{^grey_glow}}1, 1, 1{{/grey_glow}}, 1)
{{/glows}}
        _Speed ("Speed", Float) = 1
        _Progress ("Progress", Range(0, 1)) = 0
    }

    HLSLINCLUDE
    static const float2 GRID = float2({{grid}});
    static const float2 CELL_SIZE = float2({{cell_size}});
    static const float CELLS = {{cells}};
    static const float DURATION = {{duration}};
{{^even}}
    static const float TIMES[{{time_count}}] = {
        {{times}}
    };
{{/even}}
{{#tight}}
    // Each frame fills its cell. This is where it lies on the quad: its corner, and its size.
    static const float4 WINDOWS[{{window_count}}] = {
        {{windows}}
    };
{{/tight}}

    Texture2D _MainTex;
    SamplerState sampler_MainTex;
{{#six_way}}
    Texture2D _SecondSheet;
{{/six_way}}
{{#emission}}
    Texture2D _EmissionSheet;
{{/emission}}
{{#motion}}
    Texture2D _MotionSheet;
{{/motion}}

    cbuffer UnityPerMaterial
    {
{{#six_way}}
        float4 _SmokeColour, _TowardsLight, _LightColour, _AmbientColour;
{{/six_way}}
{{#glows}}
        float4 _GlowColour;
{{/glows}}
        float _Speed, _Progress{{#motion}}, _MotionScale{{/motion}};
    };

    // The two cells on show, and the share of the second.
    float3 CellsAt(float age, float time)
    {
        float played = _Progress + age + frac(time * _Speed / DURATION);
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
        return float3(cell, cell + 1.0 < CELLS ? cell + 1.0 : 0.0, place - cell);
    }

    // The first row is the top one. Half a texel is kept from the cell's edge, so that its neighbours don't show.
    float2 InCell(float cell, float2 uv)
    {
        float row = floor((cell + 0.5) / GRID.x);
        float2 corner = float2(cell - row * GRID.x, GRID.y - 1.0 - row);
        return (corner + clamp(uv, 0.5 / CELL_SIZE, 1.0 - 0.5 / CELL_SIZE)) / GRID;
    }

    // What the sheets hold at a place, premultiplied.
    struct Moment
    {
        // Its own light, and its opacity.
        float4 colour;
{{#six_way}}
        // Smoke lit from the right, the top and the back; and from the left, the bottom and the front.
        float3 firstSides, secondSides;
{{/six_way}}
    };

    // Adds a cell as it would be some steps after its own moment.
    void AddCell(inout Moment sum, float cell, float2 uv, float steps)
    {
        float weight = 1.0 - abs(steps);
        // The mipmap is that of the cell at rest, since the vectors would blur what they stretch.
        float2 across = ddx(uv) / GRID, up = ddy(uv) / GRID;
{{#motion}}
        float2 stored = _MotionSheet.SampleLevel(sampler_MainTex, InCell(cell, uv), 0.0).{{motion_channels}};
        uv -= (stored * 2.0 - 1.0) * float2(1.0, {{green_to_v}}) * _MotionScale * steps;
{{/motion}}
{{#tight}}
        float4 window = WINDOWS[(int)cell];
        uv = (uv - window.xy) / window.zw;
        across /= window.zw;
        up /= window.zw;
        weight *= all(uv == saturate(uv)) ? 1.0 : 0.0;
{{/tight}}
        float2 at = InCell(cell, uv);
{{^six_way}}
        float4 colour = _MainTex.SampleGrad(sampler_MainTex, at, across, up){{swizzle}};
{{#straight}}
        colour.rgb *= colour.a;
{{/straight}}
{{/six_way}}
{{#six_way}}
        float4 a = _MainTex.SampleGrad(sampler_MainTex, at, across, up);
        float4 b = _SecondSheet.SampleGrad(sampler_MainTex, at, across, up);
        sum.firstSides += a.rgb * weight;
        sum.secondSides += b.rgb * weight;
        float4 colour = float4({{^emission}}b.a * _GlowColour.rgb{{/emission}}{{#emission}}0.0, 0.0, 0.0{{/emission}}, a.a);
{{/six_way}}
{{#emission}}
        float4 emission = _EmissionSheet.SampleGrad(sampler_MainTex, at, across, up);
        colour.rgb += emission.{{emission_channels}}{{#emission_straight}} * emission.a{{/emission_straight}} * _GlowColour.rgb;
{{/emission}}
        sum.colour += colour * weight;
    }

    Moment MomentAt(float3 cells, float2 uv)
    {
        Moment sum = (Moment)0;
        AddCell(sum, cells.x, uv, cells.z);
        AddCell(sum, cells.y, uv, cells.z - 1.0);
        return sum;
    }
{{#six_way}}

    // The smoke under a white light. The maps' axes are the camera's, and so are those of the way towards the light.
    float3 Scattered(Moment moment, float3 towards)
    {
        float3 along = towards * float3(1.0, 1.0, -1.0);
        return _SmokeColour.rgb * dot(lerp(moment.secondSides, moment.firstSides, step(0.0, along)), along * along);
    }

    // The same under light from all sides.
    float3 Bathed(Moment moment)
    {
        return _SmokeColour.rgb * dot(moment.firstSides + moment.secondSides, 1.0 / 6.0);
    }
{{/six_way}}
    ENDHLSL

    // The Universal Render Pipeline: with the scene's fog{{#six_way}} and lights{{/six_way}}.
    SubShader
    {
        PackageRequirements { "com.unity.render-pipelines.universal" }
        Tags { "RenderPipeline" = "UniversalPipeline" "Queue" = "Transparent" "RenderType" = "Transparent" "PreviewType" = "Plane" }
        Blend One OneMinusSrcAlpha
        ZWrite Off
        Cull Off

        Pass
        {
{{#six_way}}
            Tags { "LightMode" = "UniversalForwardOnly" }

{{/six_way}}
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Vertex
            #pragma fragment Fragment
            #pragma multi_compile_fog
{{#six_way}}
            #pragma multi_compile _ _ADDITIONAL_LIGHTS
            #pragma multi_compile _ _FORWARD_PLUS _CLUSTER_LIGHT_LOOP
{{/six_way}}
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
{{#six_way}}
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"
{{/six_way}}

            struct Varyings
            {
                float4 position : SV_POSITION;
                float4 tint : COLOR;
                float2 uv : TEXCOORD0;
                nointerpolation float3 cells : TEXCOORD1;
                float4 placeAndFog : TEXCOORD2;
            };

            Varyings Vertex(float3 position : POSITION, float4 tint : COLOR, float3 uvAndAge : TEXCOORD0)
            {
                float3 place = TransformObjectToWorld(position);
                Varyings result;
                result.position = TransformWorldToHClip(place);
                result.tint = float4(tint.rgb * tint.a, tint.a);
                result.uv = uvAndAge.xy;
                result.cells = CellsAt(uvAndAge.z, _Time.y);
                result.placeAndFog = float4(place, ComputeFogFactor(result.position.z));
                return result;
            }
{{#six_way}}

            float3 LitBy(Moment moment, Light light)
            {
                return light.color * light.distanceAttenuation * Scattered(moment, TransformWorldToViewDir(light.direction));
            }
{{/six_way}}

            float4 Fragment(Varyings given) : SV_Target
            {
                Moment moment = MomentAt(given.cells, given.uv);
{{#six_way}}
                float3 ambient = 0.5 * (SampleSH(float3(0.0, 1.0, 0.0)) + SampleSH(float3(0.0, -1.0, 0.0)));
                moment.colour.rgb += LitBy(moment, GetMainLight()) + ambient * Bathed(moment);
                #if defined(_ADDITIONAL_LIGHTS) || defined(_FORWARD_PLUS) || defined(_CLUSTER_LIGHT_LOOP)
                // The loop finds its lights by this name.
                InputData inputData = (InputData)0;
                inputData.positionWS = given.placeAndFog.xyz;
                inputData.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(given.position);
                uint lightCount = GetAdditionalLightsCount();
                LIGHT_LOOP_BEGIN(lightCount)
                    moment.colour.rgb += LitBy(moment, GetAdditionalLight(lightIndex, inputData.positionWS));
                LIGHT_LOOP_END
                #endif
{{/six_way}}
                float4 colour = moment.colour * given.tint;
                return float4(MixFogColor(colour.rgb, unity_FogColor.rgb * colour.a, given.placeAndFog.w), colour.a);
            }
            ENDHLSL
        }
    }

    // Any other pipeline: with no fog{{#six_way}}, and lit by the material's own light{{/six_way}}.
    SubShader
    {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "PreviewType" = "Plane" }
        Blend One OneMinusSrcAlpha
        ZWrite Off
        Cull Off

        Pass
        {
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Vertex
            #pragma fragment Fragment
            #include "UnityCG.cginc"

            struct Varyings
            {
                float4 position : SV_POSITION;
                float4 tint : COLOR;
                float2 uv : TEXCOORD0;
                nointerpolation float3 cells : TEXCOORD1;
            };

            Varyings Vertex(float3 position : POSITION, float4 tint : COLOR, float3 uvAndAge : TEXCOORD0)
            {
                Varyings result;
                result.position = UnityObjectToClipPos(position);
                result.tint = float4(tint.rgb * tint.a, tint.a);
                result.uv = uvAndAge.xy;
                result.cells = CellsAt(uvAndAge.z, _Time.y);
                return result;
            }

            float4 Fragment(Varyings given) : SV_Target
            {
                Moment moment = MomentAt(given.cells, given.uv);
{{#six_way}}
                float3 towards = normalize(mul((float3x3)UNITY_MATRIX_V, _TowardsLight.xyz));
                moment.colour.rgb += _LightColour.rgb * Scattered(moment, towards) + _AmbientColour.rgb * Bathed(moment);
{{/six_way}}
                return moment.colour * given.tint;
            }
            ENDHLSL
        }
    }
}

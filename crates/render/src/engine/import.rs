//! How a texture should be imported, in the names that each engine's editor scripts use.

use eddyline_flipbook::{Role, Texture};
use serde_json::{Map, Value, json};

use super::{Asset, Game};

/// The settings of each file, by its name.
pub(super) fn settings<A: Asset>(game: Game, asset: &A) -> Map<String, Value> {
    let (textures, longest_side) = (asset.textures(), asset.longest_side());
    let of_file = |texture: &Texture| {
        // An engine sees only an EXR's first layer.
        let seen: Vec<_> = textures.iter().filter(|one| one.file == texture.file && one.layer.is_none()).collect();
        let needs = Needs::of(&seen, A::IS_TABLE);
        let settings = match game {
            Game::Unity => needs.in_unity(longest_side),
            Game::Unreal => needs.in_unreal(),
            Game::Godot => needs.in_godot(),
        };
        (texture.file.clone(), settings)
    };
    textures.iter().map(of_file).collect()
}

/// What a file's contents ask of an importer. None may alter the colour under transparent texels: that is
/// either bled already, or light, or data.
struct Needs {
    is_srgb: bool,
    /// Vectors are spoilt by block compression, and by being averaged into mipmaps.
    is_exact: bool,
    is_normal_map: bool,
    /// Block compression keeps no more than 8 bits, or else no alpha.
    is_deep: bool,
    /// Engines keep floats as halves unless they are told not to, which is too coarse for positions.
    is_fine: bool,
}

impl Needs {
    fn of(textures: &[&Texture], is_table: bool) -> Self {
        let any = |test: fn(&Texture) -> bool| textures.iter().any(|texture| test(texture));
        Self {
            is_srgb: any(|texture| texture.srgb),
            is_exact: is_table || any(|texture| matches!(texture.role, Role::Motion | Role::Flow)),
            is_normal_map: matches!(textures, [Texture { role: Role::Normal, is_float: false, .. }]),
            is_deep: any(|texture| texture.bits > 8),
            is_fine: is_table && any(|texture| texture.bits == 32),
        }
    }

    /// Properties of `TextureImporter`.
    fn in_unity(&self, longest_side: usize) -> Value {
        let mut settings = json!({
            "textureType": if self.is_normal_map { "NormalMap" } else { "Default" },
            "sRGBTexture": self.is_srgb,
            "alphaSource": "FromInput",
            "alphaIsTransparency": false,
            "textureCompression": if self.is_exact || self.is_deep { "Uncompressed" } else { "CompressedHQ" },
            "mipmapEnabled": !self.is_exact,
            "wrapMode": "Clamp",
            "filterMode": "Bilinear",
            "npotScale": "None",
            "maxTextureSize": longest_side.next_power_of_two().clamp(32, 16384),
        });
        if self.is_fine {
            settings["platformSettings"] = json!({"overridden": true, "format": "RGBAFloat"});
        }
        settings
    }

    /// Editor properties of `unreal.Texture2D`, and the sampler type that a material then needs.
    fn in_unreal(&self) -> Value {
        let compression = match self {
            Self { is_normal_map: true, .. } => "TC_NORMALMAP",
            Self { is_fine: true, .. } => "TC_HDR_F32",
            Self { is_deep: true, is_srgb: false, .. } => "TC_HDR",
            Self { is_exact: true, .. } => "TC_VECTOR_DISPLACEMENTMAP",
            _ => "TC_BC7",
        };
        let sampler = match self {
            Self { is_normal_map: true, .. } => "SAMPLERTYPE_NORMAL",
            Self { is_srgb: true, .. } => "SAMPLERTYPE_COLOR",
            _ => "SAMPLERTYPE_LINEAR_COLOR",
        };
        let mut settings = json!({
            "srgb": self.is_srgb,
            "compression_no_alpha": false,
            "compression_settings": compression,
            "mip_gen_settings": if self.is_exact { "TMGS_NO_MIPMAPS" } else { "TMGS_FROM_TEXTURE_GROUP" },
            "address_x": "TA_CLAMP",
            "address_y": "TA_CLAMP",
            "flip_green_channel": false,
            "sampler_type": sampler,
        });
        // Unreal takes the codes of any file of more than 8 bits as linear, whatever `srgb` says.
        if self.is_srgb && self.is_deep {
            settings["source_color_settings"] = json!({"encoding_override": "TSE_S_RGB"});
        }
        settings
    }

    /// The `[params]` of a Godot 4 `.import` file. The curve and the wrap are set by the shader there.
    fn in_godot(&self) -> Value {
        let (lossless, vram_compressed) = (0, 2);
        let (enabled, disabled) = (1, 2);
        let never = 0;
        json!({
            "compress/mode": if self.is_exact || self.is_deep { lossless } else { vram_compressed },
            "compress/high_quality": true,
            "compress/normal_map": if self.is_normal_map { enabled } else { disabled },
            "mipmaps/generate": !self.is_exact,
            "process/fix_alpha_border": false,
            "process/premult_alpha": false,
            "detect_3d/compress_to": never,
        })
    }
}

//! Converts FBX and OBJ materials to glTF materials.

use super::references::likely_paths;
use crate::errors::{check_present, inside};
use crate::models::texture::Textures;
use crate::models::visible_parts::Material;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use strew_model::{Code, Diagnostic, Source};
use ufbx::{MaterialMap, ShaderType};

/// The colour of a material that states none, as in Blender and the .mtl format.
const DEFAULT_GREY: f64 = 0.8;
/// An .mtl's shininess runs to this, where ufbx takes it to end at 100 as FBX's does.
const MOST_MTL_SHININESS: f64 = 1000.0;

pub struct Materials<'a> {
    source: &'a Source,
    known_materials: BTreeMap<u32, Material>,
    /// By the file's number for each image. `None` when it cannot be embedded.
    known_textures: BTreeMap<u32, Option<usize>>,
    pub materials: Vec<String>,
    pub textures: Textures,
}

impl<'a> Materials<'a> {
    pub fn new(source: &'a Source) -> Self {
        let (known_materials, known_textures) = Default::default();
        Self { source, known_materials, known_textures, materials: Vec::new(), textures: Textures::default() }
    }

    /// Takes in a material, if it is not here yet.
    pub fn add(&mut self, material: &ufbx::Material) -> Material {
        if let Some(&known) = self.known_materials.get(&material.element.typed_id) {
            return known;
        }
        let maps = &material.pbr;
        let (base, normal, glow) =
            (self.slot(&maps.base_color), self.slot(&maps.normal_map), self.slot(&maps.emission_color));
        let uv_sets = usize::from(base.is_some() || normal.is_some() || glow.is_some());
        // In these formats a texture replaces the colour; in glTF it multiplies it.
        let [red, green, blue] =
            if base.is_some() { [1.0; 3] } else { colour(&maps.base_color, &maps.base_factor, DEFAULT_GREY) };
        let is_cut_out = maps.opacity.texture.is_some() || material.fbx.transparency_color.texture.is_some();
        let alpha = opacity(material);
        let mut json = json!({
            "name": *material.element.name,
            "pbrMetallicRoughness": {
                "baseColorFactor": [red, green, blue, alpha],
                "metallicFactor": if material.features.pbr.enabled { share(&maps.metalness, 0.0) } else { 0.0 },
                "roughnessFactor": roughness(material),
            },
            "emissiveFactor": if glow.is_some() { [1.0; 3] } else { colour(&maps.emission_color, &maps.emission_factor, 0.0) },
        });
        if alpha < 1.0 {
            json["alphaMode"] = "BLEND".into();
        } else if is_cut_out {
            json["alphaMode"] = "MASK".into();
        }
        base.into_iter().for_each(|slot| json["pbrMetallicRoughness"]["baseColorTexture"] = slot);
        normal.into_iter().for_each(|slot| json["normalTexture"] = slot);
        glow.into_iter().for_each(|slot| json["emissiveTexture"] = slot);
        let added = Material { index: self.materials.len() as u32, uv_sets };
        self.materials.push(json.to_string());
        self.known_materials.insert(material.element.typed_id, added);
        added
    }

    fn slot(&mut self, map: &MaterialMap) -> Option<Value> {
        let texture = map.texture.as_ref()?.file_textures.first()?;
        if !self.known_textures.contains_key(&texture.file_index) {
            let number = self.load(texture).map_err(|error| self.textures.leave_out(error)).ok();
            self.known_textures.insert(texture.file_index, number);
        }
        self.known_textures[&texture.file_index].map(|index| json!({"index": index}))
    }

    fn load(&mut self, texture: &ufbx::Texture) -> Result<usize, Diagnostic> {
        let paths = likely_paths(texture);
        let name = paths.first().and_then(|path| path.rsplit('/').next()).unwrap_or(&texture.element.name);
        let beside = || paths.iter().find_map(|path| self.source.companions.get(path)).map(Vec::as_slice);
        let bytes =
            Some(&*texture.content).filter(|embedded| !embedded.is_empty()).or_else(beside).ok_or_else(|| {
                Code::MissingFile
                    .error(format!("`{name}` is missing, unreadable or outside the project"))
                    .help("put it beside the model")
            })?;
        check_present(&format!("`{name}`"), bytes)?;
        self.textures.add(name, bytes, None).map_err(|error| inside(format_args!("image `{name}`"), error))
    }
}

/// A texture replaces the value, so with one this is 1.
fn opacity(material: &ufbx::Material) -> f32 {
    let (own, tint, factor) =
        (&material.pbr.opacity, &material.fbx.transparency_color, &material.fbx.transparency_factor);
    if own.has_value || !matches!(material.shader_type, ShaderType::FbxLambert | ShaderType::FbxPhong) {
        return if own.texture.is_some() { 1.0 } else { share(own, 1.0) };
    }
    if tint.texture.is_some() || factor.texture.is_some() {
        return 1.0;
    }
    // Exporters disagree on what the colour and its factor mean, but most also write the result.
    let stated = material.element.props.props.iter().find(|prop| &*prop.name == "Opacity");
    stated.map_or_else(|| 1.0 - colour(tint, factor, 0.0).iter().sum::<f32>() / 3.0, |it| clamped(it.value_vec4.x))
}

fn roughness(material: &ufbx::Material) -> f32 {
    let shininess = &material.fbx.specular_exponent;
    if material.shader_type == ShaderType::WavefrontMtl && shininess.has_value && !material.features.pbr.enabled {
        return clamped(1.0 - (shininess.value_vec4.x / MOST_MTL_SHININESS).sqrt());
    }
    share(&material.pbr.roughness, 1.0)
}

fn clamped(value: f64) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(0.0, 1.0) as f32 }
}

fn share(map: &MaterialMap, default: f64) -> f32 {
    clamped(if map.has_value { map.value_vec4.x } else { default })
}

fn colour(map: &MaterialMap, factor: &MaterialMap, default: f64) -> [f32; 3] {
    let parts = if map.has_value { [map.value_vec4.x, map.value_vec4.y, map.value_vec4.z] } else { [default; 3] };
    parts.map(|part| clamped(part) * share(factor, 1.0))
}

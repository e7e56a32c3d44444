//! Gathers the materials that a model uses, and their textures, under new numbers.

use super::file::File;
use super::schema::{Whole, entry, label};
use super::uri::Uri;
use crate::errors::{damaged, inside};
use crate::models::texture::Textures;
use crate::models::visible_parts::{MOST_UV_SETS, Material};
use serde_json::{Map, Value};
use std::{borrow::Cow, collections::BTreeMap};
use strew_model::Diagnostic;

pub struct Materials<'a> {
    file: &'a File<'a>,
    known_materials: BTreeMap<usize, Material>,
    /// By image and sampler. `None` when the image cannot be embedded.
    known_textures: BTreeMap<(usize, Option<String>), Option<usize>>,
    pub materials: Vec<String>,
    pub textures: Textures,
}

impl<'a> Materials<'a> {
    pub fn new(file: &'a File<'a>) -> Self {
        Self {
            file,
            known_materials: BTreeMap::new(),
            known_textures: BTreeMap::new(),
            materials: Vec::new(),
            textures: Textures::default(),
        }
    }

    /// Takes in the file's material `index`, if it is not here yet.
    pub fn add(&mut self, index: usize) -> Result<Material, Diagnostic> {
        if let Some(&known) = self.known_materials.get(&index) {
            return Ok(known);
        }
        let mut json = entry(&self.file.root.materials, "material", index)?.clone();
        let material = Material { index: self.materials.len() as u32, uv_sets: self.renumber_slots(&mut json) };
        self.materials.push(Value::Object(json).to_string());
        self.known_materials.insert(index, material);
        Ok(material)
    }

    /// Renumbers or drops every texture slot in `object`, and returns how many UV sets the rest need.
    ///
    /// A slot is any object with an `index`, which finds those of extensions that strew has never heard of.
    fn renumber_slots(&mut self, object: &mut Map<String, Value>) -> usize {
        let mut uv_sets = 0;
        object.retain(|key, value| {
            let Some(inner) = value.as_object_mut().filter(|_| key != "extras") else { return !value.is_null() };
            let Some(index) = inner.get("index") else {
                uv_sets = uv_sets.max(self.renumber_slots(inner));
                return true;
            };
            let uv_set = uv_set(inner);
            let texture = match whole(index).filter(|_| uv_set < MOST_UV_SETS) {
                Some(index) => self.texture(index),
                None => self.textures.leave_out(damaged(format!("a material's {key} has a bad index or UV set"))),
            };
            let Some(texture) = texture else { return false };
            inner.insert("index".into(), texture.into());
            uv_sets = uv_sets.max(uv_set + 1);
            true
        });
        uv_sets
    }

    /// The new number of a texture: of its core image if that can be had, or else of one that an extension offers.
    fn texture(&mut self, index: usize) -> Option<usize> {
        let root = &self.file.root;
        let json = entry(&root.textures, "texture", index).map_err(|error| self.textures.leave_out(error)).ok()?;
        let sampler = json.sampler.and_then(|sampler| root.samplers.get(sampler.0)).map(|sampler| {
            let settings = ["magFilter", "minFilter", "wrapS", "wrapT"].into_iter();
            Value::from_iter(settings.filter_map(|key| Some((key, whole(sampler.get(key)?)?)))).to_string()
        });
        let offered = json.extensions.values().filter_map(|extension| whole(extension.get("source")?));
        json.source.map(|image| image.0).into_iter().chain(offered).find_map(|image| {
            let key = (image, sampler.clone());
            if let Some(&known) = self.known_textures.get(&key) {
                return known;
            }
            let loaded = self.load(image).and_then(|(name, bytes)| {
                let here = |error| inside(label("image", image, Some(&name)), error);
                self.textures.add(&name, &bytes, sampler.clone()).map_err(here)
            });
            let number = loaded.map_err(|error| self.textures.leave_out(error)).ok();
            self.known_textures.insert(key, number);
            number
        })
    }

    /// An image's name and bytes.
    fn load(&self, index: usize) -> Result<(String, Cow<'a, [u8]>), Diagnostic> {
        let image = entry(&self.file.root.images, "image", index)?;
        let uri = image.uri.as_deref().map(Uri::parse);
        let file_name = if let Some(Uri::Relative(path)) = &uri { path.rsplit('/').next() } else { None };
        let name = image.name.as_deref().or(file_name).unwrap_or_default().to_owned();
        let here = |error| inside(label("image", index, Some(&name)), error);
        let bytes = match (uri, image.buffer_view) {
            (_, Some(view)) => Cow::Borrowed(self.file.view(view.0).map_err(here)?.0),
            (Some(uri), None) => uri.load(self.file.source).map_err(here)?,
            (None, None) => return Err(here(damaged("it has no data"))),
        };
        Ok((name, bytes))
    }
}

fn whole(value: &Value) -> Option<usize> {
    Whole::try_from(value.as_f64()?).ok().map(|whole| whole.0)
}

/// The last UV set that a slot names. Its texture transform may name another than it does.
fn uv_set(slot: &Map<String, Value>) -> usize {
    let transformed = slot.get("extensions").and_then(|all| all.pointer("/KHR_texture_transform/texCoord"));
    slot.get("texCoord").into_iter().chain(transformed).filter_map(whole).max().unwrap_or(0)
}

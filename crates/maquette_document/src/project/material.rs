//! Material files, as far as a project needs them: their names, and the textures that they name.

use std::path::Path;

use crate::{
    asset_path::AssetPath,
    catalog::{Catalog, Field, Seen, Shape},
    file::{self, Fault, FileError, Stamp, without_bom},
    json::{Json, JsonBuf, replaced, take_value},
    text::{ReadError, Refusal},
};

/// The file that a `Model` means by `"material": name`.
pub fn material_path(name: &str) -> AssetPath {
    AssetPath::rooted(&format!("materials/{name}.mat.json"))
}

/// The name by which a `Model` would mean this file, if it can have one.
pub fn material_name(path: &AssetPath) -> Option<&str> {
    let name = path.path().strip_prefix("materials/")?.strip_suffix(".mat.json")?;
    (material_path(name) == *path).then_some(name)
}

/// The text of a `*.mat.json`, which is valid JSON. Its paths mean what they would in a scene in its place.
#[derive(Clone, Debug)]
pub struct MaterialText(String);

impl MaterialText {
    /// Reads a material.
    pub fn open(path: &Path) -> Result<(Self, Stamp), FileError> {
        let (text, stamp) = file::read_text(path)?;
        let body = without_bom(&text);
        let mut jiter = jiter::Jiter::new(body.as_bytes());
        if let Err(error) = take_value(&mut jiter, body).and_then(|_| jiter.finish()) {
            let (refusal, offset) = Refusal::of_syntax(body, &error);
            return Err(Fault::Refused(ReadError::at(refusal, body, offset)).at(path));
        }
        Ok((Self(text), stamp))
    }

    /// The file's text.
    pub fn text(&self) -> &str {
        &self.0
    }

    /// The file's value.
    pub fn as_json(&self) -> Json<'_> {
        Json::trusted(without_bom(&self.0).trim_ascii())
    }

    /// Reports each texture as a [`Seen::Asset`], and each value that is wrong.
    pub fn walk<'a>(&'a self, mut visit: impl FnMut(Seen<'a>)) {
        Catalog::default().walk(&shape(), self.as_json(), &mut visit);
    }

    /// The file's text with some values, which were borrowed from it, replaced.
    pub fn with_replacements(&self, replacements: &[(Json, JsonBuf)]) -> String {
        replaced(&self.0, replacements)
    }
}

fn shape() -> Shape {
    let object = |fields: Vec<(&str, Shape)>| {
        let fields = fields.into_iter().map(|(name, shape)| Field::new(name, shape)).collect();
        Shape::Struct { fields, default: None, open: true }
    };
    let optional = |shape| Shape::Option(Box::new(shape));
    let number = || Shape::Float { double: false };
    let color = || optional(Shape::List(Box::new(number())));
    let properties = object(vec![
        ("diffuse", color()),
        ("color", color()),
        ("emission", color()),
        ("roughness", optional(number())),
        ("metallic", number()),
    ]);
    let texture = optional(object(vec![("path", Shape::Asset { plain: true })]));
    let textures = Shape::Map { key: Box::new(Shape::Text), value: Box::new(texture) };
    object(vec![("properties", properties), ("textures", textures)])
}

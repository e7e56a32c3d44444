//! A prim's attributes as plain numbers and text, whatever precision they are stored in.

use crate::errors::{damaged, inside};
use glam::{DAffine3, DMat4, DQuat, DVec3};
use openusd::sdf::{Path, Specifier, Value};
use openusd::usd::{self, TimeCode};
use strew_model::{Code, Diagnostic};

/// For an error of openusd's.
pub fn unreadable(error: impl std::fmt::Display) -> Diagnostic {
    damaged(format!("{error:#}"))
}

/// The numbers of a value, one after another. A quaternion's real part comes last.
pub fn numbers(value: &Value) -> Option<Vec<f64>> {
    macro_rules! flattened {
        ($($one:ident | $many:ident => [$($part:tt)*],)*) => {
            match value {
                $(Value::$one(it) => vec![$(f64::from(it.$part)),*],
                Value::$many(all) => all.iter().flat_map(|it| [$(f64::from(it.$part)),*]).collect(),)*
                Value::Half(it) => vec![f64::from(*it)],
                Value::Float(it) => vec![f64::from(*it)],
                Value::Double(it) => vec![*it],
                Value::Int(it) => vec![f64::from(*it)],
                Value::Int64(it) => vec![*it as f64],
                Value::FloatVec(all) => all.iter().map(|&it| f64::from(it)).collect(),
                Value::DoubleVec(all) => all.clone(),
                Value::Matrix4d(matrix) => matrix.0.into(),
                _ => return None,
            }
        };
    }
    Some(flattened! {
        Vec2h | Vec2hVec => [x y],
        Vec2f | Vec2fVec => [x y],
        Vec2d | Vec2dVec => [x y],
        Vec3h | Vec3hVec => [x y z],
        Vec3f | Vec3fVec => [x y z],
        Vec3d | Vec3dVec => [x y z],
        Vec4h | Vec4hVec => [x y z w],
        Vec4f | Vec4fVec => [x y z w],
        Vec4d | Vec4dVec => [x y z w],
        Quath | QuathVec => [x y z w],
        Quatf | QuatfVec => [x y z w],
        Quatd | QuatdVec => [x y z w],
    })
}

pub fn number(value: &Value) -> Option<f64> {
    <[f64; 1]>::try_from(numbers(value)?).ok().map(|[number]| number)
}

/// Halves are too coarse to be of unit length as they stand.
pub fn rotation(parts: [f64; 4]) -> DQuat {
    DQuat::from_vec4(glam::DVec4::from(parts).normalize_or(glam::DVec4::W))
}

/// USD's rows are glam's columns.
pub fn affine(rows: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(rows))
}

/// A prim at one time.
#[derive(Clone)]
pub struct Prim {
    pub composed: usd::Prim,
    time: TimeCode,
}

impl Prim {
    pub fn new(composed: usd::Prim, time: TimeCode) -> Self {
        Self { composed, time }
    }

    pub fn at(&self, path: Path) -> Self {
        Self::new(self.composed.stage().prim(path), self.time)
    }

    pub fn path(&self) -> &Path {
        self.composed.path()
    }

    pub fn name(&self) -> &str {
        self.path().name().unwrap_or_default()
    }

    /// Puts its path before a message.
    pub fn here(&self, fault: Diagnostic) -> Diagnostic {
        inside(format_args!("prim `{}`", self.path()), fault)
    }

    pub fn fault(&self, message: impl std::fmt::Display) -> Diagnostic {
        self.here(unreadable(message))
    }

    pub fn type_name(&self) -> Result<String, Diagnostic> {
        Ok(self.composed.type_name().map_err(|error| self.fault(error))?.map(String::from).unwrap_or_default())
    }

    pub fn metadata(&self, key: &str) -> Result<Option<Value>, Diagnostic> {
        // openusd only offers this on attributes, but looks up any path.
        self.composed.stage().attribute(self.path().clone()).get_metadata(key).map_err(|error| self.fault(error))
    }

    pub fn is_active(&self) -> Result<bool, Diagnostic> {
        Ok(!matches!(self.metadata("active")?, Some(Value::Bool(false))))
    }

    /// Whether it is active, and is neither a class nor a bare `over`.
    pub fn exists(&self) -> Result<bool, Diagnostic> {
        Ok(self.is_active()? && self.composed.specifier().map_err(|error| self.fault(error))? == Some(Specifier::Def))
    }

    /// Those that exist.
    pub fn children(&self) -> Result<Vec<Self>, Diagnostic> {
        let mut children = Vec::new();
        for child in self.composed.children().map_err(|error| self.fault(error))? {
            let child = Self::new(child, self.time);
            children.extend(child.exists()?.then_some(child));
        }
        Ok(children)
    }

    pub fn targets(&self, relationship: &str) -> Result<Vec<Self>, Diagnostic> {
        let paths = self.composed.relationship(relationship).targets().map_err(|error| self.fault(error))?;
        Ok(paths.into_iter().map(|path| self.at(path)).collect())
    }

    pub fn value(&self, name: &str) -> Result<Option<Value>, Diagnostic> {
        super::names::check(name).map_err(|fault| self.here(fault))?;
        let attribute = self.composed.attribute(name);
        let opinions = attribute.property_stack().map_err(|error| self.fault(error))?;
        let kind_of = |(layer, path): &(String, Path)| {
            let layer = self.composed.stage().layer(layer)?;
            ["timeSamples", "spline", "default"].into_iter().find(|field| layer.data().has_field(path, field))
        };
        let time = match Vec::from_iter(opinions.iter().filter_map(kind_of))[..] {
            ["spline", ..] => {
                let mistake = Code::UnsupportedFormat.error(format!("`{name}` is animated by a spline"));
                return Err(self.here(mistake.help("bake it to time samples")));
            }
            // A plain value overrides weaker layers' animation, which openusd would let win.
            ["default", ref weaker @ ..] if weaker.contains(&"timeSamples") => None,
            _ => Some(self.time),
        };
        let value = attribute.get_at::<Value>(time).map_err(|error| self.fault(error))?;
        if let (Some(time), Some(Value::Int64(_) | Value::Double(_))) = (time, &value)
            && let Some(number) = interpolated(&attribute, time)
        {
            return Ok(Some(Value::Double(number)));
        }
        Ok(value.filter(|value| !matches!(value, Value::None | Value::ValueBlock)))
    }

    /// Whether the attribute has samples, but none at its time.
    pub fn is_between_samples(&self, name: &str) -> Result<bool, Diagnostic> {
        let times = self.composed.attribute(name).time_sample_times().map_err(|error| self.fault(error))?;
        Ok(!times.is_empty() && !times.contains(&self.time.value()))
    }

    /// Some text that is stated of a property, such as its `interpolation`.
    pub fn stated_of(&self, property: &str, key: &str) -> Result<Option<String>, Diagnostic> {
        Ok(self.composed.attribute(property).get_metadata(key).map_err(|error| self.fault(error))?.and_then(text))
    }

    /// An attribute of another type is an error, since leaving it out would move or lose geometry.
    pub fn read<T>(&self, name: &str, convert: impl FnOnce(Value) -> Option<T>) -> Result<Option<T>, Diagnostic> {
        let wrong_type = || self.fault(format_args!("`{name}` is of the wrong type"));
        self.value(name)?.map(|value| convert(value).ok_or_else(wrong_type)).transpose()
    }

    pub fn text(&self, name: &str) -> Result<Option<String>, Diagnostic> {
        self.read(name, text)
    }

    pub fn is(&self, name: &str, wanted: &str) -> Result<bool, Diagnostic> {
        Ok(self.text(name)?.is_some_and(|text| text == wanted))
    }

    pub fn number(&self, name: &str, fallback: f64) -> Result<f64, Diagnostic> {
        Ok(self.read(name, |value| number(&value))?.unwrap_or(fallback))
    }

    /// Empty if it is not there.
    pub fn tuples<const N: usize>(&self, name: &str) -> Result<Vec<[f64; N]>, Diagnostic> {
        let split = |value| numbers(&value).filter(|all| all.len() % N == 0).map(|all| all.as_chunks().0.to_vec());
        Ok(self.read(name, split)?.unwrap_or_default())
    }

    pub fn points(&self, name: &str) -> Result<Vec<DVec3>, Diagnostic> {
        Ok(self.tuples(name)?.into_iter().map(DVec3::from).collect())
    }

    pub fn integers(&self, name: &str) -> Result<Vec<i64>, Diagnostic> {
        let widen = |value| match value {
            Value::IntVec(all) => Some(all.into_iter().map(i64::from).collect()),
            Value::Int64Vec(all) => Some(all),
            _ => None,
        };
        Ok(self.read(name, widen)?.unwrap_or_default())
    }

    /// Counts or indices.
    pub fn indices(&self, name: &str) -> Result<Vec<u32>, Diagnostic> {
        let checked = self.integers(name)?.into_iter().map(u32::try_from).collect::<Result<_, _>>();
        checked.map_err(|_| self.fault(format_args!("`{name}` holds a negative number")))
    }
}

/// A single number between two samples. openusd holds the first if a text layer writes either with no decimal point.
fn interpolated(attribute: &usd::Attribute, time: TimeCode) -> Option<f64> {
    let (before, after) = attribute.bracketing_time_samples(time).ok()?.filter(|(before, after)| before < after)?;
    let at = |time| number(&attribute.get_at::<Value>(TimeCode::new(time)).ok()??);
    let (first, last) = (at(before)?, at(after)?);
    Some(first + (last - first) * (time.value() - before) / (after - before))
}

fn text(value: Value) -> Option<String> {
    match value {
        Value::Token(token) => Some(token.into()),
        Value::String(text) => Some(text),
        _ => None,
    }
}

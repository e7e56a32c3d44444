//! The one reader of glTF accessors. Every bound is checked on opening, and nothing is allocated for a claim.

use super::file::File;
use super::schema::{Sparse, entry};
use crate::errors::{damaged, inside};
use std::{borrow::Cow, ops::RangeInclusive};
use strew_model::Diagnostic;

/// An accessor with no buffer view is all zeros, so no data bounds its count.
const MOST_WITHOUT_DATA: usize = 1_000_000;
const WIDTHS: [(&str, usize); 5] = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn from_code(code: usize) -> Result<Self, Diagnostic> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(damaged(format!("{code} is not a component type"))),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32)
    }

    /// The value that stands for 1 when normalized.
    fn greatest(self) -> Option<f64> {
        match self {
            Self::I8 => Some(i8::MAX.into()),
            Self::U8 => Some(u8::MAX.into()),
            Self::I16 => Some(i16::MAX.into()),
            Self::U16 => Some(u16::MAX.into()),
            Self::U32 => Some(u32::MAX.into()),
            Self::F32 => None,
        }
    }

    #[inline]
    fn read(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => bytes[0].cast_signed().into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }
}

struct DenseElements<'a> {
    bytes: Cow<'a, [u8]>,
    stride: usize,
}

pub struct Accessor<'a> {
    pub count: usize,
    width: usize,
    component: Component,
    normalizer: Option<f64>,
    dense: Option<DenseElements<'a>>,
    /// Elements that replace dense ones, sorted by index.
    sparse: Vec<(usize, &'a [u8])>,
}

impl<'a> Accessor<'a> {
    /// Opens an accessor whose elements must have one of `widths` components.
    pub fn open(file: &'a File, index: usize, widths: RangeInclusive<usize>) -> Result<Self, Diagnostic> {
        let json = entry(&file.root.accessors, "accessor", index)?;
        let open = || {
            file.check_extensions(&json.extensions, true)?;
            let width = WIDTHS.iter().find(|(kind, _)| *kind == json.kind).map(|&(_, width)| width);
            let width = width.filter(|width| widths.contains(width));
            let width = width.ok_or_else(|| damaged(format!("{} is the wrong type for its use", json.kind)))?;
            let (component, count) = (Component::from_code(json.component_type.0)?, json.count.0);
            let size = width * component.size();
            let dense = json.buffer_view.map(|view| elements(file, view.0, json.byte_offset.0, count, size));
            if dense.is_none() && count > MOST_WITHOUT_DATA {
                return Err(damaged(format!("it claims {count} elements but has no data")));
            }
            let sparse = json.sparse.as_ref().map(|sparse| replacements(file, sparse, count, size));
            let normalizer = component.greatest().filter(|_| json.normalized);
            let (dense, sparse) = (dense.transpose()?, sparse.transpose()?.unwrap_or_default());
            let dense = dense.map(|(bytes, stride)| DenseElements { bytes: bytes.into(), stride });
            Ok(Self { count, width, component, normalizer, dense, sparse })
        };
        open().map_err(|error| inside(format_args!("accessor {index}"), error))
    }

    /// Wraps elements that a decoder has laid end to end.
    pub fn packed(bytes: Vec<u8>, component: usize, width: usize, normalized: bool) -> Result<Self, Diagnostic> {
        let component = Component::from_code(component)?;
        let (stride, normalizer) = (width * component.size(), component.greatest().filter(|_| normalized));
        let count = bytes.len().checked_div(stride).unwrap_or(0);
        Ok(Self {
            count,
            width,
            component,
            normalizer,
            dense: Some(DenseElements { bytes: bytes.into(), stride }),
            sparse: Vec::new(),
        })
    }

    pub fn open_indices(file: &'a File, index: usize) -> Result<Self, Diagnostic> {
        let accessor = Self::open(file, index, 1..=1)?;
        if !accessor.component.is_unsigned() {
            return Err(damaged(format!("accessor {index} holds indices, but not as unsigned integers")));
        }
        Ok(Self { normalizer: None, ..accessor })
    }

    /// Its indices in threes, if they lie end to end as they nearly always do. That is far quicker than `get`.
    pub fn index_triples(&self) -> Option<Vec<[u32; 3]>> {
        let is_plain = |dense: &&DenseElements| self.sparse.is_empty() && dense.stride == self.component.size();
        let bytes = &self.dense.as_ref().filter(is_plain)?.bytes;
        let short = |bytes| u32::from(u16::from_le_bytes(bytes));
        match self.component {
            Component::U16 => Some(bytes.as_chunks().0.as_chunks().0.iter().map(|it| it.map(short)).collect()),
            Component::U32 => {
                Some(bytes.as_chunks().0.as_chunks().0.iter().map(|it| it.map(u32::from_le_bytes)).collect())
            }
            _ => None,
        }
    }

    /// The element at `index`, which must be below `count`. Components that it lacks are 1, as a colour's alpha is.
    #[inline]
    pub fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        let bytes = match self.sparse.binary_search_by_key(&index, |entry| entry.0) {
            Ok(found) => self.sparse[found].1,
            Err(_) => self.dense.as_ref().map_or(&[0; 64][..], |dense| &dense.bytes[index * dense.stride..]),
        };
        let mut values = [1.0; N];
        for (at, value) in values.iter_mut().enumerate().take(self.width) {
            let raw = self.component.read(&bytes[at * self.component.size()..]);
            *value = self.normalizer.map_or(raw, |greatest| (raw / greatest).max(-1.0));
        }
        values
    }
}

/// The bytes and stride of `count` elements of `size` bytes, once they are known to fit in their view.
fn elements<'a>(
    file: &'a File,
    view: usize,
    offset: usize,
    count: usize,
    size: usize,
) -> Result<(&'a [u8], usize), Diagnostic> {
    let (bytes, stride) = file.view(view)?;
    let stride = if stride == 0 { size } else { stride };
    if stride < size {
        return Err(damaged(format!(
            "its elements take {size} bytes, but buffer view {view} has a stride of {stride}"
        )));
    }
    let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
    let overrun = || damaged(format!("it claims {count} elements, more than buffer view {view} holds"));
    Ok((bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(overrun)?, stride))
}

fn replacements<'a>(
    file: &'a File,
    Sparse { count, indices, values }: &Sparse,
    dense_count: usize,
    size: usize,
) -> Result<Vec<(usize, &'a [u8])>, Diagnostic> {
    let component = Component::from_code(indices.component_type.0)?;
    let indices = elements(file, indices.buffer_view.0, indices.byte_offset.0, count.0, component.size())?;
    let values = elements(file, values.buffer_view.0, values.byte_offset.0, count.0, size)?;
    let indices = indices.0.chunks(indices.1).map(|bytes| component.read(bytes) as usize);
    let mut pairs: Vec<(usize, &[u8])> = indices.zip(values.0.chunks(values.1)).collect();
    pairs.sort_by_key(|pair| pair.0);
    pairs.dedup_by_key(|pair| pair.0);
    if !component.is_unsigned() || pairs.last().is_some_and(|last| last.0 >= dense_count) {
        return Err(damaged("its sparse indices are out of range"));
    }
    Ok(pairs)
}

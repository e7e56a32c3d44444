//! Reads heightmaps with no header. Nothing in them says what they are, so a reading must also look like ground.

use super::samples::Samples;
use crate::image::check_size;
use crate::paths::extension;
use strew_model::{Code, Diagnostic, Source, settings::RawLayout};

/// Neighbours that differ on average by this share of the range of values are noise, which scores a third.
const NOISE_ROUGHNESS: f64 = 0.15;
/// A grid narrower than this may well be that steep.
const LEAST_JUDGED_SIDE: u32 = 16;
/// How many times smoother one byte order must be than the other to be the obvious one.
const CLEAR_ROUGHNESS_RATIO: f64 = 2.0;
/// Roughness is taken from about this many rows, so that a large file is judged quickly.
const SAMPLED_ROWS: usize = 256;
/// Added to the count of steps, so that a file with none has a roughness of zero.
const LEAST_COUNT: f64 = 1e-9;

/// What the file is read as, for messages.
#[derive(Clone, Copy)]
pub struct Role {
    /// The key that gives its columns and rows.
    size_key: &'static str,
    content: &'static str,
}

impl Role {
    pub const HEIGHTMAP: Self = Self { size_key: "size", content: "ground" };
    pub const MASK: Self = Self { size_key: "pixels", content: "a mask" };
}

pub fn read(source: &Source, layout: RawLayout, Role { size_key, content }: Role) -> Result<Samples, Diagnostic> {
    let named_bits =
        [("r8", 8), ("r16", 16), ("r32", 32)].into_iter().find(|(name, _)| *name == extension(&source.name));
    let (size, width) =
        shape(source.bytes.len() as u64, layout.size, layout.bits.or(named_bits.map(|named| named.1)), size_key)?;
    check_size(size[0].into(), size[1].into())?;
    let decode = |big_endian: bool, bytes: &[u8]| match *bytes {
        [a, b] => f32::from(if big_endian { u16::from_be_bytes([a, b]) } else { u16::from_le_bytes([a, b]) }),
        [a, b, c, d] => {
            if big_endian {
                f32::from_be_bytes([a, b, c, d])
            } else {
                f32::from_le_bytes([a, b, c, d])
            }
        }
        _ => f32::from(bytes[0]),
    };
    let greatest = (width < 4).then(|| f64::from((1u32 << (8 * width)) - 1));
    let big_endian = layout.big_endian.unwrap_or(false);
    let [ours, other] = [big_endian, !big_endian]
        .map(|order| roughness(size, greatest, |at| decode(order, &source.bytes[at * width..][..width])));
    let is_noise = ours > NOISE_ROUGHNESS && size[0].min(size[1]) >= LEAST_JUDGED_SIDE;
    let [our_name, other_name] = if big_endian { ["big", "little"] } else { ["little", "big"] };
    if other * CLEAR_ROUGHNESS_RATIO < ours && (is_noise || layout.big_endian.is_none()) {
        let unless = if is_noise { String::new() } else { format!(r#", or "{our_name}" if it really is that rough"#) };
        return Err(Code::AmbiguousFile
            .error(format!("read as {our_name}-endian it is far rougher than as {other_name}-endian"))
            .help(format!(r#"write `byte_order = "{other_name}"`{unless}"#)));
    }
    if is_noise && (layout.size.is_none() || layout.bits.is_none() || (width > 1 && layout.big_endian.is_none())) {
        let [columns, rows] = size;
        return Err(Code::AmbiguousFile
            .error(format!("as {columns} x {rows} samples of {} bits it is noise, not {content}", 8 * width))
            .help(format!("give its `{size_key} = [columns, rows]`, `bits` and `byte_order`")));
    }
    let order_matters = || source.bytes.chunks(width).any(|bytes| bytes.iter().ne(bytes.iter().rev()));
    // `.r16` and `.r32` are little-endian by convention; `.raw` has none.
    if layout.big_endian.is_none() && named_bits.is_none() && ours * CLEAR_ROUGHNESS_RATIO >= other && order_matters() {
        return Err(Code::AmbiguousFile
            .error("its byte order cannot be told from its heights")
            .help(r#"add `byte_order = "little"` (Windows, in Unity's terms) or `"big"` (Mac)"#));
    }
    Ok(Samples::new(size, source.bytes.chunks(width).map(|bytes| decode(big_endian, bytes)).collect(), greatest))
}

/// Columns and rows, and the bytes in a sample. Without a `size` the file must be square.
fn shape(
    length: u64,
    size: Option<[u32; 2]>,
    bits: Option<u8>,
    size_key: &str,
) -> Result<([u32; 2], usize), Diagnostic> {
    let widths = bits.map_or(vec![2, 1], |bits| vec![u64::from(bits / 8)]);
    let sized = |width: u64| size.unwrap_or([(length / width).isqrt() as u32; 2]);
    let needed = |width: u64| sized(width).map(u64::from).iter().fold(width, |all, &side| all.saturating_mul(side));
    if let Some(&width) = widths.iter().find(|&&width| needed(width) == length) {
        return Ok((sized(width), width as usize));
    }
    Err(match size {
        Some([columns, rows]) => {
            let (bits, needed) = (8 * widths[0], needed(widths[0]));
            Code::DamagedFile
                .error(format!("it has {length} bytes, but {columns} x {rows} samples of {bits} bits take {needed}"))
                .help(format!("check `{size_key}` and `bits`; if they are right the file is truncated or padded, so export it again"))
        }
        None => Code::AmbiguousFile.error(format!("its {length} bytes are not a square of samples")).help(format!(
            "add `{size_key} = [columns, rows]`; if it should be square it is truncated, so export it again"
        )),
    })
}

/// The mean step between neighbours along some of the rows and columns, as a share of the range of values.
fn roughness(size: [u32; 2], greatest: Option<f64>, value: impl Fn(usize) -> f32) -> f64 {
    let [columns, rows] = size.map(|side| side as usize);
    let starts = (0..rows.saturating_sub(1)).step_by(rows / SAMPLED_ROWS + 1).map(|row| row * columns);
    let (mut sum, mut count) = (0.0, LEAST_COUNT);
    for at in starts.flat_map(|start| start..start + columns - 1) {
        for [a, b] in [[at, at + 1], [at, at + columns]].map(|pair| pair.map(|at| f64::from(value(at)))) {
            // Floats have no range, so theirs is their own size, or a metre.
            let step = (a - b).abs() / greatest.unwrap_or(a.abs().max(b.abs()).max(1.0));
            if step.is_finite() {
                (sum, count) = (sum + step, count + 1.0);
            }
        }
    }
    sum / count
}

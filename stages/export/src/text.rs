//! Numbers and ids as text, quickly. No number has an exponent or is a negative zero.

use std::ops::Range;
use strew_geometry::floor;
use strew_model::prop_name;

/// Appends formatted text to a `&mut Vec<u8>`.
macro_rules! push_text {
    ($out:expr, $($format:tt)*) => {
        std::io::Write::write_fmt($out, format_args!($($format)*)).expect("a vector takes any write")
    };
}
pub(crate) use push_text;

/// Appends a length in metres, to the micrometre.
pub fn push_metres(out: &mut Vec<u8>, metres: f64) {
    const MILLION: u64 = 1_000_000;
    let micrometres = floor(metres * MILLION as f64 + 0.5);
    if micrometres < 0 {
        out.push(b'-');
    }
    let (whole, fraction) = (micrometres.unsigned_abs() / MILLION, micrometres.unsigned_abs() % MILLION);
    let mut digits = itoa::Buffer::new();
    out.extend_from_slice(digits.format(whole).as_bytes());
    if fraction != 0 {
        // The added million keeps the leading zeros, and its one becomes the point.
        let point = out.len();
        out.extend_from_slice(digits.format(MILLION + fraction).trim_end_matches('0').as_bytes());
        out[point] = b'.';
    }
}

/// Appends the shortest decimal that reads back as `value`.
pub fn push_shortest(out: &mut Vec<u8>, value: f32) {
    /// The sizes that `zmij` writes without an exponent. The standard library never uses one, but is slower.
    const PLAIN: Range<f32> = 1e-4..1e6;
    if value == 0.0 {
        out.push(b'0');
    } else if PLAIN.contains(&value.abs()) {
        let mut digits = zmij::Buffer::new();
        let text = digits.format_finite(value).as_bytes();
        out.extend_from_slice(text.strip_suffix(b".0").unwrap_or(text));
    } else {
        out.extend_from_slice(value.to_string().as_bytes());
    }
}

/// Appends `values` with commas between them.
pub fn push_list<T>(out: &mut Vec<u8>, values: impl IntoIterator<Item = T>, push: impl Fn(&mut Vec<u8>, T)) {
    for (index, value) in values.into_iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        push(out, value);
    }
}

/// Appends a uniform scale as three numbers.
pub fn push_scale(out: &mut Vec<u8>, scale: glam::Vec3) {
    if scale.min_element() != scale.max_element() {
        return push_list(out, scale.to_array(), push_shortest);
    }
    let start = out.len();
    push_shortest(out, scale.x);
    let number = start..out.len();
    for _ in 0..2 {
        out.push(b',');
        out.extend_from_within(number.clone());
    }
}

pub fn push_index(out: &mut Vec<u8>, index: usize) {
    out.extend_from_slice(itoa::Buffer::new().format(index).as_bytes());
}

/// Writes one layer's [`prop_name`]s, with the escaping done once.
pub struct IdWriter {
    before: String,
    after: String,
}

impl IdWriter {
    /// Stands for the digits while the rest of the name is escaped.
    const SAMPLE: &str = "ffffffffffffffff";

    /// `escape` makes a literal of a name, and must leave hexadecimal digits as they are.
    pub fn new(layer_id: &str, escape: impl Fn(&str) -> String) -> Self {
        let literal = escape(&prop_name(layer_id, u64::MAX));
        let (before, after) = literal.rsplit_once(Self::SAMPLE).expect("escaping keeps the digits of an id");
        Self { before: before.into(), after: after.into() }
    }

    pub fn push(&self, out: &mut Vec<u8>, id: u64) {
        let digits: [u8; Self::SAMPLE.len()] =
            std::array::from_fn(|place| b"0123456789abcdef"[(id >> (60 - 4 * place)) as usize & 15]);
        out.extend_from_slice(self.before.as_bytes());
        out.extend_from_slice(&digits);
        out.extend_from_slice(self.after.as_bytes());
    }
}

/// Appends `#rrggbb`.
pub fn push_hex_colour(out: &mut Vec<u8>, colour: u32) {
    out.push(b'#');
    out.extend([20, 16, 12, 8, 4, 0].map(|shift| b"0123456789abcdef"[(colour >> shift) as usize & 15]));
}

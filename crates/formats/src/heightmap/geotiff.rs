//! Reads the size of a heightmap's cells and the unit of its heights from GeoTIFF's and GDAL's tags.

use super::globe::{metres_per_degree, metres_per_mercator_metre, metres_per_world_mercator_metre};
use super::samples::HeightScale;
use glam::DVec2;
use std::io::{Read, Seek};
use std::ops::RangeInclusive;
use strew_model::settings::{Cells, Heightmap};
use strew_model::{Code, Diagnostic};
use tiff::decoder::{Decoder, ifd::Value};
use tiff::{TiffResult, tags::Tag};

const GDAL_METADATA: Tag = Tag::Unknown(42112);
const TAGS: [Tag; 7] = [
    Tag::ModelPixelScaleTag,
    Tag::ModelTiepointTag,
    Tag::ModelTransformationTag,
    Tag::GeoKeyDirectoryTag,
    Tag::GeoAsciiParamsTag,
    Tag::GdalNodata,
    GDAL_METADATA,
];

// The ids of GeoTIFF's keys, and the model type of a grid in degrees.
const MODEL_TYPE: u16 = 1024;
const IN_DEGREES: u16 = 2;
const PLAN_SYSTEM: u16 = 3072;
const PLAN_UNIT: u16 = 3076;
const HEIGHT_SYSTEM: u16 = 4096;
const HEIGHT_UNIT: u16 = 4099;
/// The codes of a system that is not stated, and of one that the file defines for itself.
const NO_SYSTEM: [u16; 2] = [0, 32767];

/// The codes that Web Mercator has gone by.
const WEB_MERCATOR: [u16; 2] = [3857, 3785];
const WORLD_MERCATOR: u16 = 3395;

const FOOT: f64 = 0.3048;
const US_FOOT: f64 = 1200.0 / 3937.0;
/// GeoTIFF 1.1 leaves a system's unit to its EPSG code. These are in metres: UTM zones, then widely used grids.
const PLANS_IN_METRES: [RangeInclusive<u16>; 21] = [
    32601..=32660,
    32701..=32760,
    26901..=26923,
    25828..=25838,
    6328..=6348,
    3154..=3160,
    7846..=7859,
    28348..=28358,
    6669..=6687,
    2056..=2056,
    2154..=2154,
    2180..=2180,
    2193..=2193,
    3006..=3006,
    3035..=3035,
    3067..=3067,
    3395..=3395,
    3857..=3857,
    5070..=5070,
    27700..=27700,
    28992..=28992,
];
/// Every other system of heights is in metres.
const HEIGHTS_IN_FEET: [u16; 6] = [5754, 6130, 6131, 6132, 8050, 8228];
const HEIGHTS_IN_US_FEET: [u16; 4] = [5702, 6360, 8052, 10919];

/// In metres. No terrain has cells outside these, or a step of height above the next, so the unit was misread.
const PLAUSIBLE_CELL_SIZES: RangeInclusive<f64> = 1e-3..=1e4;
const MOST_HEIGHT_STEP: f64 = 1e3;

const REPROJECT: &str = "reproject it to metres with north up, as `gdalwarp` can, or add `cell_size`";

pub struct Tags(Vec<(Tag, Value)>);

/// The length of a unit, by its EPSG code.
fn unit_by_code(code: u16) -> f64 {
    match code {
        9001 => 1.0,
        9002 => FOOT,
        9003 => US_FOOT,
        _ => f64::NAN,
    }
}

fn unit_by_name(name: &str) -> Option<f64> {
    match name.trim().to_lowercase().as_str() {
        "m" | "metre" | "metres" | "meter" | "meters" => Some(1.0),
        "dm" => Some(0.1),
        "cm" => Some(0.01),
        "mm" => Some(0.001),
        "ft" | "foot" | "feet" => Some(FOOT),
        "ftus" | "us-ft" | "us survey foot" => Some(US_FOOT),
        _ => None,
    }
}

impl Tags {
    pub fn read(decoder: &mut Decoder<impl Read + Seek>) -> TiffResult<Self> {
        let found = TAGS.into_iter().filter_map(|tag| Some(decoder.find_tag(tag).transpose()?.map(|it| (tag, it))));
        found.collect::<TiffResult<_>>().map(Self)
    }

    fn value(&self, tag: Tag) -> Option<Value> {
        self.0.iter().find(|(own, _)| *own == tag).map(|(_, value)| value.clone())
    }

    pub fn text(&self, tag: Tag) -> String {
        self.value(tag).and_then(|value| value.into_string().ok()).unwrap_or_default()
    }

    fn numbers(&self, tag: Tag) -> Vec<f64> {
        self.value(tag).and_then(|value| value.into_f64_vec().ok()).unwrap_or_default()
    }

    fn key(&self, id: u16) -> Option<u16> {
        let keys = self.value(Tag::GeoKeyDirectoryTag)?.into_u16_vec().ok()?;
        keys.as_chunks::<4>().0.iter().skip(1).find(|key| key[..2] == [id, 0]).map(|key| key[3])
    }

    /// What GDAL noted of the first band, as in `<Item name="SCALE" sample="0" role="scale">0.1</Item>`.
    fn band(&self, role: &str) -> Option<String> {
        let (text, role) = (self.text(GDAL_METADATA), format!("role=\"{role}\""));
        let mut items = text.split("<Item").filter_map(|item| item.split_once('>'));
        let (_, rest) = items.find(|(head, _)| head.contains("sample=\"0\"") && head.contains(&role))?;
        Some(rest.split('<').next()?.trim().into())
    }

    /// In the file's own unit. NaN if the grid is turned.
    fn stated_cells(&self) -> Option<DVec2> {
        match (&self.numbers(Tag::ModelPixelScaleTag)[..], &self.numbers(Tag::ModelTransformationTag)[..]) {
            (&[x, y, ..], _) => Some(DVec2::new(x, y)),
            (_, &[x, 0.0, _, _, 0.0, y, ..]) => Some(DVec2::new(x, -y)),
            (_, []) => None,
            _ => Some(DVec2::NAN),
        }
    }

    /// The unit that ends a system's name, as in `NAD83 / Ohio North (ftUS) + NAVD88 height`.
    fn named_plan_unit(&self) -> Option<f64> {
        let names = self.text(Tag::GeoAsciiParamsTag);
        let name = names.split('|').next()?.split(" + ").next()?;
        unit_by_name(name.strip_suffix(')')?.rsplit_once('(')?.1)
    }

    fn is_in_degrees(&self) -> bool {
        self.key(MODEL_TYPE) == Some(IN_DEGREES)
    }

    /// How far north its middle row is, in the file's own unit.
    fn middle(&self, rows: u32) -> Option<f64> {
        let (row, north) =
            match (&self.numbers(Tag::ModelTiepointTag)[..], &self.numbers(Tag::ModelTransformationTag)[..]) {
                (&[_, row, _, _, north, ..], _) => (row, north),
                (_, &[_, _, _, _, _, _, _, north, ..]) => (0.0, north),
                _ => return None,
            };
        Some(north - (f64::from(rows) / 2.0 - row) * self.stated_cells()?.y)
    }

    /// What turns `cell_size` into metres on the ground, at the middle of the image.
    pub fn on_the_ground(&self, rows: u32) -> DVec2 {
        let factor = match self.middle(rows) {
            Some(latitude) if self.is_in_degrees() => metres_per_degree(latitude) / metres_per_degree(0.0),
            Some(north) if self.key(PLAN_SYSTEM).is_some_and(|code| WEB_MERCATOR.contains(&code)) => {
                metres_per_mercator_metre(north)
            }
            Some(north) if self.key(PLAN_SYSTEM) == Some(WORLD_MERCATOR) => metres_per_world_mercator_metre(north),
            _ => DVec2::ONE,
        };
        // Nothing is known of a grid that lies off the globe.
        if factor.min_element() > 0.0 && factor.is_finite() { factor } else { DVec2::ONE }
    }

    /// What the file leaves open, and `settings` do not settle.
    pub fn doubts(&self, settings: &Heightmap) -> Vec<Diagnostic> {
        let mut doubts = Vec::new();
        if self.is_in_degrees() && settings.cells == Cells::Stated && self.middle(0).is_none() {
            let message =
                "its cells are in degrees and it does not say where it is, so it is taken to be on the equator";
            let help = "add `cell_size`, in metres; away from the equator a cell is narrower from east to west";
            doubts.push(Code::AmbiguousFile.warning(message).help(help));
        }
        let has_cells_in_feet = self.plan_unit().is_some_and(|unit| [FOOT, US_FOOT].contains(&unit));
        let states_unit =
            self.key(HEIGHT_UNIT).or(self.key(HEIGHT_SYSTEM)).is_some() || self.band("unittype").is_some();
        if has_cells_in_feet && !states_unit && settings.height_scale.is_none() && settings.height_range.is_none() {
            let message = "its cells are in feet and its heights have no unit, so they are taken to be metres";
            let help = "add `height_scale = 0.3048` if they are feet too, or `height_scale = 1` if they are metres";
            doubts.push(Code::AmbiguousFile.warning(message).help(help));
        }
        doubts
    }

    fn plan_unit(&self) -> Option<f64> {
        self.key(PLAN_UNIT).map(unit_by_code).or_else(|| self.named_plan_unit())
    }

    /// In metres. Those of a grid in degrees are as they would be at the equator.
    pub fn cell_size(&self) -> Result<DVec2, Diagnostic> {
        let Some(stated) = self.stated_cells() else { return Ok(DVec2::ONE) };
        let is_unknown = |code: &u16| !NO_SYSTEM.contains(code) && !PLANS_IN_METRES.iter().any(|it| it.contains(code));
        let unit = self.plan_unit();
        let size = if self.is_in_degrees() { stated * metres_per_degree(0.0) } else { stated * unit.unwrap_or(1.0) };
        if !size.to_array().iter().all(|side| PLAUSIBLE_CELL_SIZES.contains(side)) {
            return Err(Code::UnsupportedFormat
                .error("its grid is turned, flipped or in an unknown unit")
                .help(REPROJECT));
        }
        let Some(code) = self.key(PLAN_SYSTEM).filter(|code| unit.is_none() && is_unknown(code)) else {
            return Ok(size);
        };
        let [metres, feet] = [size, size * FOOT].map(|size| format!("`cell_size = {}`", size.as_vec2()));
        Err(Code::AmbiguousFile
            .error(format!("its cells are in the unit of EPSG:{code}, which the file does not state"))
            .help(format!("add {metres} if that is the metre, or {feet} if it is the foot")))
    }

    /// How its values become metres, if it says that they are heights.
    pub fn height_scale(&self) -> Result<Option<HeightScale>, Diagnostic> {
        let number = |role| self.band(role).map(|text| text.parse().unwrap_or(f64::NAN));
        let (mut scale, mut offset) = (number("scale"), number("offset"));
        let named_unit = self.band("unittype").and_then(|name| unit_by_name(&name));
        if scale.or(offset).or(named_unit).is_none() && self.stated_cells().is_none() {
            return Ok(None);
        }
        // As in GDAL, the third scale counts only with a system of heights, since other files hold anything there.
        let system = self.key(HEIGHT_SYSTEM);
        if let (Some(_), None, &[_, _, step], &[_, _, value, _, _, height, ..]) = (
            system,
            scale.or(offset),
            &self.numbers(Tag::ModelPixelScaleTag)[..],
            &self.numbers(Tag::ModelTiepointTag)[..],
        ) && step != 0.0
        {
            (scale, offset) = (Some(step), Some(height - value * step));
        }
        let of_system = match system {
            Some(code) if HEIGHTS_IN_FEET.contains(&code) => FOOT,
            Some(code) if HEIGHTS_IN_US_FEET.contains(&code) => US_FOOT,
            _ => 1.0,
        };
        let unit = named_unit.or(self.key(HEIGHT_UNIT).map(unit_by_code)).unwrap_or(of_system);
        let (step, base) = (scale.unwrap_or(1.0) * unit, offset.unwrap_or(0.0) * unit);
        if !(step.abs() <= MOST_HEIGHT_STEP && base.abs() <= f64::from(super::HIGHEST)) {
            return Err(Code::UnsupportedFormat
                .error("its heights are in an unknown unit or scale")
                .help("convert them to metres or feet"));
        }
        Ok(Some(HeightScale { base, step }))
    }
}

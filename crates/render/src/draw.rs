//! Traces a picture: one sample for each pixel, then more where neighbours differ (adaptive supersampling).
//!
//! Shading is Lambertian, with a shadow ray to the sun and ambient occlusion by interleaved sampling.

use crate::{
    Image, Scene, Shot,
    camera::Camera,
    light::{HAZE, SUN, SUNLIGHT, ambient, sky},
    scene::Ray,
};
use glam::{DVec2, Vec3};
use rayon::prelude::*;
use strew_geometry::heading;

/// Each pixel of a square this wide probes the sky in another direction, and they share what they find.
const INTERLEAVE: usize = 4;
/// Neighbours whose lightness differs by more than this are on an edge.
const EDGE_CONTRAST: f32 = 0.045;
/// A rotated grid, which smooths nearly level and nearly upright edges best.
const EXTRA_SAMPLES: [[f64; 2]; 4] = [[0.375, 0.125], [0.875, 0.375], [0.625, 0.875], [0.125, 0.625]];
/// A secondary ray starts this many metres off its surface, and this share of the distance, or it would hit it again.
const RAY_OFFSET: f32 = 5e-4;
const RELATIVE_RAY_OFFSET: f32 = 2e-5;
/// Occlusion is sought within this share of the subject's distance, up to so many metres, to darken only contacts.
const OCCLUSION_REACH_SHARE: f32 = 0.12;
const MOST_OCCLUSION_REACH: f32 = 1.5;
/// Haze is half this many times the subject's distance behind it, and at least so many metres, so only far things fade.
const HALF_HAZE_RANGES: f32 = 8.0;
const LEAST_HALF_HAZE: f32 = 700.0;
/// A lone sample is all or nothing, so each pixel starts from this guess.
const PRIOR_OPENNESS: f32 = 0.9;
/// Samples are on one surface if their normals and distances agree this well. Pooling others would blur edges.
const SAME_SURFACE_COSINE: f32 = 0.6;
const SAME_SURFACE_DEPTH_SHARE: f32 = 0.06;
/// In radians, to two figures.
const GOLDEN_ANGLE: f64 = 2.4;
/// Sky costs far less than foliage, so tasks are kept short to share the work evenly.
const MOST_PIXELS_PER_TASK: usize = 4096;
/// The share of each light that a fully occluded point keeps, so that no corner is black, and what an open one adds.
const OCCLUDED_DIRECT: f32 = 0.8;
const OPEN_DIRECT: f32 = 0.2;
const OCCLUDED_AMBIENT: f32 = 0.25;
const OPEN_AMBIENT: f32 = 0.75;
/// The ink that fills a wall where it is cut.
const SECTION: Vec3 = Vec3::splat(0.02);

#[derive(Clone, Copy)]
struct Sample {
    direct: Vec3,
    /// What the sky would add with nothing near.
    ambient: Vec3,
    /// Zero for the sky.
    normal: Vec3,
    distance: f32,
    is_open: bool,
}

impl Sample {
    fn colour(&self, openness: f32) -> Vec3 {
        self.direct * (OCCLUDED_DIRECT + OPEN_DIRECT * openness)
            + self.ambient * (OCCLUDED_AMBIENT + OPEN_AMBIENT * openness)
    }

    fn lightness(&self) -> Vec3 {
        (self.direct + self.ambient).map(f32::sqrt)
    }
}

struct Tracer<'a> {
    scene: &'a Scene,
    camera: Camera,
    width: usize,
    height: usize,
    /// Cosine-weighted directions round +Z: a golden-angle spiral on the disc, lifted to the hemisphere.
    probes: [Vec3; INTERLEAVE * INTERLEAVE],
}

impl Tracer<'_> {
    /// Only the sample at a pixel's centre, which has no `offset`, probes the sky.
    fn sample(&self, x: usize, y: usize, offset: Option<[f64; 2]>) -> Sample {
        let [right, down] = offset.unwrap_or([0.5; 2]);
        let at = DVec2::new((x as f64 + right) / self.width as f64, (y as f64 + down) / self.height as f64);
        let ray = self.camera.ray(DVec2::new(2.0 * at.x - 1.0, 1.0 - 2.0 * at.y));
        let half_pixel = (self.camera.spread.x / self.width as f64) as f32;
        let is_section =
            self.scene.meets_section(ray, |far| if self.camera.is_parallel { half_pixel } else { half_pixel * far });
        let Some(hit) = self.scene.first_seen(ray).filter(|_| !is_section) else {
            let direct = if is_section { SECTION } else { sky(ray.direction) };
            return Sample { direct, ambient: Vec3::ZERO, normal: Vec3::ZERO, distance: 0.0, is_open: true };
        };
        let (surface, distance, range) =
            (self.scene.surface(ray, hit), hit.on_model.distance, self.camera.range as f32);
        let origin = ray.at(distance) + (surface.flat * (RAY_OFFSET + RELATIVE_RAY_OFFSET * distance)).as_dvec3();
        let is_lit = surface.flat.dot(SUN) > 0.0 && !self.scene.is_blocked(Ray { origin, direction: SUN }, f32::MAX);
        let sunlight = if is_lit { SUNLIGHT * surface.normal.dot(SUN).max(0.0) } else { Vec3::ZERO };
        let is_open = offset.is_some() || {
            let (probe, (first, second)) =
                (self.probes[y % INTERLEAVE * INTERLEAVE + x % INTERLEAVE], surface.flat.any_orthonormal_pair());
            let direction = first * probe.x + second * probe.y + surface.flat * probe.z;
            !self.scene.is_blocked(Ray { origin, direction }, (OCCLUSION_REACH_SHARE * range).min(MOST_OCCLUSION_REACH))
        };
        let beyond = if self.camera.is_parallel { 0.0 } else { (distance - range).max(0.0) };
        let haze = beyond / (beyond + (HALF_HAZE_RANGES * range).max(LEAST_HALF_HAZE));
        let colour = surface.colour * (1.0 - haze);
        let direct = colour * sunlight + HAZE * haze;
        Sample { direct, ambient: colour * ambient(surface.normal), normal: surface.flat, distance, is_open }
    }

    /// The share of the sky that a pixel sees, pooled with its neighbours on the same surface.
    fn openness(&self, samples: &[Sample], x: usize, y: usize) -> f32 {
        let own = &samples[y * self.width + x];
        let around = |at: usize, end: usize| at.saturating_sub(INTERLEAVE / 2)..(at + INTERLEAVE / 2).min(end);
        let (mut open, mut all) = (PRIOR_OPENNESS, 1.0);
        for row in around(y, self.height) {
            for other in &samples[row * self.width..][around(x, self.width)] {
                if other.normal.dot(own.normal) > SAME_SURFACE_COSINE
                    && (other.distance - own.distance).abs() < SAME_SURFACE_DEPTH_SHARE * own.distance
                {
                    (open, all) = (open + f32::from(u8::from(other.is_open)), all + 1.0);
                }
            }
        }
        if own.normal == Vec3::ZERO { 1.0 } else { open / all }
    }

    fn pixel(&self, samples: &[Sample], x: usize, y: usize) -> Vec3 {
        let (own, openness) = (&samples[y * self.width + x], self.openness(samples, x, y));
        let sides = [(x.saturating_sub(1), y), ((x + 1).min(self.width - 1), y)];
        let ends = [(x, y.saturating_sub(1)), (x, (y + 1).min(self.height - 1))];
        let lightness = own.lightness();
        let differs =
            |&(x, y): &(usize, usize)| !samples[y * self.width + x].lightness().abs_diff_eq(lightness, EDGE_CONTRAST);
        if !sides.iter().chain(&ends).any(differs) {
            return own.colour(openness);
        }
        let extra = EXTRA_SAMPLES.iter().map(|&offset| self.sample(x, y, Some(offset)).colour(openness).min(Vec3::ONE));
        (extra.sum::<Vec3>() + own.colour(openness).min(Vec3::ONE)) / (EXTRA_SAMPLES.len() + 1) as f32
    }
}

impl Scene {
    /// Draws a picture of this width and height, neither of them zero.
    pub fn draw(&self, shot: &Shot, size: [u32; 2]) -> Image {
        let probes = std::array::from_fn(|index| {
            let spread = (index as f64 + 0.5) / (INTERLEAVE * INTERLEAVE) as f64;
            (heading(GOLDEN_ANGLE * index as f64) * spread.sqrt()).extend((1.0 - spread).sqrt()).as_vec3()
        });
        let [width, height] = size.map(|side| side as usize);
        let tracer = Tracer { scene: self, camera: self.camera(shot, size), width, height, probes };
        let pixels = || {
            (0..width * height).into_par_iter().with_max_len(MOST_PIXELS_PER_TASK).map(|at| (at % width, at / width))
        };
        let samples: Vec<Sample> = pixels().map(|(x, y)| tracer.sample(x, y, None)).collect();
        Image { size, pixels: pixels().map(|(x, y)| crate::image::srgb(tracer.pixel(&samples, x, y))).collect() }
    }
}

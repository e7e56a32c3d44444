//! strew never places a prop that its own audit rejects, whatever the shapes and the ground.

use crate::support::{scenes::*, shapes::*, *};
use strew_fixtures::Random;

/// Hollow, leggy, open, inside out, in loose parts, nearly round, nearly square, and modelled at an angle.
fn awkward_props(seed: u64) -> Vec<Node> {
    let mut random = Random::new(seed);
    let mut size = || [(); 3].map(|()| random.between(0.08, 0.5));
    let mut cup = bucket().baked();
    cup.triangles.retain(|triangle| triangle.iter().any(|corner| corner.y == 0.0));
    let cross = Mesh::cuboid([0.5, 0.04, 0.04]).and(Mesh::cuboid([0.04, 0.3, 0.04]).moved([0.1, -0.1, 0.0]));
    let meshes = [
        cup,
        open_box(size()).flipped(),
        cross.and(Mesh::cuboid([0.04, 0.04, 0.4])),
        Mesh::rock(seed, size()),
        Mesh::blob(seed, size()),
        Mesh::cuboid([0.2, 0.195, 0.205]),
        Mesh::cone(0.15, size()[0], 7).and(Mesh::cylinder(0.02, 0.1, 5).moved([0.0, -0.1, 0.0])),
        Mesh::cuboid(size()).turned(DVec3::ONE.normalize(), 25.0),
    ];
    let named = meshes.into_iter().enumerate().map(|(number, mesh)| Node::of(&format!("odd_{number}"), mesh));
    named.chain([chair(), tyre(), bowl(), bucket(), table(), ladder(), brick()]).collect()
}

fn floor(seed: u64) -> Mesh {
    let sheet = |cell: f64, height: &dyn Fn(f64, f64) -> f64| Mesh::ground([-6.0; 2], [6.0; 2], cell, height);
    let doubled = |mesh: Mesh| mesh.scaled([2.0, 1.0, 2.0]);
    match seed % 6 {
        0 => sheet(6.0, &incline(12.0)),
        1 => sheet(0.15, &|x, z| 0.04 * libm::sin(x * 5.0) * libm::sin(z * 4.0)),
        2 => doubled(paving([60, 3], 0.006)),
        3 => doubled(paving([30, 30], 0.015)).and(sheet(12.0, &|_, _| -0.04)),
        4 => sheet(0.4, &|x, z| Random::at(seed, DVec3::new(x, 0.0, z)).between(-0.04, 0.04)),
        _ => doubled(paving([4, 1], 0.0).warped(|point| point + DVec3::Y * 0.1 * (point.x / 2.0).abs())),
    }
}

const PIPELINE: &str = "
family.ladder = { assets = 'props/ladder.glb', rest = 'leaning', scale = [0.7, 1.2] }
family.furniture = { assets = ['props/chair.glb', 'props/table.glb'], rest = 'placed' }
family.bucket = { assets = 'props/bucket.glb', rest = 'placed', scale = [1, 1.5] }
family.junk = { assets = ['props/odd*.glb', 'props/chair.glb', 'props/tyre.glb', 'props/bowl.glb'], rest = 'fallen', BED }
family.small = { assets = 'props/odd*.glb', rest = 'fallen', scale = [0.3, 0.45], BED }
layer = [
    { family = 'ladder', on = 'Floor', against = 'Wall', count = 3 },
    { name = 'backed', family = 'furniture', on = 'Floor', against = 'Wall', count = 2 },
    { name = 'heap', family = 'junk', on = 'Floor', count = 10, piles = { size = 10 } },
    { family = 'bucket', on = 'Floor', count = 2 },
    { name = 'contents', family = 'small', on = 'layer:bucket', fill = 0.6 },
    { family = 'furniture', on = 'Floor', count = 5 },
    { family = 'junk', on = 'Floor', count = 40 },
    { family = 'small', on = 'Floor', count = 150, collide = 'shape' },
]";

/// The wall may be a poor one for a ladder, so a layer may fall short. But what is placed must be sound.
fn assert_sound(seed: u64) {
    let level = [Node::of("Floor", floor(seed)), block("Wall", [5.0, 4.0, 0.3], [0.0, -1.0, 2.0])];
    let project = Project::with(&level, &awkward_props(seed));
    project.pipeline(&PIPELINE.replace("BED", if seed % 12 < 6 { "bed_in = 0" } else { "bed_in = 0.04" }));
    let run = project.build(&["--set", &format!("seed={seed}")]);
    assert!(matches!(run.code, Some(0 | 1)), "seed {seed}: {run:#?}");
    assert!(run.json()["findings"].as_array().unwrap().is_empty(), "seed {seed}: {:#}", run.json()["findings"]);
    assert!(project.rows().len() >= 200, "seed {seed}: {}", run.stdout);
}

#[test]
fn awkward_props_on_awkward_ground_pass_the_audit() {
    (0..6).for_each(assert_sound);
}

#[test]
fn they_pass_when_bedded_in_too() {
    (6..12).for_each(assert_sound);
}

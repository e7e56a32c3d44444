//! What slots and rows share: the frames of earlier props, and the way from a parent's tile to its children's.

use glam::DVec3;
use strew_geometry::plan;
use strew_model::{Catalogue, Parent, Pose, Prop, Proposal, SizedTile, prop_name, settings::Rest};

/// The cosine of 30 degrees. A front that is nearer to straight up or down has no heading.
const NEARLY_VERTICAL: f64 = 0.866;

/// The frames of one family's props, in the layer with this id.
pub fn of_props(props: &[Prop], layer_id: &str, catalogue: &Catalogue, rest: Rest) -> Vec<Parent> {
    let parent = |prop: &Prop| {
        let (asset, transform, name) =
            (&catalogue.assets[usize::from(prop.asset)], prop.transform(), prop_name(layer_id, prop.id));
        let in_world = |points: &[DVec3]| Vec::from_iter(points.iter().map(|&point| transform.transform_point3(point)));
        let (front, up) = (prop.turn() * DVec3::Z, prop.turn() * DVec3::Y);
        let heading = plan(if front.y.abs() < NEARLY_VERTICAL { front } else { up }).normalize();
        let up = if matches!(prop.pose, Pose::Placed | Pose::Planted) { up } else { DVec3::Y };
        let (points, footprint) = (in_world(&asset.hull.vertices), in_world(asset.footprint_points(rest)));
        Parent::new(&name, Parent::home_of_prop(&name), heading, up, &points, &footprint)
    };
    props.iter().map(parent).collect()
}

/// A tile's share of the places that were planned around it, in an order that does not depend on the tiles.
pub fn owned_by(square: SizedTile, lists: &[&Vec<Proposal>]) -> Vec<Proposal> {
    let mut owned = Vec::from_iter(lists.iter().copied().flatten().filter(|place| square.owns(place.at)).copied());
    owned.sort_by_key(|place| place.id);
    owned
}

//! One prop's table in the hand-edits file. It is no part of a pipeline, so it is not in the schema.

use super::*;

declare_table! {
    edit {
        AT: Key<Either<Point, Position>> = key("at", Either(Point, Position), "Where the prop is seated");
        ASSET: Key<Path> = key("asset", Path, "The asset that takes its place");
        SCALE: Key<Number> = key("scale", Number(Bounds::SCALE), "Its scale");
        ROTATION: Key<Numbers<4>> = key("rotation", Numbers { pattern: "[x, y, z, w]", bounds: Bounds::COORDINATE },
            "Its rotation, as a unit quaternion");
        DELETED: Key<Flag> = key("deleted", Flag, "Delete it, and keep the rest in case it is brought back");
    }
}

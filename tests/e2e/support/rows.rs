use glam::{DAffine3, DQuat, DVec2, DVec3, Vec3Swizzles};
use std::collections::BTreeMap;
use strew_fixtures::Mesh;

/// One line of `placements.csv`. Two rows are equal when their lines are.
#[derive(Clone)]
pub struct Row {
    pub id: String,
    pub layer: String,
    pub family: String,
    pub asset: String,
    pub pose: String,
    pub group: String,
    pub species: String,
    /// Empty if the table has no such column.
    pub parent: String,
    pub transform: DAffine3,
    /// The test's own copy of the asset, under `transform`.
    pub mesh: Mesh,
    line: String,
    cells: BTreeMap<String, String>,
}

impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        self.line == other.line
    }
}

impl std::fmt::Debug for Row {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.line)
    }
}

impl Row {
    pub fn parse(csv: &str, assets: &BTreeMap<String, Mesh>) -> Vec<Self> {
        let mut reader = csv::Reader::from_reader(csv.as_bytes());
        let header = reader.headers().unwrap().clone();
        let row = |record: csv::StringRecord| {
            let text = |column: &str| record[header.iter().position(|name| name == column).expect(column)].to_owned();
            let number = |column: &str| text(column).parse::<f64>().unwrap();
            let transform = DAffine3::from_scale_rotation_translation(
                ["sx", "sy", "sz"].map(number).into(),
                DQuat::from_array(["qx", "qy", "qz", "qw"].map(number)).normalize(),
                ["x", "y", "z"].map(number).into(),
            );
            let [id, layer, family, asset, pose, group, species] =
                ["id", "layer", "family", "asset", "pose", "group", "species"].map(text);
            let mesh = assets.get(&asset).expect(&asset).clone().transformed(transform);
            let line = record.iter().collect::<Vec<_>>().join(",");
            let parent = if header.iter().any(|name| name == "parent") { text("parent") } else { String::new() };
            let cells = header.iter().map(String::from).zip(record.iter().map(String::from)).skip(17).collect();
            Self { cells, id, layer, family, asset, pose, group, species, parent, transform, mesh, line }
        };
        reader.records().map(Result::unwrap).map(row).collect()
    }

    /// Its cell in a column after `species`.
    pub fn cell(&self, column: &str) -> &str {
        &self.cells[column]
    }

    pub fn number(&self, column: &str) -> f64 {
        self.cell(column).parse().unwrap()
    }

    pub fn scale(&self) -> f64 {
        self.transform.matrix3.y_axis.length()
    }

    /// The pivot, in plan.
    pub fn at(&self) -> DVec2 {
        self.transform.translation.xz()
    }

    /// Where one of the asset's own directions points in the world.
    pub fn axis(&self, own: DVec3) -> DVec3 {
        self.transform.transform_vector3(own).normalize()
    }

    /// A point of the world, in the asset's own space.
    pub fn own(&self, point: DVec3) -> DVec3 {
        self.transform.inverse().transform_point3(point)
    }

    /// Degrees between one of the asset's own axes and the line along `up`, from 0 to 90.
    pub fn tilt(&self, own: DVec3, up: DVec3) -> f64 {
        libm::acos(self.axis(own).dot(up).abs().min(1.0)).to_degrees()
    }

    /// The least and greatest value of `measure` over the vertices.
    pub fn span(&self, measure: impl Fn(DVec3) -> f64) -> [f64; 2] {
        self.mesh.vertices().map(measure).fold([f64::MAX, f64::MIN], |[low, high], it| [low.min(it), high.max(it)])
    }

    pub fn height(&self) -> f64 {
        let [low, high] = self.span(|vertex| vertex.y);
        high - low
    }

    /// The least height of any vertex above the ground at `height(x, z)`.
    pub fn gap(&self, height: impl Fn(f64, f64) -> f64) -> f64 {
        self.span(|vertex| vertex.y - height(vertex.x, vertex.z))[0]
    }
}

pub fn by_id(rows: &[Row]) -> BTreeMap<&str, &Row> {
    rows.iter().map(|row| (row.id.as_str(), row)).collect()
}

pub fn where_layer(rows: &[Row], layer: &str) -> Vec<Row> {
    rows.iter().filter(|row| row.layer == layer).cloned().collect()
}

/// The members of each patch, pile or stand.
pub fn groups(rows: &[Row]) -> Vec<Vec<Row>> {
    let mut groups: BTreeMap<&str, Vec<Row>> = BTreeMap::new();
    for row in rows.iter().filter(|row| !row.group.is_empty()) {
        groups.entry(&row.group).or_default().push(row.clone());
    }
    groups.into_values().collect()
}

/// The fraction of `rows` that pass; not a number when there are none.
pub fn share(rows: &[Row], passes: impl Fn(&Row) -> bool) -> f64 {
    rows.iter().filter(|row| passes(row)).count() as f64 / rows.len() as f64
}

/// Each pivot's distance in plan to the nearest other.
pub fn nearest_neighbours(rows: &[Row]) -> Vec<f64> {
    let nearest = |(own, row): (usize, &Row)| {
        let others = rows.iter().enumerate().filter(|(other, _)| *other != own);
        others.map(|(_, other)| other.at().distance(row.at())).fold(f64::MAX, f64::min)
    };
    rows.iter().enumerate().map(nearest).collect()
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

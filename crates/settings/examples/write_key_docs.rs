//! Brings `docs/pipeline.schema.json` and the tables in `docs/pipeline.md` up to date with the declared keys.

use std::{error::Error, fs, path::Path};
use strew_settings::key_docs;

fn main() -> Result<(), Box<dyn Error>> {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs");
    let page = key_docs::with_key_tables(&fs::read_to_string(docs.join("pipeline.md"))?)?;
    fs::write(docs.join("pipeline.md"), page)?;
    fs::write(docs.join("pipeline.schema.json"), key_docs::schema())?;
    Ok(())
}

//! A kind of job with its type forgotten, for the commands that handle any of them.

use crate::failure::Result;
use serde_json::Value;
use std::{any::Any, sync::Arc};
use strew_runner::{Bundle, Job, Record, Replay, Runner};

/// A job's output with its type forgotten.
pub trait Output: Any {
    fn json(&self) -> Result<Value>;
}

impl<T: strew_runner::Value> Output for T {
    fn json(&self) -> Result<Value> {
        with_ids_spelt(serde_json::to_value(self))
    }
}

#[inline(never)]
fn with_ids_spelt(json: serde_json::Result<Value>) -> Result<Value> {
    let mut json = json?;
    spell_ids(&mut json);
    Ok(json)
}

/// Ids appear as they do in a prop's name. As numbers they would also be too long for most readers of JSON.
fn spell_ids(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(spell_ids),
        Value::Object(fields) => {
            for (key, field) in fields {
                match field.as_u64().filter(|_| ["id", "group", "home"].contains(&key.as_str())) {
                    Some(id) => *field = format!("{id:016x}").into(),
                    None => spell_ids(field),
                }
            }
        }
        _ => {}
    }
}

#[derive(Clone, Copy)]
pub struct JobKind {
    pub name: &'static str,
    pub output: fn(&Runner, &Record) -> Result<SharedOutput>,
    pub(crate) save: fn(&Runner, &Record, &Bundle) -> Result<()>,
    pub replay: fn(&Bundle, &str) -> Result<Replay<SharedOutput>>,
}

type SharedOutput = Arc<dyn Output>;

impl JobKind {
    pub const fn of<J: Job>() -> Self {
        Self {
            name: J::NAME,
            output: |runner, record| Ok(runner.load(runner.run(record.label(), &record.job::<J>()?)?)?),
            save: |runner, record, bundle| runner.save(record.label(), &record.job::<J>()?, bundle),
            replay: |bundle, name| Ok(bundle.replay::<J>(name)?.map(|output| Arc::new(output) as SharedOutput)),
        }
    }
}

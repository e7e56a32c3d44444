//! Findings that are accepted, so that only new ones fail a run.

use crate::writing::write_whole;
use serde::Serialize;
use std::{collections::BTreeMap, fs, io, path::PathBuf};
use strew_export::name_cell;
use strew_formats::{baseline_key, read_baseline};
use strew_model::{Check, Code, Diagnostic, Finding};

/// The baseline to read, or the one to write from this run's findings.
#[derive(Clone, Debug, Default)]
pub struct BaselineFiles {
    pub read: Option<PathBuf>,
    pub write: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Entry {
    pub id: String,
    pub check: Check,
}

/// What a baseline made of a run's findings.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Accepted {
    pub accepted: usize,
    /// Entries that matched no finding.
    pub stale: Vec<Entry>,
}

/// How many findings each entry accepts. A scene's names need not be unique.
#[derive(Clone, Default)]
pub struct Baseline(BTreeMap<Entry, usize>);

impl BaselineFiles {
    /// Comes before the work, so that a mistake is reported at once.
    pub fn open(&self) -> Result<Option<Baseline>, Diagnostic> {
        let read = |path: &PathBuf| Baseline::parse(&path.display().to_string(), fs::read(path));
        if let Some(path) = self.write.as_ref().filter(|path| path.exists()) {
            read(path)
                .map_err(|error| error.help("strew replaces only a baseline; remove the file or name another"))?;
        }
        self.read.as_ref().map(read).transpose()
    }

    /// Takes what `opened` accepts out of `findings`; or all of them, once they are written as the new baseline.
    pub fn apply(&self, opened: Option<Baseline>, findings: &mut Vec<Finding>) -> Result<Option<Accepted>, Diagnostic> {
        let Some(path) = &self.write else { return Ok(opened.map(|baseline| baseline.remove_accepted(findings))) };
        let mut entries: Vec<Entry> = findings.drain(..).map(|Finding { id, check, .. }| Entry { id, check }).collect();
        entries.sort();
        // With no measurements in it, the file changes only when the findings do.
        let lines = entries.iter().map(|entry| format!("{},{}\n", name_cell(&entry.id), entry.check.name()));
        write_whole(path, format!("id,check\n{}", lines.collect::<String>()).as_bytes())?;
        Ok(Some(Accepted { accepted: entries.len(), stale: Vec::new() }))
    }
}

impl Baseline {
    /// Takes the outcome of reading the file called `name`.
    pub fn parse(name: &str, bytes: io::Result<Vec<u8>>) -> Result<Self, Diagnostic> {
        let bytes = bytes.map_err(|error| {
            Code::of_failed_read(&error)
                .error(format!("cannot read the baseline {name}: {error}"))
                .help("check the path, or give `--write-baseline` to `strew build` or `strew audit` to make the file")
        })?;
        let mut baseline = Self::default();
        for (id, check) in read_baseline(name, &bytes)? {
            *baseline.0.entry(Entry { id, check }).or_default() += 1;
        }
        Ok(baseline)
    }

    /// Of several findings that one entry could accept, it takes the mildest.
    fn remove_accepted(mut self, findings: &mut Vec<Finding>) -> Accepted {
        let before = findings.len();
        let mut accepts = |id: String, check: Check| {
            self.0.get_mut(&Entry { id, check }).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
        };
        findings.sort_by(|a, b| a.badness.total_cmp(&b.badness));
        findings.retain(|found| !accepts(baseline_key(&found.id), found.check));
        let stale = self.0.into_iter().flat_map(|(entry, left)| std::iter::repeat_n(entry, left)).collect();
        Accepted { accepted: before - findings.len(), stale }
    }
}

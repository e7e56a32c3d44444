//! Saved jobs with their inputs: a folder that replays on any machine, without the project or its cache.

use crate::{
    Digest, Error, Inputs, Job, Label, codec,
    erased::{AnyJob, RunEncoded, run_encoded},
    job::Origin,
    memory::Shared,
    pack, write_whole,
};
use serde::{Deserialize, Serialize};
use std::{cell::Cell, collections::BTreeMap, fs, io, path::PathBuf, sync::Arc};

/// How much of a job's label goes in its file's name, since file systems limit a name's length.
const MOST_NAME_LETTERS: usize = 60;

#[derive(Serialize, Deserialize)]
struct Saved {
    description: String,
    job: Vec<u8>,
    /// What the job gave when it was saved; none if it failed.
    output: Option<Digest>,
}

/// A job with its type forgotten, so that jobs of all kinds can be kept in one list.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Record {
    pub name: &'static str,
    pub subject: String,
    pub tile: Option<[i64; 2]>,
    fields: Vec<u8>,
}

impl Record {
    pub fn of<J: Job>(label: Label, job: &J) -> Self {
        Self { name: J::NAME, subject: label.subject.into(), tile: label.tile, fields: codec::encode(job) }
    }

    pub fn label(&self) -> Label<'_> {
        Label { subject: &self.subject, tile: self.tile }
    }

    /// `J` must be the kind of job that `name` says.
    pub fn job<J: Job>(&self) -> Result<J, Error> {
        codec::decode(&self.fields).ok_or(Error::Damaged)
    }
}

/// One job run again from a bundle.
pub struct Replay<T> {
    pub description: String,
    /// The output, also as a sealed artifact file; or the job's own error.
    pub output: Result<(T, Vec<u8>), Error>,
    /// Whether the output is the same as when the job was saved, or it failed both times.
    pub matches: bool,
}

impl<T> Replay<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Replay<U> {
        let output = self.output.map(|(output, bytes)| (change(output), bytes));
        Replay { description: self.description, output, matches: self.matches }
    }
}

pub struct Bundle {
    pub folder: PathBuf,
}

fn damaged(path: &std::path::Path) -> Error {
    let message = format!("{} is missing, damaged or from another version of strew", path.display());
    io::Error::new(io::ErrorKind::InvalidData, message).into()
}

impl Bundle {
    fn artifact_path(&self, digest: Digest) -> PathBuf {
        self.folder.join("artifacts").join(format!("{digest}.bin"))
    }

    fn read(path: &std::path::Path) -> Result<Vec<u8>, Error> {
        fs::read(path).ok().and_then(|bytes| codec::unseal(&bytes).map(<[u8]>::to_vec)).ok_or_else(|| damaged(path))
    }

    pub(crate) fn add(
        &self,
        kind: &str,
        label: Label,
        job: &dyn AnyJob,
        inputs: &BTreeMap<Digest, Vec<u8>>,
        output: Option<Digest>,
    ) -> io::Result<()> {
        for (digest, bytes) in inputs {
            let path = self.artifact_path(*digest);
            if !path.exists() {
                write_whole(&path, &codec::seal(bytes))?;
            }
        }
        let saved = Saved { description: label.to_string(), job: codec::encode(job), output };
        let plain = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
        let words: String = saved.description.chars().map(plain).take(MOST_NAME_LETTERS).collect();
        let name = format!("{kind}.{words}.{:.8}.job", Digest::of(&saved.job).to_string());
        write_whole(&self.folder.join(name), &codec::seal(&codec::encode(&saved)))
    }

    /// The names of the saved jobs whose kind is `kind`, sorted.
    pub fn jobs(&self, kind: &str) -> Vec<String> {
        let mut names = self.all_jobs();
        names.retain(|name| name.strip_prefix(kind).is_some_and(|rest| rest.starts_with('.')));
        names
    }

    fn all_jobs(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let files = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<String> = files.filter_map(|file| Some(file.strip_suffix(".job")?.to_owned())).collect();
        names.sort();
        names
    }

    /// Removes what was saved here before, and nothing else.
    pub fn clear(&self) -> io::Result<()> {
        let jobs = self.all_jobs().into_iter().map(|name| self.folder.join(format!("{name}.job")));
        let files = jobs.chain(pack::list(&self.folder.join("artifacts"), "bin"));
        files.filter(|path| Self::read(path).is_ok()).try_for_each(fs::remove_file)
    }

    /// Runs one of `jobs(J::NAME)`. This fails only if the bundle is damaged.
    pub fn replay<J: Job>(&self, name: &str) -> Result<Replay<J::Output>, Error> {
        let own_type =
            |output: Shared| output.downcast().ok().and_then(Arc::into_inner).expect("it is the job's new output");
        Ok(self.replay_by(name, run_encoded::<J>)?.map(own_type))
    }

    #[inline(never)]
    fn replay_by(&self, name: &str, run: RunEncoded) -> Result<Replay<Shared>, Error> {
        let path = self.folder.join(format!("{name}.job"));
        let saved: Saved = codec::decode(&Self::read(&path)?).ok_or_else(|| damaged(&path))?;
        let last_read = Cell::new(None);
        let read = |digest| {
            last_read.set(Some(digest));
            Self::read(&self.artifact_path(digest)).map_err(|_| Error::Damaged)
        };
        let output = match run(&saved.job, &Inputs(Origin::Saved(&read))).ok_or_else(|| damaged(&path))? {
            Err(Error::Damaged) => return Err(damaged(&last_read.get().map_or(path, |last| self.artifact_path(last)))),
            result => result.map(|output| (codec::encode(&*output), output as Shared)),
        };
        let matches = saved.output == output.as_ref().ok().map(|(bytes, _)| Digest::of(bytes));
        let output = output.map(|(bytes, output)| (output, codec::seal(&bytes)));
        Ok(Replay { description: saved.description, output, matches })
    }
}

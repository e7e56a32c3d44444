//! Loads the pipeline's files and merges the families that they define.

use crate::{
    declaration::Group,
    document::{Entry, Kind, Log, Node, Source, Value, normalise},
    keys::{self, FORMAT_VERSION},
};
use std::collections::{BTreeMap, BTreeSet};
use strew_model::Code;

const VERSION: &str = keys::top::VERSION.name();
const INCLUDE: &str = keys::top::INCLUDE.name();
const FAMILIES: &str = keys::top::FAMILY.name();

// Far more than people write, so that a wrong file or runaway includes are refused quickly.
/// For the pipeline and its includes together.
const MOST_MEBIBYTES: usize = 2;
const MOST_FILES: usize = 256;
const DEEPEST_INCLUDE: usize = 16;

pub struct Includes<'a> {
    load: &'a mut dyn FnMut(&str) -> std::io::Result<Vec<u8>>,
    log: &'a Log,
    bytes_read: usize,
    /// The files being read, outermost first.
    chain: Vec<String>,
    seen: BTreeSet<String>,
    families: BTreeMap<String, Entry>,
}

impl<'a> Includes<'a> {
    pub fn new(load: &'a mut dyn FnMut(&str) -> std::io::Result<Vec<u8>>, log: &'a Log) -> Self {
        Self { load, log, bytes_read: 0, chain: Vec::new(), seen: BTreeSet::new(), families: BTreeMap::new() }
    }

    pub fn open(&mut self, file: &str, folder: &str, named_by: Option<&Value>) -> Option<Node> {
        let place = named_by.map(|value| value.node.span.place());
        let refuse = |code: Code, message, help| self.log.refuse(code.error(message).help(help).at(place.as_ref()));
        let bytes = match (self.load)(file) {
            Ok(bytes) => bytes,
            Err(error) => {
                let code = Code::of_failed_read(&error);
                return refuse(code, format!("cannot read {file}: {error}"), "check the file's name and folder");
            }
        };
        self.bytes_read += bytes.len();
        if self.bytes_read > MOST_MEBIBYTES << 20 {
            let message = format!("{file} takes the pipeline past {MOST_MEBIBYTES} MiB");
            let help = "check that it is a pipeline file, or use a mask in place of long lists of points";
            return refuse(Code::PastLimit, message, help);
        }
        let source = Source::decode(file, folder, &bytes).map_err(|error| self.log.report(error)).ok()?;
        Node::parse(&source, self.log).filter(|root| self.check_version(root).is_some())
    }

    /// A later format's keys would only be reported as mistakes, so such a file is read no further.
    fn check_version(&self, root: &Node) -> Option<()> {
        let Some(value) = self.top_level(root, VERSION) else { return Some(()) };
        match value.whole(1..=u64::from(u32::MAX)) {
            Some(version) if version > FORMAT_VERSION => {
                let message = format!("this file is version {version}, and this strew reads {FORMAT_VERSION}");
                value.refuse_as(Code::UnsupportedFormat, message, "upgrade strew")
            }
            _ => Some(()),
        }
    }

    fn top_level<'n>(&self, root: &'n Node, key: &str) -> Option<Value<'n>>
    where
        'a: 'n,
    {
        root.entries().iter().find(|entry| entry.key == key).map(|entry| Value::root(root, self.log).child(entry))
    }

    /// Gives `root` the families of the files that it includes, and says whether all of those could be read.
    pub fn merge_into(mut self, name: &str, root: &mut Node) -> bool {
        let complete = self.gather(normalise("", name), root);
        let span = root.get(FAMILIES).unwrap_or(root).span.clone();
        if let Kind::Table(entries) = &mut root.kind {
            let node = Node { kind: Kind::Table(self.families.into_values().collect()), span: span.clone() };
            entries.retain(|entry| entry.key != FAMILIES);
            entries.push(Entry { key: FAMILIES.into(), key_span: span, node });
        }
        complete
    }

    fn gather(&mut self, file: String, root: &Node) -> bool {
        self.chain.push(file);
        let included = self.top_level(root, INCLUDE).map(|list| list.list(|item| self.include(item)));
        self.chain.pop();
        let families = self.top_level(root, FAMILIES).map(|table| table.entries());
        for family in families.flatten().unwrap_or_default() {
            self.merge(family.clone());
        }
        !matches!(included, Some(None)) && !matches!(families, Some(None))
    }

    fn include(&mut self, item: &Value) -> Option<()> {
        let file = item.path()?;
        if self.chain.contains(&file) {
            let message = format!("{file} includes itself: {} -> {file}", self.chain.join(" -> "));
            return item.refuse_as(Code::BadInclude, message, "remove one of these includes");
        }
        if !self.seen.insert(file.clone()) {
            return Some(());
        }
        if self.chain.len() > DEEPEST_INCLUDE || self.seen.len() > MOST_FILES {
            let message = format!("includes go more than {DEEPEST_INCLUDE} deep or name more than {MOST_FILES} files");
            return item.refuse_as(Code::BadInclude, message, "gather the families into fewer files");
        }
        let root = self.open(&file, &normalise(&file, ".."), Some(item))?;
        for other in root.entries().iter().filter(|entry| ![VERSION, INCLUDE, FAMILIES].contains(&&*entry.key)) {
            let help = "an included file holds only `[family.NAME]` tables and `include`; move this to the pipeline";
            self.log.report(other.key_span.error(
                Code::BadInclude,
                format!("`{}` cannot be included", other.key),
                help,
            ));
        }
        self.gather(file, &root).then_some(())
    }

    /// Lays `family` over any earlier one of its name, key by key.
    fn merge(&mut self, mut family: Entry) {
        if let (Some(earlier), Kind::Table(entries)) = (self.families.remove(&family.key), &mut family.node.kind) {
            let mut replaced: BTreeSet<String> = entries.iter().map(|entry| entry.key.clone()).collect();
            let sizings = keys::family::TABLE.names_in(Group::Sizing);
            if sizings.iter().any(|key| replaced.contains(*key)) {
                replaced.extend(sizings.into_iter().map(String::from));
            }
            entries.extend(earlier.node.entries().iter().filter(|entry| !replaced.contains(&entry.key)).cloned());
        }
        self.families.insert(family.key.clone(), family);
    }
}

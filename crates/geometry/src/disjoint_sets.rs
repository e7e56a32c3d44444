//! Union-find with path halving.

/// Items numbered from zero, joined into sets.
pub struct DisjointSets {
    parents: Vec<usize>,
}

impl DisjointSets {
    /// `count` items, each in a set of its own.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    fn root(&mut self, mut item: usize) -> usize {
        while self.parents[item] != item {
            self.parents[item] = self.parents[self.parents[item]];
            item = self.parents[item];
        }
        item
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b);
    }

    /// Each set's items in rising order, and the sets in the order of their first items.
    pub fn groups(&mut self) -> Vec<Vec<usize>> {
        let mut groups = vec![Vec::new(); self.parents.len()];
        (0..self.parents.len()).for_each(|item| groups[self.root(item)].push(item));
        groups.retain(|group| !group.is_empty());
        groups
    }
}

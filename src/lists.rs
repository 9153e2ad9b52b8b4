//! Many short lists in one allocation, and sets that merge.

/// A list for each index, such as a vertex's bone weights or a point's neighbours.
#[derive(Debug, Clone)]
pub struct Lists<T> {
    ends: Vec<u32>,
    entries: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { ends: Vec::new(), entries: Vec::new() }
    }
}

impl<T: Copy> Lists<T> {
    /// Files each entry under its index, keeping their order.
    pub fn grouped(count: usize, pairs: &[(u32, T)]) -> Self {
        let mut next = vec![0; count];
        pairs.iter().for_each(|pair| next[pair.0 as usize] += 1);
        let mut total = 0;
        for slot in &mut next {
            (*slot, total) = (total, total + *slot);
        }
        let mut entries: Vec<T> = pairs.iter().map(|pair| pair.1).collect();
        for &(index, entry) in pairs {
            entries[next[index as usize] as usize] = entry;
            next[index as usize] += 1;
        }
        Self { ends: next, entries }
    }

    /// Adds the next list.
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.entries.extend(list);
        self.ends.push(self.entries.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn of(&self, index: usize) -> &[T] {
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.entries[start as usize..self.ends[index] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        (0..self.ends.len()).map(|index| self.of(index))
    }

    pub fn select(&self, indices: impl IntoIterator<Item = u32>) -> Self {
        let mut selected = Self::default();
        indices.into_iter().for_each(|index| selected.push(self.of(index as usize).iter().copied()));
        selected
    }
}

/// Disjoint sets of indices. A set's root is its smallest member.
pub struct Sets(Vec<u32>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn root(&mut self, mut index: u32) -> u32 {
        while self.0[index as usize] != index {
            self.0[index as usize] = self.0[self.0[index as usize] as usize];
            index = self.0[index as usize];
        }
        index
    }

    /// Whether the two were apart.
    pub fn join(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }

    /// Each index's set, numbered from 0, and how many there are.
    pub fn numbered(mut self) -> (Vec<u32>, usize) {
        let (mut numbers, mut count) = (vec![0; self.0.len()], 0);
        for index in 0..self.0.len() {
            let root = self.root(index as u32) as usize;
            numbers[index] = if root == index { count } else { numbers[root] };
            count += u32::from(root == index);
        }
        (numbers, count as usize)
    }
}

/// Numbers equal keys alike, in order of first appearance. Also gives the first index with each number.
pub fn number_alike<K: std::hash::Hash + Eq>(keys: impl Iterator<Item = K>) -> (Vec<u32>, Vec<u32>) {
    let (mut seen, mut firsts) = (rustc_hash::FxHashMap::default(), Vec::new());
    seen.reserve(keys.size_hint().0);
    let number = |(index, key)| {
        *seen.entry(key).or_insert_with(|| {
            firsts.push(index as u32);
            firsts.len() as u32 - 1
        })
    };
    (keys.enumerate().map(number).collect(), firsts)
}

/// The item with the least `key`; the first of equals.
pub fn min_by_key<T>(items: impl IntoIterator<Item = T>, mut key: impl FnMut(&T) -> f32) -> Option<T> {
    items.into_iter().map(|item| (key(&item), item)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}

/// The value that `share` of the values lie below; 0 when there are none.
pub fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((last as f32 * share).round() as usize, f32::total_cmp).1
}

pub fn largest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(f32::NEG_INFINITY, f32::max)
}

pub fn smallest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(f32::INFINITY, f32::min)
}

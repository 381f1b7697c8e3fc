//! Many first-in, first-out lists in one store, each in order of serial.
//!
//! A list is a chain of small chunks, so that it reads quickly from memory. Any list can use any
//! free chunk, so a steady load allocates nothing.

use alloc::vec::Vec;
use core::{array, mem};

const CHUNK: usize = 8;
/// Bounds the spare chunks that are kept for a load that comes and goes.
const MOST_KEPT: usize = 2048;

/// An index into `Lists::chunks`.
#[derive(Clone, Copy)]
struct ChunkId(u32);

/// One list's place in the store. It is never empty, and its first entry is never a gap.
#[derive(Clone, Copy)]
pub(super) struct List {
    head: ChunkId,
    tail: ChunkId,
    /// Entries are numbered from 0 as they are pushed. These are still in the list.
    start: usize,
    end: usize,
    /// How many of them were removed.
    gaps: usize,
}

impl List {
    fn is_empty(&self) -> bool {
        self.start == self.end
    }
}

#[derive(Clone)]
struct Chunk<T> {
    entries: [(u64, Option<T>); CHUNK],
    /// The next chunk of its list, or the next free one.
    next: ChunkId,
    previous: ChunkId,
    /// For a quick search: chunk number n links back to number [`far_back(n)`](far_back).
    far_back: ChunkId,
}

fn far_back(number: usize) -> usize {
    number & number.wrapping_sub(1)
}

#[derive(Clone)]
pub(super) struct Lists<T> {
    chunks: Vec<Chunk<T>>,
    free: ChunkId,
    used: usize,
    /// The most chunks that an earlier store gave back.
    released: usize,
    /// How many of those were needed again. A load that fills and drains in turn keeps that many.
    needed_again: usize,
}

impl<T> Lists<T> {
    const NONE: ChunkId = ChunkId(u32::MAX);

    pub fn new() -> Self {
        Self { chunks: Vec::new(), free: Self::NONE, used: 0, released: 0, needed_again: 0 }
    }

    pub fn is_mostly_unused(&self) -> bool {
        self.chunks.len() > 2 * self.used.max(self.needed_again) + 10
    }

    /// Takes over from a store that was mostly unused.
    pub fn succeed(&mut self, old: &Self) {
        self.released = old.released.max(old.chunks.len()).min(MOST_KEPT);
        self.needed_again = old.needed_again;
    }

    /// A new list of one item.
    pub fn start(&mut self, serial: u64, item: T) -> List {
        let head = self.take_chunk();
        self.chunk_mut(head).entries[0] = (serial, Some(item));
        List { head, tail: head, start: 0, end: 1, gaps: 0 }
    }

    /// `serial` must be above every serial in the list.
    #[inline(always)]
    pub fn push(&mut self, list: &mut List, serial: u64, item: T) {
        if list.end % CHUNK == 0 {
            self.extend(list);
        }
        self.chunk_mut(list.tail).entries[list.end % CHUNK] = (serial, Some(item));
        list.end += 1;
    }

    /// Takes the first item and its serial, and tells whether that ended the list.
    #[inline(always)]
    pub fn pop(&mut self, list: &mut List) -> (u64, T, bool) {
        let (serial, item) = self.pop_entry(list);
        self.trim(list);
        (serial, item.expect("a list does not begin with a gap"), list.is_empty())
    }

    pub fn get(&self, list: &List, serial: u64) -> Option<&T> {
        let (chunk, index) = self.find(list, serial)?;
        self.chunk(chunk).entries[index].1.as_ref()
    }

    pub fn get_mut(&mut self, list: &List, serial: u64) -> Option<&mut T> {
        let (chunk, index) = self.find(list, serial)?;
        self.chunk_mut(chunk).entries[index].1.as_mut()
    }

    /// Takes an item, and tells whether that ended the list.
    pub fn remove(&mut self, list: &mut List, serial: u64) -> Option<(T, bool)> {
        let (chunk, index) = self.find(list, serial)?;
        let item = self.chunk_mut(chunk).entries[index].1.take()?;
        list.gaps += 1;
        self.trim(list);
        if 2 * list.gaps > list.end - list.start {
            self.close_gaps(list);
        }
        Some((item, list.is_empty()))
    }

    pub fn iter(&self, list: List) -> impl Iterator<Item = (u64, &T)> {
        let mut chunk = list.head;
        (list.start..list.end).filter_map(move |number| {
            let Chunk { entries, next, .. } = self.chunk(chunk);
            if (number + 1) % CHUNK == 0 {
                chunk = *next;
            }
            let (serial, item) = &entries[number % CHUNK];
            Some((*serial, item.as_ref()?))
        })
    }

    fn extend(&mut self, list: &mut List) {
        let (previous, mut number) = (list.tail, list.end / CHUNK - 1);
        let (mut back, target) = (previous, far_back(number + 1));
        // A link to a chunk that has already left the list is never followed.
        while number > target && target >= list.start / CHUNK {
            (back, number) = (self.chunk(back).far_back, far_back(number));
        }
        list.tail = self.take_chunk();
        self.chunk_mut(previous).next = list.tail;
        let chunk = self.chunk_mut(list.tail);
        (chunk.previous, chunk.far_back) = (previous, back);
    }

    /// Searches back from the tail, in long strides where those do not overshoot.
    fn find(&self, list: &List, serial: u64) -> Option<(ChunkId, usize)> {
        let is_after = |chunk: ChunkId| self.chunk(chunk).entries[0].0 > serial;
        let (mut chunk, mut number, first) =
            (list.tail, (list.end - 1) / CHUNK, list.start / CHUNK);
        while number > first && is_after(chunk) {
            let links = self.chunk(chunk);
            (chunk, number) = if far_back(number) >= first && is_after(links.far_back) {
                (links.far_back, far_back(number))
            } else {
                (links.previous, number - 1)
            };
        }
        let is_sought = |entry: &(u64, Option<T>)| entry.0 == serial && entry.1.is_some();
        Some((chunk, self.chunk(chunk).entries.iter().position(is_sought)?))
    }

    #[inline(always)]
    fn pop_entry(&mut self, list: &mut List) -> (u64, Option<T>) {
        let head = list.head;
        let (serial, item) = &mut self.chunk_mut(head).entries[list.start % CHUNK];
        let entry = (*serial, item.take());
        list.start += 1;
        if list.start % CHUNK == 0 || list.is_empty() {
            let free = mem::replace(&mut self.free, head);
            list.head = mem::replace(&mut self.chunk_mut(head).next, free);
            self.used -= 1;
        }
        entry
    }

    fn trim(&mut self, list: &mut List) {
        while list.gaps > 0 && self.chunk(list.head).entries[list.start % CHUNK].1.is_none() {
            self.pop_entry(list);
            list.gaps -= 1;
        }
    }

    #[cold]
    fn close_gaps(&mut self, list: &mut List) {
        // The spare chunk that this may take is no sign of a load coming back.
        let needed_again = self.needed_again;
        let (serial, item, _) = self.pop(list);
        let mut closed = self.start(serial, item);
        while !list.is_empty() {
            let (serial, item, _) = self.pop(list);
            self.push(&mut closed, serial, item);
        }
        (*list, self.needed_again) = (closed, needed_again);
    }

    fn take_chunk(&mut self) -> ChunkId {
        self.used += 1;
        if let Some(free) = self.chunks.get(self.free.0 as usize) {
            return mem::replace(&mut self.free, free.next);
        }
        self.needed_again = self.needed_again.max(self.used.min(self.released));
        let (entries, none) = (array::from_fn(|_| (0, None)), Self::NONE);
        self.chunks.push(Chunk { entries, next: none, previous: none, far_back: none });
        ChunkId(u32::try_from(self.chunks.len()).expect("there are under 2³² chunks") - 1)
    }

    fn chunk(&self, id: ChunkId) -> &Chunk<T> {
        &self.chunks[id.0 as usize]
    }

    fn chunk_mut(&mut self, id: ChunkId) -> &mut Chunk<T> {
        &mut self.chunks[id.0 as usize]
    }
}

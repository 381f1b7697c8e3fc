//! The inputs of a run, each in seven bytes more than its event.

use alloc::collections::VecDeque;
use core::iter;

use crate::sim::Input;
use crate::time::{Tick, Ticks};

/// The log grows by chunks, so that it never copies much and has little room to spare.
const CHUNK: usize = 512;

/// An input's fraction of its tick in 30 bits, and the ticks since the input before it in 26.
#[derive(Clone, Copy, Debug)]
struct When([u8; 7]);

impl When {
    const LONGEST_GAP: Ticks = Ticks::new((1 << 26) - 1);

    fn new(gap: Ticks, billionths: u32) -> Self {
        let [bytes @ .., _] = (gap.get() << 30 | u64::from(billionths)).to_le_bytes();
        Self(bytes)
    }

    fn bits(self) -> u64 {
        let [a, b, c, d, e, f, g] = self.0;
        u64::from_le_bytes([a, b, c, d, e, f, g, 0])
    }

    fn gap(self) -> Ticks {
        Ticks::new(self.bits() >> 30)
    }

    fn billionths(self) -> u32 {
        (self.bits() & ((1 << 30) - 1)) as u32
    }
}

/// Never empty.
#[derive(Clone, Debug)]
struct Chunk<E> {
    /// The number and tick of its first input, whose gap does not count.
    first: u64,
    tick: Tick,
    whens: VecDeque<When>,
    events: VecDeque<E>,
}

impl<E> Chunk<E> {
    fn ticks(&self) -> impl Iterator<Item = Tick> {
        let mut tick = self.tick;
        iter::once(tick).chain(self.whens.iter().skip(1).map(move |when| {
            tick += when.gap();
            tick
        }))
    }

    fn bytes(&self) -> usize {
        self.whens.capacity() * size_of::<When>()
            + self.events.capacity().saturating_mul(size_of::<E>())
    }
}

/// A place in a log: the number of an input, and its tick if it has been logged.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    pub number: u64,
    pub due: Option<Tick>,
}

/// Inputs are numbered from the start of the run, also when the oldest have been forgotten.
#[derive(Clone, Debug)]
pub(crate) struct InputLog<E> {
    chunks: VecDeque<Chunk<E>>,
    /// The number of the next input, and the tick of the last.
    end: u64,
    last_tick: Tick,
    heap_of: fn(&E) -> usize,
    bytes: usize,
}

impl<E> InputLog<E> {
    /// `heap_of` says how many bytes an event holds outside itself.
    pub const fn new(heap_of: fn(&E) -> usize) -> Self {
        Self { chunks: VecDeque::new(), end: 0, last_tick: Tick::ZERO, heap_of, bytes: 0 }
    }

    pub fn end(&self) -> u64 {
        self.end
    }

    pub fn bytes(&self) -> usize {
        self.bytes + self.chunks.capacity() * size_of::<Chunk<E>>()
    }

    /// Its tick must not be before the last one's.
    pub fn push(&mut self, input: Input<E>) {
        let (tick, billionths) = (input.tick(), input.billionths());
        let gap = self.last_tick.until(tick);
        if self.chunks.back().is_none_or(|last| last.whens.len() >= CHUNK)
            || gap > When::LONGEST_GAP
        {
            let (whens, events) = Default::default();
            self.chunks.push_back(Chunk { first: self.end, tick, whens, events });
        }
        let (chunk, event) = (self.chunks.back_mut().expect("there is one"), input.into_event());
        self.bytes = self.bytes - chunk.bytes() + (self.heap_of)(&event);
        chunk.whens.push_back(When::new(gap.min(When::LONGEST_GAP), billionths));
        chunk.events.push_back(event);
        self.bytes += chunk.bytes();
        (self.end, self.last_tick) = (self.end + 1, tick);
    }

    pub fn cursor(&self, number: u64) -> Cursor {
        let due = self.find(number).and_then(|(chunk, index)| chunk.ticks().nth(index));
        Cursor { number, due }
    }

    /// The number of the first input at or after `tick`.
    pub fn count_before(&self, tick: Tick) -> u64 {
        let earlier = self.chunks.partition_point(|chunk| chunk.tick < tick);
        match earlier.checked_sub(1).map(|index| &self.chunks[index]) {
            Some(chunk) => chunk.first + chunk.ticks().take_while(|own| *own < tick).count() as u64,
            None => self.chunks.front().map_or(self.end, |chunk| chunk.first),
        }
    }

    /// The input at `cursor`, which then moves on.
    pub fn next(&self, cursor: &mut Cursor) -> Option<Input<&E>> {
        let (tick, (chunk, index)) = cursor.due.zip(self.find(cursor.number))?;
        *cursor = match chunk.whens.get(index + 1) {
            Some(next) => Cursor { number: cursor.number + 1, due: Some(tick + next.gap()) },
            None => self.cursor(cursor.number + 1),
        };
        Some(Input::within(tick, chunk.whens[index].billionths(), &chunk.events[index]))
    }

    pub fn iter_from(&self, number: u64) -> impl Iterator<Item = Input<&E>> + Clone {
        let mut cursor = self.cursor(number);
        iter::from_fn(move || self.next(&mut cursor))
    }

    pub fn pop_front(&mut self) -> Option<Input<E>> {
        let chunk = self.chunks.front_mut()?;
        let (when, event) = chunk.whens.pop_front().zip(chunk.events.pop_front())?;
        self.bytes -= (self.heap_of)(&event);
        let input = Input::within(chunk.tick, when.billionths(), event);
        match chunk.whens.front() {
            Some(next) => (chunk.first, chunk.tick) = (chunk.first + 1, chunk.tick + next.gap()),
            None => self.bytes -= self.chunks.pop_front()?.bytes(),
        }
        Some(input)
    }

    pub fn forget_before(&mut self, number: u64) {
        while let Some(chunk) = self.chunks.front().filter(|chunk| chunk.first < number) {
            if chunk.first + chunk.whens.len() as u64 <= number {
                self.bytes -= self.bytes_with_heap(chunk);
                self.chunks.pop_front();
            } else {
                self.pop_front();
            }
        }
    }

    pub fn forget_from(&mut self, number: u64) {
        while let Some(chunk) = self.chunks.back().filter(|chunk| chunk.first >= number) {
            self.bytes -= self.bytes_with_heap(chunk);
            self.chunks.pop_back();
        }
        self.end = self.end.min(number);
        if let Some(chunk) = self.chunks.back_mut() {
            let kept = (self.end - chunk.first) as usize;
            chunk.whens.truncate(kept);
            self.bytes -=
                chunk.events.drain(kept..).map(|event| (self.heap_of)(&event)).sum::<usize>();
            self.last_tick = chunk.ticks().last().unwrap_or(chunk.tick);
        }
    }

    fn bytes_with_heap(&self, chunk: &Chunk<E>) -> usize {
        chunk.bytes() + chunk.events.iter().map(self.heap_of).sum::<usize>()
    }

    fn find(&self, number: u64) -> Option<(&Chunk<E>, usize)> {
        let later = self.chunks.partition_point(|chunk| chunk.first <= number);
        let chunk = &self.chunks[later.checked_sub(1).filter(|_| number < self.end)?];
        Some((chunk, (number - chunk.first) as usize))
    }
}

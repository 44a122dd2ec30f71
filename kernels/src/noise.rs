//! Counter-based noise: a value depends on its seed, stream and element, and on nothing drawn before it.
//!
//! The hash is `pcg4d` (Jarzynski and Olano 2020), which needs only the 32-bit integers that WGSL has.

/// Four random words for one element of one stream.
pub fn words(seed: u64, stream: u32, element: u32) -> [u32; 4] {
    let mut v = [seed as u32, (seed >> 32) as u32, stream, element]
        .map(|word| word.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    for round in 0..2 {
        v[0] = v[0].wrapping_add(v[1].wrapping_mul(v[3]));
        v[1] = v[1].wrapping_add(v[2].wrapping_mul(v[0]));
        v[2] = v[2].wrapping_add(v[0].wrapping_mul(v[1]));
        v[3] = v[3].wrapping_add(v[1].wrapping_mul(v[2]));
        if round == 0 {
            v = v.map(|word| word ^ (word >> 16));
        }
    }
    v
}

/// The top 23 bits of a word as a number strictly between 0 and 1.
pub fn unit(word: u32) -> f32 {
    ((word >> 9) as f32 + 0.5) / (1 << 23) as f32
}

/// A standard normal value, by the Box-Muller transform.
pub fn gaussian(seed: u64, stream: u32, element: u32) -> f32 {
    let [radius, angle, ..] = words(seed, stream, element);
    (-2.0 * libm::logf(unit(radius))).sqrt() * libm::cosf(std::f32::consts::TAU * (unit(angle) - 0.5))
}

/// Draws the elements of one stream in turn.
#[derive(Clone, Debug)]
pub struct Random {
    seed: u64,
    stream: u32,
    drawn: u32,
}

impl Random {
    /// Starts a stream at its first element.
    pub fn new(seed: u64, stream: u32) -> Self {
        Self { seed, stream, drawn: 0 }
    }

    fn advance(&mut self) -> u32 {
        self.drawn = self.drawn.wrapping_add(1);
        self.drawn
    }

    /// Uniform between `low` and `high`.
    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * unit(words(self.seed, self.stream, self.advance())[3])
    }

    /// Uniform over `0..count`.
    pub fn below(&mut self, count: usize) -> usize {
        ((u64::from(words(self.seed, self.stream, self.advance())[3]) * count as u64) >> 32) as usize
    }

    /// True with the given probability.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.range(0.0, 1.0) < probability
    }

    /// One of `options`, each equally likely.
    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    /// Puts the items in random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.below(last + 1)));
    }

    /// Standard normal.
    pub fn gaussian(&mut self) -> f32 {
        gaussian(self.seed, self.stream, self.advance())
    }
}

//! A decoded image, with its values as they were stored.

pub struct Pixels {
    pub columns: u32,
    pub rows: u32,
    /// Grey or red, green and blue; then perhaps alpha.
    pub channels: usize,
    /// One, or two with the high byte first.
    pub sample_bytes: usize,
    pub(super) bytes: Vec<u8>,
}

impl Pixels {
    pub fn has_colour(&self) -> bool {
        self.channels >= 3
    }

    pub fn has_alpha(&self) -> bool {
        self.channels.is_multiple_of(2)
    }

    /// Converts one channel of every pixel, given with 65535 for full.
    pub fn map_channel<T>(&self, channel: usize, convert: impl Fn(u16) -> T) -> Vec<T> {
        if (self.channels, self.sample_bytes) == (1, 2) {
            // The usual heightmap, in a form that the compiler can vectorise.
            return self.bytes.as_chunks().0.iter().map(|&pair| convert(u16::from_be_bytes(pair))).collect();
        }
        self.each().map(|pixel| convert(self.sample(pixel, channel))).collect()
    }

    /// Red, green and blue of every pixel. The image must have colour.
    pub fn colours(&self) -> impl Iterator<Item = [u16; 3]> {
        self.each().map(|pixel| [0, 1, 2].map(|channel| self.sample(pixel, channel)))
    }

    /// The column and row of the first pixel that is not grey.
    pub fn first_coloured(&self) -> Option<(usize, usize)> {
        if !self.has_colour() {
            return None;
        }
        let at = self.colours().position(|[red, green, blue]| red != green || red != blue)?;
        Some((at % self.columns as usize, at / self.columns as usize))
    }

    fn each(&self) -> impl Iterator<Item = &[u8]> {
        self.bytes.chunks_exact(self.channels * self.sample_bytes)
    }

    /// An 8-bit sample serves as both bytes, which takes 255 to 65535.
    #[inline]
    fn sample(&self, pixel: &[u8], channel: usize) -> u16 {
        let first = channel * self.sample_bytes;
        u16::from_be_bytes([pixel[first], pixel[first + self.sample_bytes - 1]])
    }
}

//! Between sRGB bytes and linear light, by look-up table.

use std::sync::LazyLock;

/// Fine enough that every byte survives the round trip.
const STEPS: usize = 1 << 13;

pub struct Gamma {
    linear: [f32; 256],
    encoded: [u8; STEPS],
}

pub static GAMMA: LazyLock<Gamma> = LazyLock::new(|| {
    let decode = |v: f32| if v <= 0.04045 { v / 12.92 } else { libm::powf((v + 0.055) / 1.055, 2.4) };
    let mut encoded = [0; STEPS];
    for byte in 1..=255 {
        encoded[(decode((f32::from(byte) - 0.5) / 255.0) * (STEPS - 1) as f32).ceil() as usize..].fill(byte);
    }
    Gamma { linear: std::array::from_fn(|byte| decode(byte as f32 / 255.0)), encoded }
});

impl Gamma {
    pub fn linear(&self, byte: u8) -> f32 {
        self.linear[usize::from(byte)]
    }

    pub fn byte(&self, linear: f32) -> u8 {
        self.encoded[((linear * (STEPS - 1) as f32 + 0.5) as usize).min(STEPS - 1)]
    }

    /// Linear light in 8,192ths.
    pub fn fixed(&self, byte: u8) -> i16 {
        (self.linear(byte) * (STEPS - 1) as f32 + 0.5) as i16
    }

    /// The remainder only spares a check of the index.
    pub fn byte_of_fixed(&self, linear: i16) -> u8 {
        self.encoded[linear as usize % STEPS]
    }
}

#[cfg(test)]
mod tests {
    use super::GAMMA;

    #[test]
    fn every_byte_survives_and_half_is_188() {
        for byte in 0..=255 {
            assert_eq!(GAMMA.byte(GAMMA.linear(byte)), byte);
            assert_eq!(GAMMA.byte_of_fixed(GAMMA.fixed(byte)), byte);
        }
        assert_eq!(GAMMA.byte(0.5), 188);
    }
}

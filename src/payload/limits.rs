//! The game's limits.

pub const SKAN_BYTES: usize = 32 << 20;
pub const SECTIONS: usize = 8;
pub const VERTICES: usize = 12_000;
pub const SECTION_INDICES: usize = 72_000;
pub const CLIPS: usize = 16;
pub const CLIP_NAME_BYTES: usize = 16;
pub const FRAMES: usize = 120;
pub const CLIP_SECONDS: f32 = 60.0;
pub const TEXTURE_SIDE: u32 = 512;
pub const COATS: usize = 16;
pub const AIM_GROUPS: usize = 8;
pub const AIM_DEGREES: f32 = 45.0;
pub const AIM_RIG_BYTES: usize = 64 << 10;
pub const AIM_VERTICES: usize = 4096;
pub const GROUND_RIG_BYTES: usize = 512 << 10;
pub const LEG_VERTICES: usize = 4096;
pub const SOLE_VERTICES: usize = 256;
pub const SOLE_TRIANGLES: usize = 512;
/// Both ends are excluded.
pub const LEG_HEIGHT_CM: (f32, f32) = (5.0, 100.0);
/// The low end is excluded.
pub const STRIDE_CM: (f32, f32) = (10.0, 150.0);
pub const STANCE: (f32, f32) = (0.2, 0.9);
pub const LIFT_CM: f32 = 30.0;

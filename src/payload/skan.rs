//! SKAN version 1: baked vertex frames.

use crate::math::{Triangle, Vec2, Vec3};

#[derive(Debug, Clone, PartialEq)]
pub struct Skan {
    pub sections: Vec<Section>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Section {
    pub rest: Vec<Sample>,
    pub uvs: Vec<Vec2>,
    /// Clockwise from the front.
    pub triangles: Vec<Triangle>,
    pub clips: Vec<Clip>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Clip {
    pub name: String,
    pub seconds: f32,
    pub looping: bool,
    /// Each holds one sample a vertex.
    pub frames: Vec<Vec<Sample>>,
}

/// One vertex in one pose.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sample {
    pub position: Vec3,
    pub normal: Vec3,
}

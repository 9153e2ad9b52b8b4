//! All that knows how earlier releases stored things. Each part turns such data into today's as it is read.

pub mod pipeline;
pub mod project;

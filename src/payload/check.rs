//! Every rule that the game, or good looks, impose on a payload.

use super::Payload;

/// One line for each broken rule, naming the file, the section, the clip and the limit.
pub fn faults(_payload: &Payload) -> Vec<String> {
    todo!()
}

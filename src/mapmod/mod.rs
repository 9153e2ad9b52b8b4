//! From payloads to a playable mod, and a home for it on a map.

//! Reading boards as people write them.

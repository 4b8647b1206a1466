//! What threshold gives a layer its `coverage`.

pub mod curves;
#[cfg(test)]
mod measure;

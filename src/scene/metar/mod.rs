//! A sky from an aviation weather report: a METAR, a SPECI, or the first period of a TAF.

mod groups;
mod report;
mod sky;

pub use report::Report;

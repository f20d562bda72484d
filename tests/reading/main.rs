//! The reader, against replies written for these tests and model-labelled.

mod cases;
mod interface;
mod robustness;

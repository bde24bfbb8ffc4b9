//! A trained network, and the file that it is kept in.
//!
//! A file has the unit of its weights as an `f32`, and then each table: the length of its data as
//! a `u32`, and that data, compressed by deflate. Numbers are little-endian. A table's data is the
//! low bytes of all its numbers, and then the high bytes. A number is the weight's difference from
//! the same weight one stage earlier, with its sign in the lowest bit.

use std::iter::once;

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_slice_iter_to_slice;

use super::packed::PackedBoard;
use super::shape::Shape;

/// Gives the points that are still to come after an afterstate, in play without search.
#[derive(PartialEq)]
pub struct Network {
    shape: &'static Shape,
    /// The points that a weight of 1 stands for.
    unit: f32,
    weights: Vec<i16>,
}

impl Network {
    /// `weights` has [`Shape::weight_count`] entries.
    pub fn new(shape: &'static Shape, unit: f32, weights: Vec<i16>) -> Network {
        assert_eq!(weights.len(), shape.weight_count());
        Network {
            shape,
            unit,
            weights,
        }
    }

    pub(super) fn shape(&self) -> &'static Shape {
        self.shape
    }

    #[inline]
    pub(super) fn value(&self, after: PackedBoard) -> f32 {
        let selection = self.shape.select(after, self.shape.stage(after));
        self.unit * selection.sum(&self.weights)
    }

    /// The network's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = self.unit.to_le_bytes().to_vec();
        let table_len = self.shape.table_len();
        for start in (0..self.weights.len()).step_by(table_len) {
            let mut data = vec![0; 2 * table_len];
            let (low, high) = data.split_at_mut(table_len);
            for (offset, index) in (start..start + table_len).enumerate() {
                let earlier = one_stage_earlier(self.shape, &self.weights, index);
                let difference = self.weights[index].wrapping_sub(earlier);
                [low[offset], high[offset]] =
                    ((difference << 1) ^ (difference >> 15)).to_le_bytes();
            }
            let compressed = compress_to_vec(&data, 10);
            file.extend((compressed.len() as u32).to_le_bytes());
            file.extend(compressed);
        }
        file
    }

    /// `None` if this is not the file of a network of this shape.
    pub fn from_bytes(shape: &'static Shape, file: &[u8]) -> Option<Network> {
        let (unit, mut rest) = file.split_first_chunk()?;
        let table_len = shape.table_len();
        let mut weights = Vec::with_capacity(shape.weight_count());
        // One buffer serves all tables, since the allocator keeps the memory of those that it frees.
        let mut data = vec![0; 2 * table_len];
        while let Some((length, after_length)) = rest.split_first_chunk() {
            let length = u32::from_le_bytes(*length) as usize;
            let (compressed, after_table) = after_length.split_at_checked(length)?;
            let filled = decompress_slice_iter_to_slice(&mut data, once(compressed), false, true);
            let (low, high) = data[..filled.ok()?].split_at_checked(table_len)?;
            for (&low, &high) in low.iter().zip(high) {
                let number = u16::from_le_bytes([low, high]);
                let difference = (number >> 1) as i16 ^ -((number & 1) as i16);
                let earlier = one_stage_earlier(shape, &weights, weights.len());
                weights.push(earlier.wrapping_add(difference));
            }
            rest = after_table;
        }
        let is_whole = weights.len() == shape.weight_count();
        is_whole.then(|| Network::new(shape, f32::from_le_bytes(*unit), weights))
    }
}

#[inline]
fn one_stage_earlier(shape: &Shape, weights: &[i16], index: usize) -> i16 {
    let earlier = index.checked_sub(shape.stage_len());
    earlier.map_or(0, |index| weights[index])
}

//! A trained network's weights, and the file that they are kept in.
//!
//! The file has the unit of its weights as an `f32`, and then blocks of weights: the length of a
//! block's data as a `u32`, and that data, compressed by deflate. Numbers are little-endian. The
//! data is the low bytes of the block's weights, and then the high bytes. A weight has its sign in
//! the lowest bit.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::shape::{Selection, Shape};

/// Small blocks keep the memory that unpacking takes small.
const BLOCK: usize = 1 << 16;

/// The weights of an n-tuple network, as whole multiples of a unit.
#[derive(PartialEq)]
pub struct Network {
    unit: f32,
    weights: Vec<i16>,
}

impl Network {
    /// Rounds weights to multiples of `unit`.
    pub fn rounded(weights: &[f32], unit: f32) -> Network {
        let in_units = |weight: &f32| (weight / unit).round() as i16;
        let weights = weights.iter().map(in_units).collect();
        Network { unit, weights }
    }

    /// Returns the sum of the selected weights.
    #[inline]
    pub fn sum(&self, selection: &Selection) -> f32 {
        let weight = |&index: &u32| i32::from(self.weights[index as usize]);
        self.unit * selection.indices().iter().map(weight).sum::<i32>() as f32
    }

    /// Returns the contents of the network's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = self.unit.to_le_bytes().to_vec();
        for block in self.weights.chunks(BLOCK) {
            let bytes =
                |&weight: &i16| <(u8, u8)>::from(((weight << 1) ^ (weight >> 15)).to_le_bytes());
            let (low, high): (Vec<u8>, Vec<u8>) = block.iter().map(bytes).unzip();
            let compressed = compress_to_vec(&[low, high].concat(), 10);
            file.extend((compressed.len() as u32).to_le_bytes());
            file.extend(compressed);
        }
        file
    }

    /// Reads a network's file. Returns `None` if it is not one of this shape.
    pub fn from_bytes(shape: &Shape, file: &[u8]) -> Option<Network> {
        let (unit, mut rest) = file.split_first_chunk()?;
        let mut weights = Vec::with_capacity(shape.weight_count());
        while let Some((length, after_length)) = rest.split_first_chunk() {
            let length = u32::from_le_bytes(*length) as usize;
            let (compressed, after_block) = after_length.split_at_checked(length)?;
            let data = decompress_to_vec_with_limit(compressed, 2 * BLOCK).ok()?;
            let (low, high) = data.split_at(data.len() / 2);
            weights.extend(low.iter().zip(high).map(|(&low, &high)| {
                let number = u16::from_le_bytes([low, high]);
                (number >> 1) as i16 ^ -((number & 1) as i16)
            }));
            rest = after_block;
        }
        let unit = f32::from_le_bytes(*unit);
        (weights.len() == shape.weight_count()).then_some(Network { unit, weights })
    }
}

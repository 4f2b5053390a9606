//! Reading the checkpoints and shards of earlier releases.

use glam::DVec4;
use serde::Deserialize;

use super::checkpoint::read_sums;
use super::fingerprint::Checksum;
use super::record::attribute;
use crate::formats::Layers;
use crate::{Ledger, Schedule};

/// In format 1 an adaptive render counted its samples by tiles, and ended with two films that were no part of its image.
pub fn from_format_1(layers: &Layers) -> Result<(Ledger, Vec<Vec<DVec4>>), String> {
    const TILE_SIDE: u32 = 8;
    const SPARE_FILMS: usize = 2;
    #[derive(Deserialize)]
    struct Tiled {
        /// Each one's samples and goal.
        tiles: Vec<[u32; 2]>,
    }

    let (mut ledger, Tiled { tiles }): (Ledger, _) =
        (attribute(layers, "ledger")?, attribute(layers, "ledger")?);
    let counts = [&[ledger.samples.start, ledger.samples.end], tiles.as_flattened()].concat();
    let mut sums = read_sums(layers, Checksum::default().list(&counts))?;
    if ledger.settings.adaptive {
        let [width, height] = layers.size;
        let tile = |x, y| tiles.get((y / TILE_SIDE * width.div_ceil(TILE_SIDE) + x / TILE_SIDE) as usize);
        let pixels = (0..height).flat_map(|y| (0..width).filter_map(move |x| tile(x, y)));
        ledger.schedule = Schedule::new(pixels.map(|&[samples, _]| samples).collect());
        sums.truncate(sums.len().saturating_sub(SPARE_FILMS));
    }
    Ok((ledger, sums))
}

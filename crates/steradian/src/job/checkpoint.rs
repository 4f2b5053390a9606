//! A render's exact sums, kept in an EXR beside its image. `docs/long-renders.md` describes the format.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use glam::{DVec4, Vec3};
use serde::Serialize;

use super::fingerprint::{Checksum, Fingerprint};
use super::record::{attribute, attributes};
use super::rendering::read_aov;
use super::{Rendering, Shard, migration};
use crate::formats::{Channel, Layers};
use crate::{Accumulation, Aov, Error, Films, Ledger, Schedule};

/// Raised when a file that is written today could no longer be read as it was meant.
const FORMAT: u32 = 2;
/// The channels of an adaptive render's [`Schedule`].
const SCHEDULE: [&str; 2] = ["schedule.samples", "schedule.lags"];

/// The contents of a checkpoint, or of a shard.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    /// The samples so far.
    pub accumulation: Accumulation,
    /// The share of a render that they belong to, if it is not whole.
    pub shard: Option<Shard>,
    /// Every back end that drew some.
    pub backends: BTreeSet<String>,
    pub(super) scene: Fingerprint,
    pub(super) aovs: BTreeMap<Aov, Vec<Vec3>>,
}

/// The attributes that a checkpoint has besides its record.
#[derive(Serialize)]
struct State<'a> {
    state_format: u32,
    scene: &'a Fingerprint,
    ledger: &'a Ledger,
    checksum: u32,
}

impl Checkpoint {
    /// Reads and checks a file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::decode(&Layers::read(&path)?).map_err(|reason| Error::refused(path.as_ref(), reason))
    }

    /// The image so far, with the layers that the file has.
    pub fn rendering(mut self) -> Result<Rendering, Error> {
        let aovs: Vec<_> = self.aovs.keys().copied().collect();
        let mut rendering = Rendering::of(self.accumulation.films(), &aovs, self.backends, self.shard)?;
        self.aovs.retain(|aov, _| aov.is_of_surface());
        rendering.aovs.append(&mut self.aovs);
        Ok(rendering)
    }

    fn decode(layers: &Layers) -> Result<Self, String> {
        let (ledger, sums) = match attribute(layers, "state_format")? {
            Some(1) => migration::from_format_1(layers)?,
            Some(FORMAT) => read_state(layers)?,
            Some(format) => {
                return Err(format!(
                    "it has checkpoint format {format}, and this release reads up to {FORMAT}"
                ));
            }
            None => return Err("this is an image, but not a checkpoint or a shard".into()),
        };
        Ok(Self {
            accumulation: Accumulation::new(ledger, sums).map_err(|error| error.to_string())?,
            shard: attribute(layers, "shard")?,
            backends: attribute(layers, "backends")?,
            scene: attribute(layers, "scene")?,
            aovs: Aov::ALL.into_iter().filter_map(|aov| Some((aov, read_aov(layers, aov)?))).collect(),
        })
    }
}

/// The channels and attributes that make an image a checkpoint.
pub fn state_layers(films: Films, scene: &Fingerprint) -> Result<Layers, Error> {
    let (mut layers, mut checksum) = (Layers::default(), checksum_of(films.ledger));
    for (film, sums) in films.sums().enumerate() {
        let sums = sums?;
        for (component, [high, low]) in channel_names(film).into_iter().enumerate() {
            let bits = sums.iter().map(|sum| sum[component].to_bits());
            layers
                .channels
                .insert(high, Channel::Integers(bits.clone().map(|bits| (bits >> 32) as u32).collect()));
            layers.channels.insert(low, Channel::Integers(bits.map(|bits| bits as u32).collect()));
        }
        checksum = checksum.list(&sums);
    }
    // A list with an entry for each pixel is too long for a header.
    let mut ledger = films.ledger.clone();
    let lists = [&mut ledger.schedule.samples, &mut ledger.schedule.lags].map(std::mem::take);
    for (name, list) in SCHEDULE.into_iter().zip(lists).filter(|(_, list)| !list.is_empty()) {
        layers.channels.insert(name.into(), Channel::Integers(list));
    }
    let state = State { state_format: FORMAT, scene, ledger: &ledger, checksum: checksum.finish() };
    layers.metadata.extend(attributes(&state));
    Ok(layers)
}

fn read_state(layers: &Layers) -> Result<(Ledger, Vec<Vec<DVec4>>), String> {
    let mut ledger: Ledger = attribute(layers, "ledger")?;
    [ledger.schedule.samples, ledger.schedule.lags] =
        SCHEDULE.map(|name| layers.integers(name).unwrap_or_default().to_vec());
    let sums = read_sums(layers, checksum_of(&ledger))?;
    Ok((ledger, sums))
}

/// Every film, if the file's checksum is that of its counts followed by those.
pub fn read_sums(layers: &Layers, of_counts: Checksum) -> Result<Vec<Vec<DVec4>>, String> {
    let sums: Vec<_> = (0..).map_while(|film| read_film(layers, film)).collect();
    let checksum = sums.iter().fold(of_counts, |checksum, film| checksum.list(film));
    if checksum.finish() != attribute::<u32>(layers, "checksum")? {
        return Err("its sums are damaged, or another program has rewritten it".into());
    }
    Ok(sums)
}

fn read_film(layers: &Layers, film: usize) -> Option<Vec<DVec4>> {
    let mut sums = Vec::new();
    for (component, [high, low]) in channel_names(film).iter().enumerate() {
        let (high, low) = (layers.integers(high)?, layers.integers(low)?);
        sums.resize(high.len(), DVec4::ZERO);
        for (sum, (&high, &low)) in sums.iter_mut().zip(high.iter().zip(low)) {
            sum[component] = f64::from_bits(u64::from(high) << 32 | u64::from(low));
        }
    }
    Some(sums)
}

/// EXR has no `f64`, so each is stored as the two halves of its bits.
fn channel_names(film: usize) -> [[String; 2]; 4] {
    ["R", "G", "B", "A"].map(|channel| ["high", "low"].map(|half| format!("sum{film}_{half}.{channel}")))
}

fn checksum_of(ledger: &Ledger) -> Checksum {
    let Schedule { step, samples, lags, .. } = &ledger.schedule;
    Checksum::default().list(&[ledger.samples.start, ledger.samples.end, *step]).list(samples).list(lags)
}

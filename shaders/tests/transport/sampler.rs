//! Random numbers: stratified within a pair, and independent between pairs, pixels and seeds.

use std::collections::HashSet;

use glam::{UVec2, uvec2, vec2};
use steradian_shaders::scalar::*;
use steradian_shaders::*;

use crate::chi_square::{self, Random};

fn sampler(options: u32, seed: u32) -> Bindings<'static> {
    Bindings {
        settings: Settings { options, seed, ..Settings::default() },
        sobol: &sobol::TABLE,
        ..Bindings::default()
    }
}

#[test]
fn aligned_runs_of_sobol_samples_fill_every_elementary_interval_once() {
    let b = &sampler(0, 7);
    for (pair, start, log_count) in
        [(0, 0u32, 4), (1, 0, 10), (5, 3 << 8, 8), (9, 5 << 16, 12), (99, 1 << 31, 6)]
    {
        let point = |index| random_bits(b, open_stream(b, uvec2(3, pair), start + index), pair).as_u64vec2();
        for x_bits in 0..=log_count {
            let cell =
                |index| (point(index).x >> (32 - x_bits), point(index).y >> (32 - (log_count - x_bits)));
            assert_eq!((0..1 << log_count).map(cell).collect::<HashSet<_>>().len(), 1 << log_count);
        }
    }
}

#[test]
fn the_chain_is_stratified_in_each_dimension_and_across_its_links() {
    let (b, chain) = (&sampler(0, 7), [9, 16, 17, 24, 25, 32, 33]);
    assert_eq!(chain.map(|pair| chain_link(b, pair)), std::array::from_fn(|link| link as u32));
    let number = |index, dimension: usize| {
        random_bits(b, open_stream(b, uvec2(3, 4), index), chain[dimension / 2])[dimension % 2]
    };
    for first in 0..14 {
        assert_eq!((0..1024).map(|index| number(index, first) >> 22).collect::<HashSet<_>>().len(), 1024);
        for second in 0..first {
            let mut counts = [0; 16];
            (0..1024)
                .for_each(|i| counts[(number(i, first) >> 30 << 2 | number(i, second) >> 30) as usize] += 1);
            assert_eq!(counts, [64; 16], "dimensions {first} and {second}");
        }
    }
}

/// A pixel's mean is unbiased if each of its samples alone is uniform over all dimensions.
#[test]
fn numbers_are_uniform_and_independent_of_their_neighbours() {
    // Each case says how the second number differs from the first; with no difference, it is its partner.
    for options in [0, OPTION_INDEPENDENT_SAMPLES] {
        for (seed, step, index, pair) in [
            (0, UVec2::ZERO, 0, 0),
            (1, UVec2::ZERO, 0, 0),
            (0, UVec2::X, 0, 0),
            (0, UVec2::Y, 0, 0),
            (0, UVec2::ZERO, 0, 1),
            (0, UVec2::ZERO, 1, 5),
            (0, UVec2::ZERO, 0, 17),
        ] {
            let (b, other) = (&sampler(options, 0), &sampler(options, seed));
            let sample = |random: &mut Random| {
                let pixel = uvec2(random.bits(), random.bits()) >> 17u32;
                let first = random_pair(b, open_stream(b, pixel, 0), 0);
                let second = random_pair(other, open_stream(other, pixel + step, index), pair);
                Some(vec2(first.x, if second == first { second.y } else { second.x }) - 0.5)
            };
            chi_square::points(0.5, sample, |_| 1.0)
                .assert(format_args!("{:?}", (options, seed, step, index, pair)));
        }
    }
}

/// A short sequence has only its first points, so nothing averages out a flaw in how those are scrambled.
#[test]
fn the_first_points_are_uniform_in_every_pair_and_between_neighbouring_pairs() {
    let b = &sampler(0, 0);
    for (pair, index) in [0, 1, 8, 9, 16, 17, 24, 33, 41].into_iter().flat_map(|pair| [(pair, 0), (pair, 1)])
    {
        for onward in [0, 1] {
            let sample = |random: &mut Random| {
                let stream = open_stream(b, uvec2(random.bits(), random.bits()) >> 16u32, index);
                Some(
                    random_bits(b, stream, pair).y >> 28 << 4 | random_bits(b, stream, pair + onward).x >> 28,
                )
            };
            chi_square::choices(256, sample, |_| 1.0 / 256.0)
                .assert(format_args!("{:?}", (pair, index, onward)));
        }
    }
}

#[test]
fn one_pixel_has_no_correlation_between_its_pairs() {
    for options in [0, OPTION_INDEPENDENT_SAMPLES] {
        let (b, mut indices) = (&sampler(options, 0), 0..);
        let sample = |_: &mut Random| {
            let stream = open_stream(b, uvec2(5, 9), indices.next()?);
            Some(vec2(random_pair(b, stream, 5).x, random_pair(b, stream, 6).x) - 0.5)
        };
        chi_square::points(0.5, sample, |_| 1.0).assert(options);
    }
}

#[test]
fn no_number_is_one() {
    let b = &Bindings::default();
    assert!(to_unit(b, u32::MAX) < 1.0 && reuse(b, 0.75, 0.5, 0.25) < 1.0);
}

#[test]
fn a_chooser_stays_fair_after_more_choices_than_it_has_bits() {
    let b = &Bindings::default();
    let sample = |random: &mut Random| {
        let mut chooser = Chooser { u: random.unit(), spent: 1.0, spare: random.bits() };
        let choices = (0..40).map(|_| u32::from(choose(b, &mut chooser, 0.3)));
        Some(choices.fold(0, |last_six, choice| (last_six << 1 | choice) & 63))
    };
    let pmf = |bits: u32| 0.3f32.powi(bits.count_ones() as i32) * 0.7f32.powi(6 - bits.count_ones() as i32);
    chi_square::choices(64, sample, pmf).assert("the last six of forty");
}

//! Stopping on an error or a time.

use std::time::Duration;

use steradian::job::{Ending, Job, Run};
use steradian::{Accumulation, Aov, Budget, Outcome, Renderer, Scene, Settings};
use steradian_fixtures::{LAMP_BOX, MIRROR_GLASS};

use crate::support::*;

fn sample(job: Job, scene: Scene) -> (Ending, Run) {
    let mut run = Run::start(job, &CPU, scene, small(0)).unwrap();
    (run.sample(|_| {}).unwrap(), run)
}

fn to_error(error: f32, samples: u32) -> Job {
    Job { error: Some(error), samples, aovs: vec![Aov::Samples], ..Job::default() }
}

/// Work is counted in surfaces met, which unlike time is the same in every run.
#[test]
fn an_error_is_reached_with_less_work_than_by_uniform_sampling() {
    for (fixture, guiding) in [(&LAMP_BOX, true), (&LAMP_BOX, false), (&MIRROR_GLASS, true)] {
        let finish = |job, seed| {
            let settings = Settings { width: 64, height: 48, guiding, ..small(seed) };
            let mut run = Run::start(job, &CPU, load(fixture), settings).unwrap();
            run.sample(|_| {}).unwrap();
            (run.rendering().unwrap().record.relative_error.unwrap(), run.renderer().films().ledger.vertices)
        };
        let (mut uniform, mut adaptive) = (0, 0);
        for seed in 0..4 {
            let (target, uniform_work) = finish(with_errors(256), seed);
            let (error, work) = finish(to_error(target, 1 << 16), seed);
            assert!(error <= target);
            (uniform, adaptive) = (uniform + uniform_work, adaptive + work);
        }
        assert!(adaptive < uniform, "{}: {adaptive} against {uniform}", fixture.name);
    }
}

#[test]
fn going_on_to_lower_targets_gives_the_bits_of_asking_for_each_at_once() {
    for replicates in [2, 3, 8] {
        let settings = Settings { adaptive: true, replicates, ..small(0) };
        let [mut onward, mut afresh] = [(); 2].map(|()| Renderer::new(&CPU, lamp_box(), settings).unwrap());
        for target in [0.12, 0.118, 0.115, 0.1, 0.098, 0.07, 0.069] {
            afresh.reset().unwrap();
            for renderer in [&mut onward, &mut afresh] {
                assert_eq!(renderer.refine(target, 4096, &Budget::default()).unwrap(), Outcome::Finished);
            }
            assert!(onward.frame().unwrap() == afresh.frame().unwrap(), "{replicates}, {target}");
        }
    }
}

#[test]
fn raising_the_most_samples_adds_no_more_than_the_error_needs() {
    let settings = Settings { adaptive: true, ..small(0) }.with_aovs(&[]);
    let mut renderer = Renderer::new(&CPU, lamp_box(), settings).unwrap();
    let of_uniform = render(&with_errors(128), small(0)).record.relative_error.unwrap();
    // The first render ends at the limit in every pixel, in most, and in a few.
    for first in [0.5, 1.001, 1.2] {
        renderer.reset().unwrap();
        _ = renderer.refine(first * of_uniform, 128, &Budget::default()).unwrap();
        let target = 0.95 * renderer.last_error().unwrap();
        assert_eq!(renderer.refine(target, 4096, &Budget::default()).unwrap(), Outcome::Finished);
        assert!(renderer.last_error().unwrap() > 0.8 * target, "{first}");
    }
}

#[test]
fn an_error_out_of_reach_ends_at_the_most_samples() {
    for most in [2, 31, 100] {
        let (ending, mut run) = sample(to_error(1e-4, most), lamp_box());
        let counts = &run.rendering().unwrap().aovs[&Aov::Samples];
        assert_eq!((ending, counts.iter().map(|count| count.x as u32).max()), (Ending::Samples, Some(most)));
    }
}

#[test]
fn an_image_without_noise_ends_after_one_round() {
    let (ending, run) = sample(to_error(1e-4, 1 << 16), Scene::default());
    assert_eq!((ending, run.renderer().sample_count()), (Ending::Error, 32));
}

#[test]
fn pauses_and_moves_between_renderers_change_no_bit() {
    let settings = Settings { adaptive: true, ..small(0) }.with_aovs(&[Aov::Direct]);
    let [mut whole, mut broken] = [(); 2].map(|()| Renderer::new(&CPU, lamp_box(), settings).unwrap());
    let state = |renderer: &Renderer| Accumulation::try_from(renderer.films()).unwrap();
    assert_eq!(whole.refine(0.1, 4096, &Budget::default()).unwrap(), Outcome::Finished);
    let mut random = fastrand::Rng::with_seed(1);
    while broken
        .refine(0.1, 4096, &Budget { paths: Some(random.u64(..20_000)), ..Budget::default() })
        .unwrap()
        != Outcome::Finished
    {
        let saved = state(&broken);
        broken.reset().unwrap();
        broken.resume(&saved).unwrap();
    }
    assert!(state(&whole) == state(&broken));
}

#[test]
fn however_short_the_time_every_replicate_gets_a_sample() {
    for error in [None, Some(1e-4)] {
        let job = Job { time: Some(Duration::ZERO), error, ..with_errors(u32::MAX) };
        let (ending, mut run) = sample(job, lamp_box());
        assert_eq!((ending, run.rendering().unwrap().record.degrees_of_freedom), (Ending::Time, Some(7)));
    }
}

//! Splitting a render, and joining it again.

use std::path::PathBuf;

use steradian::compare::{Comparison, compare};
use steradian::job::{Job, Run, merge};
use steradian::{Aov, Backend, Device, Settings};
use tempfile::TempDir;

use crate::comparing::judge;
use crate::support::*;

fn write(folder: &TempDir, device: &Device, job: &Job, shard: [u32; 2], settings: Settings) -> PathBuf {
    let path = folder.path().join(format!("{}.exr", folder.path().read_dir().unwrap().count()));
    let job = Job { shard: Some(shard), ..job.clone() };
    job.render(device, lamp_box(), settings).unwrap().save_exr(&path).unwrap();
    path
}

#[test]
fn shards_in_any_order_hold_the_very_samples_of_one_render() {
    let folder = tempfile::tempdir().unwrap();
    for job in
        [Job { samples: 7, ..Job::default() }, Job { samples: 50, aovs: Aov::ALL.into(), ..Job::default() }]
    {
        let merged = merge(&[2, 0, 1].map(|index| write(&folder, &CPU, &job, [index, 3], small(0)))).unwrap();
        let whole = render(&job, small(0));
        let frames = [&merged, &whole].map(|rendering| rendering.frame.clone().into());
        assert!(compare(&frames[0], &frames[1], Comparison::ROUNDING / 100.0).unwrap().is_same());
        assert_eq!((merged.record.samples, merged.record.shard), (job.samples, None));
        assert!(merged.aovs.keys().eq(whole.aovs.keys()));
        for (a, b) in merged.aovs.values().flatten().zip(whole.aovs.values().flatten()) {
            assert!(a.abs_diff_eq(*b, 1e-5 * b.max_element().max(1.0)), "{a} and {b}");
        }
    }
}

#[test]
fn a_shard_of_the_first_format_is_joined_to_one_of_today() {
    let (folder, settings) = (tempfile::tempdir().unwrap(), Settings { width: 8, height: 6, ..small(0) });
    let old = folder.path().join("old.exr");
    std::fs::write(&old, steradian_fixtures::SHARD).unwrap();
    let merged = merge(&[old, write(&folder, &CPU, &with_errors(256), [1, 2], settings)]).unwrap();
    assert_eq!(merged.record.samples, 256);
    assert!(judge(&merged, &render(&with_errors(256), Settings { seed: 1, ..settings })).is_same());
}

#[test]
fn shards_of_different_back_ends_are_joined() {
    let Some(gpu) = or_skip(Device::open(Backend::Gpu)) else { return };
    let (folder, job) = (tempfile::tempdir().unwrap(), with_errors(64));
    let shards =
        [(&*CPU, 0), (&gpu, 1)].map(|(device, index)| write(&folder, device, &job, [index, 2], small(0)));
    let merged = merge(&shards).unwrap();
    assert!(merged.record.backends.iter().eq(["cpu", "gpu"]));
    assert!(judge(&merged, &render(&job, small(1))).is_same());
}

#[test]
fn duplicate_foreign_unfinished_and_missing_shards_are_named() {
    let (folder, job) = (tempfile::tempdir().unwrap(), with_errors(8));
    let shard = |shard, seed| write(&folder, &CPU, &job, shard, small(seed));
    let first = shard([0, 2], 0);
    assert_refused(merge(&[&first, &shard([0, 2], 0)]), "1.exr: it is a duplicate");
    assert_refused(merge(&[&first, &shard([1, 2], 7)]), "seed 7 (not 0)");
    assert_refused(merge(&[&first, &shard([1, 3], 0)]), "it is shard 1/3 of 8 samples");
    assert_refused(merge(&[shard([0, 5], 0), shard([3, 5], 0)]), "missing: 1, 2, 4");

    let (other, second) = (folder.path().join("other.exr"), Job { shard: Some([1, 2]), ..job.clone() });
    second.render(&CPU, brighten(lamp_box(), 1.01), small(0)).unwrap().save_exr(&other).unwrap();
    assert_refused(merge(&[&first, &other]), "other materials");
    Run::start(second, &CPU, lamp_box(), small(0)).unwrap().rendering().unwrap().save_exr(&other).unwrap();
    assert_refused(merge(&[&first, &other]), "unfinished: it has 0 of its 4 samples");
    render(&job, small(0)).save_exr(&other).unwrap();
    assert_refused(merge(&[&first, &other]), "not a shard");
    assert_refused(
        Job { shard: Some([0, 9]), ..job }.render(&CPU, lamp_box(), small(0)),
        "too few for 9 shards",
    );
}

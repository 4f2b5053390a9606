//! Saving a render, and going on from it.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use steradian::formats::{Channel, Layers, load_picture};
use steradian::glam::{DVec3, Vec3};
use steradian::job::{Checkpoint, Ending, Job, Run};
use steradian::{Aov, Device, Light, Scene, Settings, wgpu};
use tempfile::TempDir;

use crate::support::*;

/// A change, and the words with which it is refused.
type Edit<T> = (fn(&mut T), &'static str);

fn saved(job: Job) -> (TempDir, PathBuf, Job) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.exr");
    (folder, path.clone(), Job { checkpoint: Some(path), ..job })
}

#[test]
fn asking_for_more_gives_the_bits_of_one_unbroken_render() {
    let loose = Job { error: Some(0.12), ..with_errors(4096) };
    let layered = |samples| Job { samples, aovs: Aov::ALL.into(), ..Job::default() };
    let plain = |samples| Job { samples, ..Job::default() };
    for (first, then) in [
        (plain(5), plain(18)),
        (layered(5), layered(35)),
        (loose.clone(), Job { error: Some(0.06), ..loose }),
    ] {
        let (_folder, path, first) = saved(first);
        let short = render(&first, small(3));
        assert!(load_picture(&path).unwrap().0.pixels == short.frame.pixels);
        let resumed = render(&Job { checkpoint: Some(path), ..then.clone() }, small(3));
        let unbroken = render(&then, small(3));
        assert!(
            resumed.frame == unbroken.frame && resumed.aovs == unbroken.aovs && short.frame != resumed.frame
        );
    }
}

#[test]
fn a_checkpoint_of_something_else_is_refused_and_left_alone() {
    let (_folder, path, job) = saved(with_errors(8));
    render(&job, small(0));
    let bytes = fs::read(&path).unwrap();
    let edits: [Edit<Scene>; 5] = [
        (|scene| scene.meshes[0].0.positions[0].x += 0.01, "with other geometry"),
        (|scene| scene.materials[0].roughness = 0.123, "with other materials"),
        (|scene| scene.camera.position.x += 0.01, "with other camera"),
        (|scene| scene.environment.intensity = Vec3::ONE, "with other environment"),
        (
            |scene| scene.lights.push(Light::Point { position: DVec3::Y, intensity: Vec3::ONE }),
            "with other lights",
        ),
    ];
    for (edit, words) in edits {
        let mut scene = lamp_box();
        edit(&mut scene);
        assert_refused(job.render(&CPU, scene, small(0)), words);
    }
    let again = |job: Job, settings| job.render(&CPU, lamp_box(), settings);
    assert_refused(again(job.clone(), Settings { width: 9, ..small(1) }), "seed 0 (not 1), width 28 (not 9)");
    assert_refused(again(Job { aovs: vec![], ..job.clone() }, small(0)), "replicates 8 (not 1)");
    assert_refused(again(Job { samples: 4, ..job.clone() }, small(0)), "more than the 4 asked for");
    assert_refused(again(Job { shard: Some([0, 2]), ..job }, small(0)), "of a whole render, not shard 0/2");
    assert!(fs::read(&path).unwrap() == bytes);
}

#[test]
fn a_file_that_is_not_a_sound_checkpoint_is_refused() {
    let (_folder, path, job) = saved(Job { error: Some(0.3), ..with_errors(64) });
    let rendering = render(&job, small(0));
    let (bytes, layers) = (fs::read(&path).unwrap(), Layers::read(&path).unwrap());
    let edits: [Edit<Layers>; 6] = [
        (|layers| _ = layers.channels.remove("schedule.lags"), "damaged"),
        (
            |layers| _ = layers.channels.insert("schedule.samples".into(), Channel::Integers(vec![1; 588])),
            "damaged",
        ),
        (|layers| _ = layers.metadata.insert("steradian.state_format".into(), "3".into()), "format 3"),
        (|layers| _ = layers.metadata.remove("steradian.ledger"), "steradian.ledger"),
        (|layers| _ = layers.channels.remove("sum7_low.B"), "damaged"),
        (
            |layers| _ = layers.channels.insert("sum0_low.R".into(), Channel::Integers(vec![1; 588])),
            "damaged",
        ),
    ];
    for (edit, words) in edits {
        let mut layers = layers.clone();
        edit(&mut layers);
        layers.write(&path).unwrap();
        assert_refused(job.render(&CPU, lamp_box(), small(0)), words);
    }
    for length in (0..bytes.len()).step_by(bytes.len() / 20) {
        fs::write(&path, &bytes[..length]).unwrap();
        assert_refused(Checkpoint::read(&path), "saved.exr");
    }
    rendering.save_exr(&path).unwrap();
    assert_refused(job.render(&CPU, lamp_box(), small(0)), "not a checkpoint");
}

#[test]
fn cancelling_saves_the_samples_so_far() {
    let (_folder, path, job) = saved(with_errors(u32::MAX));
    let mut run = Run::start(
        Job { checkpoint_every: Duration::from_millis(5), ..job.clone() },
        &CPU,
        lamp_box(),
        small(0),
    )
    .unwrap();
    assert_eq!(run.sample(|_| job.cancel.cancel()).unwrap(), Ending::Cancelled);
    assert!(Checkpoint::read(path).unwrap().rendering().unwrap().frame == run.rendering().unwrap().frame);
}

#[test]
fn a_lost_device_is_an_error_and_the_checkpoint_goes_on_elsewhere() {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()));
    let Some(adapter) = or_skip(adapter) else { return };
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let (_folder, path, job) = saved(Job { checkpoint_every: Duration::ZERO, ..with_errors(u32::MAX) });
    let mut run =
        Run::start(job.clone(), &Device::from_wgpu(&device, &queue).unwrap(), lamp_box(), small(0)).unwrap();
    assert_refused(
        run.sample(|_| {
            if path.exists() {
                device.destroy()
            }
        }),
        "lost",
    );

    let kept = Checkpoint::read(&path).unwrap().rendering().unwrap().record.samples;
    let record = render(&Job { samples: kept + 8, checkpoint_every: Duration::MAX, ..job }, small(0)).record;
    assert!(kept > 0 && record.samples == kept + 8 && record.backends.iter().eq(["cpu", "gpu"]));
}

/// The fixtures are never written again: they stand for the checkpoints on users' disks.
#[test]
fn checkpoints_of_every_format_open_whole_and_are_resumed() {
    for bytes in steradian_fixtures::CHECKPOINTS {
        let (_folder, path, job) = saved(with_errors(4096));
        fs::write(&path, bytes).unwrap();
        let (stored, old) =
            (Layers::read(&path).unwrap(), Checkpoint::read(&path).unwrap().rendering().unwrap());
        assert!(old.frame.pixels == load_picture(&path).unwrap().0.pixels);
        assert_eq!(
            old.record.mean_samples.to_string(),
            stored.metadata["steradian.mean_samples"].trim_end_matches(".0")
        );

        let (settings, target) = (old.record.settings, 0.8 * old.record.relative_error.unwrap());
        let job =
            if settings.adaptive { Job { error: Some(target), ..job } } else { Job { samples: 128, ..job } };
        let resumed = render(&job, settings);
        assert!(resumed.record.mean_samples > old.record.mean_samples);
        let error = resumed.record.relative_error.unwrap();
        assert!(!settings.adaptive || (0.8 * target..=target).contains(&error), "{error} for {target}");
        assert!(Checkpoint::read(&path).unwrap().rendering().unwrap().frame == resumed.frame);
        assert!(
            crate::comparing::judge(&resumed, &render(&with_errors(256), Settings { seed: 1, ..settings }))
                .is_same()
        );
    }
}

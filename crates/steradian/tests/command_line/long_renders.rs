//! Checkpoints, signals, shards and comparisons.

use std::fs;

use serde_json::Value;

use crate::support::{Folder, refusal};

const RENDER: &str = "render cube.obj --backend cpu --size 32x24";

fn json(folder: &Folder, name: &str) -> Value {
    serde_json::from_slice(&folder.read(name)).unwrap()
}

#[test]
fn compare_exits_with_its_verdict() {
    let folder = Folder::new();
    for (name, flags) in [("a", "--seed 1"), ("b", "--seed 2"), ("c", "--bounces 0")] {
        folder.render(&format!("cube.obj --spp 32 --aov error {flags} -o {name}.exr"));
    }
    assert!(folder.run("compare a.exr b.exr")[0].starts_with("same within noise\n"));
    let different = folder.command("compare a.exr c.exr --report r.json --heat-map h.png").output().unwrap();
    assert_eq!((different.status.code(), &json(&folder, "r.json")["same"]), (Some(1), &Value::Bool(false)));
    assert!(folder.png("h.png")[12 * 32 + 16][0] >= 215);
    assert!(refusal(&mut folder.command("compare a.exr cube.obj")).contains("neither an EXR nor a PNG"));
}

#[test]
fn shards_are_merged_and_reported() {
    let folder = Folder::new();
    for index in 0..2 {
        folder.render(&format!("cube.obj --spp 9 --shard {index}/2 -o {index}.exr --report {index}.json"));
    }
    folder.render("cube.obj --spp 9 -o whole.exr");
    folder.run("merge 1.exr 0.exr -o merged.exr --report merged.json");
    folder.run("compare merged.exr whole.exr");
    assert_eq!(
        ["0.json", "1.json", "merged.json"].map(|name| json(&folder, name)["samples"].clone()),
        [4, 5, 9]
    );
    assert!(
        refusal(&mut folder.command("merge 0.exr 1.exr -o ./1.exr")).contains("both an output and a shard")
    );
}

#[test]
fn what_could_not_be_kept_is_refused_before_rendering() {
    let folder = Folder::new();
    for (flags, words) in [
        ("--checkpoint nowhere/c.exr", "nowhere/c.exr"),
        ("--report cube.obj/r.json", "r.json"),
        ("--checkpoint card.bin", "not an EXR"),
        ("--checkpoint a.exr -o ./a.exr", "both an output and the checkpoint"),
        ("--aov depth -o a.png", "only an EXR"),
        ("--shard 0/2 -o a.png", "must be an EXR"),
        ("--shard 2/2 -o a.exr", "from 0"),
        ("--error 5", "such as 1%"),
        ("--time 3x", "such as 0.5"),
    ] {
        let message = refusal(&mut folder.command(&format!("{RENDER} --spp 4000000000 {flags}")));
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 3);
}

#[cfg(unix)]
mod stopped {
    use std::process::{Child, Command, Stdio};
    use std::thread::sleep;
    use std::time::Duration;

    use super::*;

    /// Starts a render, and returns once it has saved something new or has ended.
    fn start(folder: &Folder, flags: &str) -> Child {
        let saved = || fs::read(folder.path("c.exr")).ok();
        let arguments = format!("{RENDER} {flags} --checkpoint c.exr --checkpoint-every 0.003 -o a.exr");
        let (before, mut child) =
            (saved(), folder.command(&arguments).stderr(Stdio::null()).spawn().unwrap());
        while saved() == before && child.try_wait().unwrap().is_none() {
            sleep(Duration::from_millis(2));
        }
        child
    }

    #[test]
    fn killing_at_random_moments_changes_no_bit() {
        let mut random = fastrand::Rng::with_seed(0);
        for flags in ["--spp 1500", "--error 0.5% --spp 1500 --aov direct"] {
            let folder = Folder::new();
            for _ in 0..8 {
                let mut child = start(&folder, flags);
                sleep(Duration::from_micros(random.u64(..10_000)));
                child.kill().and_then(|()| child.wait()).unwrap();
            }
            assert!(
                folder.render(&format!("cube.obj {flags} --checkpoint c.exr -o a.exr")).contains("Resuming")
            );
            folder.render(&format!("cube.obj {flags} -o b.exr"));
            assert!(folder.read("a.exr") == folder.read("b.exr"), "{flags}");
        }
    }

    #[test]
    fn a_signal_leaves_the_image_so_far() {
        for (signal, status) in [("INT", 130), ("TERM", 143)] {
            let folder = Folder::new();
            let mut child = start(&folder, "--spp 4000000000 --report r.json");
            Command::new("sh").arg("-c").arg(format!("kill -{signal} {}", child.id())).status().unwrap();
            assert_eq!(child.wait().unwrap().code(), Some(status));
            let report = json(&folder, "r.json");
            assert_eq!(report["ended_by"], "cancelled");
            let unbroken = folder.frame(&format!("cube.obj --spp {}", report["samples"]));
            assert!(folder.exr("a.exr") == unbroken && folder.exr("c.exr") == unbroken);
        }
    }

    /// A limit on the size of files fails a write half way, as a full disk does.
    #[test]
    fn a_failed_save_keeps_the_last_checkpoint() {
        let folder = Folder::new();
        folder.render("cube.obj --checkpoint c.exr -o a.exr");
        let kept = folder.read("c.exr");
        let script = format!("trap '' XFSZ; ulimit -f 2; exec \"$0\" {RENDER} --checkpoint c.exr -o a.exr");
        let mut shell = Command::new("sh");
        let output = shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_steradian")])
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        assert!(
            String::from_utf8_lossy(&output.stderr).contains("error: c.exr: File too large"),
            "{output:?}"
        );
        assert!(output.status.code() == Some(2) && folder.read("c.exr") == kept);
        assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 5);
    }
}

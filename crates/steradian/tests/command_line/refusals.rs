//! Bad input gives one clear line, and harms nothing.

use serde_json::json;

use crate::support::{Folder, card, cuboid, refusal};

#[test]
fn each_mistake_is_named_and_the_old_output_stays() {
    let folder = Folder::new();
    folder.write("empty.glb", "");
    folder.write("cut.gltf", &card().to_string()[..100]);
    folder.write("typo.json", r#"{"bounce": 3}"#);
    folder.write("wide.json", r#"{"width": 0}"#);
    folder.write("old.png", "old");
    let cases = [
        ("missing.glb", "missing.glb"),
        ("empty.glb", "empty.glb: the file is empty"),
        ("cut.gltf", "cut.gltf"),
        ("card.bin", ".glb, .gltf"),
        ("card.gltf --camera side", "\"front\""),
        ("card.gltf --variant 7", "\"green\""),
        ("card.gltf --frames 5..2", "--frames"),
        ("card.gltf --frames 0..2 --at 1", "--at"),
        ("--camera 0", "SCENE"),
        ("--sp 4", "'--spp'"),
        ("--spp 0", "--spp"),
        ("--error 0%", "--error"),
        ("--env -1,0,0", "not negative"),
        ("--checkpoint --ground", "--checkpoint"),
        ("--report a.json --save-settings a.json", "the saved settings"),
        ("--checkpoint a.json --save-settings a.json", "the saved settings"),
        ("--size 0x10", "--size"),
        ("--size 100000x100000", "16384"),
        ("--env 1,2", "--env"),
        ("--env nan,0,0", "--env"),
        ("--env sky.hdr", "sky.hdr"),
        ("--background pink", "transparent"),
        ("--filter sinc", "gaussian"),
        ("--fov 180", "--fov"),
        ("--look-from 1,1,1 --look-at 1,1,1", "camera"),
        ("--exposure inf", "--exposure"),
        ("--jitter 1000", "jitter"),
        ("--threads 0", "--threads"),
        ("--memory-budget lots", "--memory-budget"),
        ("--backend cpu --memory-budget 1MB", "budget is 1 MB"),
        ("--backend gpu --adapter no-such-card", "adapter"),
        ("--settings typo.json", "typo.json: unknown field `bounce`"),
        ("--settings wide.json", "a side must be"),
        ("-o picture.jpg", ".png or .exr"),
        ("-o nowhere/picture.png", "nowhere"),
    ];
    for (arguments, expected) in cases {
        let message = refusal(&mut folder.command(&format!("render -o old.png {arguments}")));
        assert!(message.contains(expected), "{arguments}: {message}");
        assert_eq!(folder.read("old.png"), b"old");
    }
}

#[test]
fn no_output_replaces_an_input() {
    let folder = Folder::new();
    folder.render("--env 1,1,1 cube.obj -o sky.exr --save-settings saved.json");
    let inputs = ["cube.obj", "sky.exr", "saved.json"];
    let before = inputs.map(|name| folder.read(name));
    for output in [
        "-o ./sky.exr",
        "--report saved.json",
        "--report cube.obj",
        "--save-settings cube.obj",
        "--save-settings sky.exr",
        "--checkpoint sky.exr",
    ] {
        refusal(
            &mut folder.command(&format!("render cube.obj --env sky.exr --settings saved.json {output}")),
        );
        assert!(inputs.map(|name| folder.read(name)) == before, "{output}");
    }
}

#[test]
fn no_output_replaces_a_file_that_the_model_names() {
    let (folder, mut model) = (Folder::new(), card());
    folder.render("cube.obj -o skin.png");
    for name in ["unused a.png", "maps/spare.png", "frame-0001.png", "convergence_noise.png"] {
        folder.write(name, folder.read("skin.png"));
    }
    folder.write("data.json", folder.read("card.bin"));
    model["buffers"][0]["uri"] = "data.json".into();
    model["images"] =
        json!([{"uri": "unused%20a.png"}, {"uri": "frame-0001.png"}, {"uri": "convergence_noise.png"}]);
    folder.write("card.gltf", model.to_string());
    folder.write("maps/paint.json", "newmtl used\nmap_Kd ../skin.png\nnewmtl spare\ndisp spare.png");
    folder.write("cube.obj", format!("mtllib maps/paint.json\nusemtl used\n{}", cuboid([0.0; 3], [1.0; 3])));

    for (arguments, input) in [
        ("render cube.obj -o", "skin.png"),
        ("render cube.obj -o", "maps/../skin.png"),
        ("render cube.obj -o", "maps/spare.png"),
        ("render cube.obj --report", "maps/paint.json"),
        ("render card.gltf -o", "unused a.png"),
        ("render card.gltf --report", "data.json"),
        ("render card.gltf --save-settings", "data.json"),
        ("render cube.obj --checkpoint", "skin.png"),
    ] {
        let before = folder.read(input);
        assert!(refusal(folder.command(arguments).arg(input)).contains("an input"), "{arguments} {input}");
        assert_eq!(folder.read(input), before);
    }
    for arguments in ["render card.gltf --frames 1..1 -o frame.png", "converge card.gltf --out ."] {
        assert!(refusal(&mut folder.command(arguments)).contains("an input"), "{arguments}");
    }
}

#[test]
fn every_flag_answers_for_its_own_negative_value() {
    let (folder, mut tried) = (Folder::new(), 0);
    for command in ["render", "converge", "compare", "merge", "info", "audit"] {
        let [help, _] = folder.run(&format!("{command} --help"));
        let flags = help.lines().filter_map(|line| line.trim().strip_prefix("--")?.split_once(" <"));
        let is_free_text = |value: &str| ["FILE", "DIR", "NAME"].iter().any(|kind| value.starts_with(kind));
        for (flag, _) in flags.filter(|(flag, value)| !flag.contains(' ') && !is_free_text(value)) {
            let message = refusal(&mut folder.command(&format!("{command} --{flag} -1%")));
            assert!(message.contains(&format!("invalid value '-1%' for '--{flag} ")), "{message}");
            tried += 1;
        }
    }
    assert!(tried > 50, "the help lists only {tried} flags");
}

#[test]
fn a_flag_that_names_a_file_does_not_swallow_the_next() {
    let folder = Folder::new();
    for flag in ["--env", "--output", "--report", "--checkpoint", "--settings"] {
        let message = refusal(&mut folder.command(&format!("render cube.obj {flag} --ground")));
        assert!(message.contains(&format!("for '{flag} ")), "{message}");
    }
}

#[test]
fn a_checkpoint_named_as_another_format_gets_a_warning() {
    let folder = Folder::new();
    for (name, is_misleading) in
        [("a.PNG", true), ("a.jpg", true), ("a.exr", false), ("a.ckpt", false), ("a", false)]
    {
        let messages = folder.render(&format!("cube.obj --checkpoint {name}"));
        assert_eq!(messages.contains("a checkpoint is an EXR"), is_misleading, "{name}: {messages}");
    }
}

#[test]
fn a_buffer_outside_the_models_folder_needs_the_flag_that_the_message_names() {
    let (folder, mut model) = (Folder::new(), card());
    model["buffers"][0]["uri"] = "../card.bin".into();
    folder.write("inner/card.gltf", model.to_string());
    assert!(refusal(&mut folder.command("render inner/card.gltf")).contains("--allow-outside-buffers"));
    assert_eq!(folder.frame("inner/card.gltf --allow-outside-buffers"), folder.frame("card.gltf"));
}

#[cfg(all(feature = "view", target_os = "linux"))]
#[test]
fn the_viewer_says_when_there_is_no_display() {
    let folder = Folder::new();
    assert!(refusal(folder.command("view cube.obj").env_remove("DISPLAY")).contains("no display"));
}

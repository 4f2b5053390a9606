//! The viewer. The window's thread turns input into a [`Wish`], and a worker turns wishes into [`Picture`]s.

mod command;
mod error_map;
mod orbit;
mod window;
mod worker;

use std::sync::mpsc;
use std::thread;

use anyhow::{Result, anyhow};
use steradian::{Camera, Strategy, ToneCurve};
use winit::event_loop::EventLoop;

use crate::options::{DeviceOptions, LookOptions};
use crate::shot::ShotOptions;
use crate::terminal;
use orbit::Orbit;
use window::App;
use worker::Worker;

pub const CONTROLS: &str = "\
Controls:
  drag                 orbit            + and -   exposure           S   save a screenshot
  right or shift drag  pan              E         emitter sampling   C   print the render command
  wheel                zoom             N         error map          R   first view
  space                pause            Q or Esc  quit";

/// What the user wants to see.
#[derive(Clone, Copy, PartialEq)]
struct Wish {
    camera: Camera,
    size: [u32; 2],
    emitter_strategy: Strategy,
    /// Automatic until the first picture has chosen it.
    stops: Option<f32>,
    curve: ToneCurve,
    shows_errors: bool,
    is_paused: bool,
}

/// What the window shows, stretched to fill it.
struct Picture {
    size: [u32; 2],
    pixels: Vec<[u8; 4]>,
    stops: f32,
    status: String,
}

pub fn show(options: ShotOptions, look: &LookOptions, device: &DeviceOptions) -> Result<()> {
    // Winit's own message is a source location.
    let events = EventLoop::with_user_event()
        .build()
        .map_err(|_| anyhow!("there is no display to open a window on; `steradian render` needs none"))?;
    let (device, shot) = (device.open()?, options.load()?);
    let orbit = Orbit::new(&shot.scene, options.camera.look_at);
    let wish = Wish {
        camera: shot.scene.camera,
        size: [shot.settings.width, shot.settings.height],
        emitter_strategy: shot.settings.emitter_strategy,
        stops: look.exposure,
        curve: look.tone,
        shows_errors: false,
        is_paused: false,
    };
    let (wishes, inbox) = mpsc::channel();
    let mut app = App::new(options.name(), wish, orbit, wishes);
    let (worker, proxy) = (Worker::new(device, options, shot, wish)?, events.create_proxy());
    CONTROLS.lines().for_each(terminal::note);
    let worker = thread::spawn(move || {
        if let Err(error) = worker.run(&inbox, |picture| _ = proxy.send_event(Ok(picture))) {
            _ = proxy.send_event(Err(error));
        }
    });
    events.run_app(&mut app)?;
    // Drivers may crash if the process exits during a dispatch. The worker ends when wishes do.
    let outcome = app.finish();
    worker.join().map_err(|_| anyhow!("the rendering thread failed"))?;
    outcome
}

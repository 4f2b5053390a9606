//! How light becomes a picture. EXR files are untouched by it.

use steradian::{Frame, Look, ToneCurve};

use super::values::{self, Parsed, one_of};
use crate::terminal;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Picture (PNG only)")]
pub struct LookOptions {
    /// Brighten by this many stops, or darken if negative [default: automatic]
    #[arg(long, value_name = "STOPS", value_parser = stops)]
    pub exposure: Option<f32>,
    /// The tone curve; neutral is Khronos PBR Neutral
    #[arg(long, value_name = "CURVE", default_value = "neutral", value_parser = one_of([
        ("neutral", ToneCurve::Neutral),
        ("agx", ToneCurve::Agx),
        ("reinhard", ToneCurve::Reinhard),
        ("none", ToneCurve::None),
    ]))]
    pub tone: ToneCurve,
}

fn stops(text: &str) -> Parsed<f32> {
    values::number(text)
        .ok()
        .filter(|stops| stops.abs() <= 64.0)
        .ok_or("expected a number from -64 to 64".into())
}

impl LookOptions {
    /// The look for a frame. If the exposure is automatic, says what it is.
    pub fn of(&self, frame: &Frame) -> Look {
        let exposure = self.exposure.map(f32::exp2).unwrap_or_else(|| {
            let exposure = frame.automatic_exposure();
            terminal::note(format_args!(
                "Exposure {:+.1} stops (automatic; set it with --exposure)",
                exposure.log2()
            ));
            exposure
        });
        Look { exposure, curve: self.tone }
    }
}

//! Puts each pass's WGSL together: the constants and structs that Rust declares, then the files that it needs.

use super::history::Frame;
use super::host_lighting::HostLight;
use super::host_view::{HAZE_DOUBLINGS, HAZE_GRID, HAZE_NEAR};
use super::light::LightJob;
use super::marching::Rays;
use super::probe::{Answer, Question};
use crate::cpu::{
    light_cells::OPAQUE, light_volume::SHADOW_SCALE, march::HAZE_DISTANCE, obscurant_march::*, shade::*, walk::*,
};
use crate::geometry::{ON_EDGE, PARALLEL};
use crate::layout::{Layout, Literal};
use crate::lens::*;
use crate::light_grid::*;
use crate::maths::{HALF_LIMIT, LUMA};
use crate::medium::{
    Deck, MediumData, billows::BILLOW_MEAN, cloud::*, mask::*, obscurant::*, patterns::*, sheet::OCTAVE_GAIN,
};
use crate::optics::{air::*, discs::*, haze::*, lights::*, phase::*, tone::DAYLIGHT_BALANCE};
use crate::probe::{MEETING_DEPTHS, PROBE_GROWTH};
use crate::scene::{MAX_LAYERS, MAX_VERTICES};
use crate::settings::Pass;
use crate::track::{EARTH_RADIUS, FAR};
use std::f32::consts::PI;
use std::sync::LazyLock;

const PASS_COLOR: u32 = Pass::Color as u32;
const PASS_CLOUDS: u32 = Pass::Clouds as u32;
const PASS_SHADOW: u32 = Pass::Shadow as u32;

macro_rules! constants {
    ($($name:ident)*) => { [$(format!("const {} = {};\n", stringify!($name), $name.literal())),*].concat() };
}

static DECLARATIONS: LazyLock<String> = LazyLock::new(|| {
    let constants = constants!(
        PI LUMA HALF_LIMIT FAR EARTH_RADIUS PARALLEL ON_EDGE MAX_VERTICES MAX_LAYERS PASS_COLOR PASS_CLOUDS PASS_SHADOW
        LENS_PLANAR LENS_EQUIRECT LENS_FISHEYE LENS_CUBEMAP
        FORM_GENUS FORM_GRID FORM_PERLIN FORM_FIBRES FORM_PRECIPITATION FORM_OBSCURATION FOG_TAPER STREAK_CONTRAST GREY_TOPS GREY_FEET
        CORONA_WEIGHTS CORONA_POWERS OBSCURANT_STRIDE FEWEST_OBSCURANT_STEPS NO_MASK DETAIL_RATIO BILLOW_MEAN ANVIL ANVIL_DRIFT PERLIN_PERIOD OCTAVE_GAIN
        CLIMATE_RATIO CLIMATE_WARP PHASE_AEROSOL PHASE_RAYLEIGH PHASE_ANALYTIC PHASE_SIZE
        AIR_TOP RAYLEIGH RAYLEIGH_HEIGHT AEROSOL AEROSOL_HEIGHT AEROSOL_ALBEDO AEROSOL_PEAK OZONE DISC_RADIUS DEPTH_SIZE GLOW_SIZE
        HAZE_STEPS GRAZING_GLOW HAZE_DISTANCE STAR_CELLS COLUMNS LEVELS CASCADES CASCADE_RATIO CASCADE_REACH SHEET_THICKNESS
        OPAQUE STRATA MARKS MARK_SWAY STRATUM_WIDTHS SPENT SHEET_ROUGHNESS RELIEF CREASE_SHADE CLOUDLET_GLOW SHADE_TAPS AMBIENT_BLEND
        HAZE_DOUBLINGS HAZE_GRID HAZE_NEAR AMBIENT_REACH SHADOW_SCALE DAYLIGHT_BALANCE PROBE_GROWTH MEETING_DEPTHS
    );
    let structs = [
        Cloud::layout,
        Deck::layout,
        MediumData::layout,
        Light::layout,
        Lighting::layout,
        Discs::layout,
        Lens::layout,
        Level::layout,
        Cascade::layout,
        LightGrid::layout,
        LightJob::layout,
        Rays::layout,
        Frame::layout,
        HostLight::layout,
        Question::layout,
        Answer::layout,
    ];
    constants + &structs.map(|layout: fn() -> Layout| layout().declaration()).concat()
});

macro_rules! files {
    ($($name:ident)*) => { concat!($(include_str!(concat!("../../shaders/", stringify!($name), ".wgsl"))),*) };
}

/// Functions that read no bindings.
const PURE: &str = files!(maths geometry track lens tone discs);
/// The sky's bindings, and the functions that read only those.
const SKY: &str = files!(sky shape obscurant sheet phase air light_grid);

/// A shader that uses only the functions that read no bindings.
pub fn pure(source: &str) -> String {
    [&DECLARATIONS, PURE, source].concat()
}

/// A shader that has the sky as bind group 0.
pub fn with_sky(source: &str) -> String {
    [&DECLARATIONS, PURE, SKY, source].concat()
}

/// The functions for a host's shaders. WGSL has no modules, so each name declared in them gets a prefix.
pub fn for_host(group: u32) -> String {
    let source = format!("const HOST_GROUP = {group};\n{}{}", *DECLARATIONS, files!(light_grid light_lookup host));
    let is_break = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    let declared: Vec<&str> = (source.lines())
        .filter(|line| ["const ", "struct ", "fn ", "@group"].iter().any(|start| line.starts_with(start)))
        .filter_map(|line| line.split_whitespace().filter(|word| !word.starts_with('@')).nth(1)?.split(is_break).next())
        .collect();
    let prefixed = |piece: &str| {
        if declared.contains(&piece.trim_end_matches(is_break)) { format!("cloudmarch_{piece}") } else { piece.into() }
    };
    source.split_inclusive(is_break).map(prefixed).collect()
}

macro_rules! shaders {
    ($($name:ident = $base:ident($($file:ident)*);)*) => {
        $(pub fn $name() -> String { $base(files!($($file)*)) })*

        #[cfg(test)]
        pub const ALL: &[(&str, fn() -> String)] = &[$((stringify!($name), $name)),*];
    };
}

shaders! {
    light_cells = with_sky(light_cells);
    light_sources = with_sky(light_streams light_lookup light_sources);
    light_relax = with_sky(light_streams light_relax);
    light_store = with_sky(light_streams light_store);
    march = with_sky(walk obscurant_march light_lookup shade haze march);
    gather = pure(gather);
    survey = pure(survey);
    resolve = pure(screen resolve);
    present = pure(screen present);
    resolve_depth = pure(screen resolve resolve_depth);
    composite = pure(screen present composite);
    host_haze = with_sky(light_lookup haze host_haze);
    probe = with_sky(walk obscurant_march probe);
}

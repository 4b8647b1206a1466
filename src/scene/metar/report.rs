//! A report read into its groups, with a usual value for each part that was not measured.

use super::groups::{self, Convection, Intensity, SkyGroup, VisibilityGroup, WeatherGroup, WindGroup};
use crate::scene::layer::Precipitation;
use crate::scene::types::Obscuration;
use crate::{Error, Result};

/// The longest text that is read, in bytes. A report has a few hundred.
const MAX_BYTES: usize = 1 << 16;

// Usual values, in metres and shares of the sky.
const USUAL_BASE: f64 = 600.0;
const USUAL_CONVECTIVE_BASE: f64 = 1000.0;
const USUAL_VERTICAL_VISIBILITY: f64 = 60.0;
const USUAL_AMOUNT: f64 = 3.5 / 8.0;
const USUAL_CONVECTIVE_AMOUNT: f64 = 1.0 / 8.0;
const THUNDER_AMOUNT: f64 = 3.0 / 8.0;
const USUAL_FOG_VISIBILITY: f64 = 400.0;
const USUAL_MIST_VISIBILITY: f64 = 4000.0;

/// A layer as reported, or as assumed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reported {
    pub amount: f64,
    pub base: f64,
    pub convection: Option<Convection>,
}

/// What falls, by one weather group.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fall {
    pub form: Precipitation,
    pub intensity: Intensity,
    pub in_showers: bool,
}

/// A weather report that has been read. [`Scene::apply_report`](crate::Scene::apply_report) makes a sky of it.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub(super) wind: Option<WindGroup>,
    pub(super) visibility: Option<VisibilityGroup>,
    pub(super) weather: Vec<WeatherGroup>,
    /// From the lowest up; then any cloud that only the weather tells of.
    pub(super) layers: Vec<Reported>,
    /// Whether each amount includes the layers below. Outside North America each stands alone (WMO 306, 15.9.1.2).
    pub(super) amounts_are_summed: bool,
    assumed: Vec<String>,
}

/// The words of the first report's present conditions, without its station, which can look like weather (`SNBR`).
fn body(text: &str) -> Vec<&str> {
    let first = text.split('=').find(|part| !part.trim().is_empty()).unwrap_or("");
    let words: Vec<&str> = first.split_whitespace().collect();
    let conditions = words.iter().position(|word| groups::wind(word).is_some() || groups::sky(word).is_some());
    let time =
        words.iter().position(|word| groups::is_time(word)).filter(|&time| conditions.is_none_or(|at| time < at));
    let start = time.map(|time| time + 1).or(conditions.filter(|&at| groups::wind(words[at]).is_some())).unwrap_or(0);
    let mut body: Vec<&str> = words[start..].iter().copied().take_while(|word| !groups::is_ending(word)).collect();
    if let Some(next_time) = body.iter().position(|word| groups::is_time(word)) {
        body.truncate(next_time.saturating_sub(1));
    }
    body
}

impl Report {
    /// Reads a METAR or SPECI, or a TAF's first period, as it is sent and in any letter case.
    pub fn read(text: &str) -> Result<Self> {
        if text.len() > MAX_BYTES {
            return Err(Error::Input(format!("a METAR is at most {MAX_BYTES} bytes")));
        }
        let text = text.to_uppercase();
        let words = body(&text);
        let with_previous = words.iter().zip([""].iter().chain(&words));
        let mut report = Self {
            wind: words.iter().find_map(|word| groups::wind(word)),
            visibility: with_previous.into_iter().find_map(|(word, previous)| groups::visibility(word, previous)),
            weather: words.iter().filter_map(|word| groups::weather(word)).collect(),
            amounts_are_summed: words.iter().any(|word| groups::is_north_american(word)),
            ..Self::default()
        };
        words.iter().filter_map(|word| groups::sky(word)).for_each(|group| report.add_layer(group));
        if let Some(height) = words.iter().find_map(|word| groups::vertical_visibility(word)) {
            report.hide_sky(height);
        }
        let is_clear = words.iter().any(|word| ["CAVOK", "CLR", "SKC", "NSC", "NCD"].contains(word));
        let has_weather = report.visibility.is_some() && !report.weather.is_empty();
        if report.wind.is_none() && report.layers.is_empty() && !is_clear && !has_weather {
            return Err(Error::Input(
                "the METAR has no wind or sky group; expected one like `EDDM 211650Z 25012KT 9999 SCT035`".into(),
            ));
        }
        report.layers.sort_by(|a, b| a.base.total_cmp(&b.base));
        report.add_what_the_weather_implies();
        Ok(report)
    }

    /// One line on the values that the report does not give, if any had to be assumed.
    pub fn assumptions(&self) -> Option<String> {
        (!self.assumed.is_empty()).then(|| format!("assumed {}", self.assumed.join("; ")))
    }

    fn add_layer(&mut self, SkyGroup { word, amount, base, convection }: SkyGroup) {
        let (usual_amount, usual_base) = if convection.is_some() {
            (USUAL_CONVECTIVE_AMOUNT, USUAL_CONVECTIVE_BASE)
        } else {
            (USUAL_AMOUNT, USUAL_BASE)
        };
        let oktas = amount.is_none().then(|| format!("{} oktas", 8.0 * usual_amount));
        let height = base.is_none().then(|| format!("a base at {usual_base} m"));
        let guesses: Vec<String> = oktas.into_iter().chain(height).collect();
        if !guesses.is_empty() {
            self.assumed.push(format!("{} for {word}", guesses.join(" and ")));
        }
        self.layers.push(Reported {
            amount: amount.unwrap_or(usual_amount),
            base: base.unwrap_or(usual_base),
            convection,
        });
    }

    /// No sky shows, so there is a closed layer where the view upward ends.
    fn hide_sky(&mut self, height: Option<f64>) {
        if height.is_none() {
            self.assumed.push(format!("a vertical visibility of {USUAL_VERTICAL_VISIBILITY} m"));
        }
        // VV000 means under 30 m. The station itself stays below the layer, so that its visibility is the reported one.
        let base = height.unwrap_or(USUAL_VERTICAL_VISIBILITY).max(15.0);
        self.layers.push(Reported { amount: 1.0, base, convection: None });
    }

    fn add_what_the_weather_implies(&mut self) {
        let thunder = self.weather.iter().find(|group| group.has(&["TS", "FC"])).map(|group| group.intensity);
        let has_storm = self.layers.iter().any(|layer| layer.convection == Some(Convection::Cumulonimbus));
        if let Some(intensity) = thunder.filter(|_| !has_storm) {
            let heap_bases = self.layers.iter().map(|layer| layer.base);
            let base =
                heap_bases.into_iter().find(|base| (300.0..3000.0).contains(base)).unwrap_or(USUAL_CONVECTIVE_BASE);
            let amount = if intensity == Intensity::Nearby { USUAL_CONVECTIVE_AMOUNT } else { THUNDER_AMOUNT };
            self.layers.push(Reported { amount, base, convection: Some(Convection::Cumulonimbus) });
            self.assumed.push(format!("a cumulonimbus at {base:.0} m for the thunder"));
        }
        if let Some(fall) = self.fall().filter(|_| !self.layers.iter().any(Reported::can_precipitate)) {
            let convection = fall.in_showers.then_some(Convection::ToweringCumulus);
            let amount = if fall.in_showers { USUAL_AMOUNT } else { 1.0 };
            self.layers.push(Reported { amount, base: USUAL_CONVECTIVE_BASE, convection });
            self.assumed.push(format!("a cloud at {USUAL_CONVECTIVE_BASE} m for the {}", fall.form.name()));
        }
        if self.visibility.is_none() && self.obscuration().is_some() {
            let is_fog = self.at_station().any(|group| group.has(&["FG"]) && !group.has(&["MI", "BC", "PR"]));
            let metres = if is_fog { USUAL_FOG_VISIBILITY } else { USUAL_MIST_VISIBILITY };
            self.visibility = Some(VisibilityGroup { metres, is_good: false });
            self.assumed.push(format!("a visibility of {metres} m"));
        }
    }

    fn at_station(&self) -> impl Iterator<Item = &WeatherGroup> {
        self.weather.iter().filter(|group| group.intensity != Intensity::Nearby)
    }

    /// What falls at the station, or else near it. Snow that only blows or drifts does not fall.
    pub(super) fn fall(&self) -> Option<Fall> {
        let fall = |group: &WeatherGroup| {
            let form = group.codes().iter().find_map(|&code| match code {
                "RA" | "PL" | "PE" | "GR" | "GS" | "UP" => Some(Precipitation::Rain),
                "DZ" => Some(Precipitation::Drizzle),
                "SN" | "SG" => Some(Precipitation::Snow),
                _ => None,
            });
            let in_showers = group.has(&["SH", "TS"]);
            let unnamed = group.has(&["SH"]) || (in_showers && group.intensity == Intensity::Nearby);
            let form = form.or(unnamed.then_some(Precipitation::Rain)).filter(|_| !group.has(&["BL", "DR"]))?;
            Some(Fall { form, intensity: group.intensity, in_showers })
        };
        self.at_station().chain(&self.weather).find_map(fall)
    }

    /// If there is a shower, whether it is at the station.
    pub(crate) fn shower_is_overhead(&self) -> Option<bool> {
        self.fall().filter(|fall| fall.in_showers).map(|fall| fall.intensity != Intensity::Nearby)
    }

    /// What the report names as cutting the visibility down.
    pub(super) fn obscuration(&self) -> Option<Obscuration> {
        self.at_station().flat_map(WeatherGroup::codes).find_map(|&code| match code {
            "FG" | "BR" | "PY" | "IC" => Some(Obscuration::Fog),
            "HZ" => Some(Obscuration::Haze),
            "FU" | "VA" => Some(Obscuration::Smoke),
            "DU" | "SA" | "SS" | "DS" | "PO" => Some(Obscuration::Dust),
            _ => None,
        })
    }

    /// Whether snow falls steadily or blows about, so that it must lie on the ground.
    pub(super) fn has_lying_snow(&self) -> bool {
        self.at_station().any(|group| group.has(&["SN"]) && !group.has(&["RA", "DZ", "SH"]))
    }
}

impl Reported {
    /// The base from which a layer is taken for ice.
    pub const HIGH: f64 = 6000.0;

    /// A layer at the ground has no room under it, and a high one is ice.
    pub fn can_precipitate(&self) -> bool {
        self.base > 0.0 && (self.base < Self::HIGH || self.convection.is_some())
    }
}

//! Layers, wind and haze from an aviation weather report.

use super::{Kind, Layer, MAX_LAYERS, Scene, Wind};
use crate::{Error, Result};

const FOOT: f64 = 0.3048;
const MILE: f64 = 1609.344;
/// Koschmieder: visibility times extinction, at the 5% contrast that observers use.
const VISIBILITY_DEPTH: f64 = 3.0;
/// The base given to a storm cloud whose height was not measured.
const UNMEASURED_BASE: f64 = 1000.0;
/// Groups after one of these are forecasts or remarks.
const ENDINGS: [&str; 12] =
    ["RMK", "NOSIG", "BECMG", "TEMPO", "INTER", "BLU", "WHT", "GRN", "YLO", "AMB", "RED", "BLACK"];

struct SkyGroup {
    /// The share of the sky that this layer and those below it cover.
    amount: f64,
    base: f64,
    /// The kind that a CB or TCU suffix names.
    convective: Option<Kind>,
}

#[derive(Default)]
struct Report {
    wind: Option<(Option<f64>, f64)>,
    /// Metres, and whether that is only a lower bound.
    visibility: Option<(f64, bool)>,
    groups: Vec<SkyGroup>,
    obscured: bool,
    clear: bool,
    steady_rain: bool,
}

fn digits(text: &str) -> Option<f64> {
    (text.len() <= 5 && text.bytes().all(|byte| byte.is_ascii_digit())).then(|| text.parse().ok())?
}

fn wind(word: &str) -> Option<(Option<f64>, f64)> {
    let units = [("KT", 1852.0 / 3600.0), ("MPS", 1.0), ("KMH", 1.0 / 3.6)];
    let (rest, unit) = units.iter().find_map(|(suffix, unit)| Some((word.strip_suffix(suffix)?, unit)))?;
    let (from, speeds) = rest.split_at_checked(3)?;
    let speed = digits(speeds.split('G').next()?.trim_start_matches('P'))? * unit;
    (speed <= 200.0).then_some((digits(from).filter(|&from| from <= 360.0), speed))
}

fn visibility(word: &str, previous: &str) -> Option<(f64, bool)> {
    if let Some(miles) = word.strip_suffix("SM") {
        let miles = miles.trim_start_matches(['M', 'P']);
        let whole = digits(previous).filter(|_| previous.len() == 1).unwrap_or(0.0);
        let miles = match miles.split_once('/') {
            Some((over, under)) => whole + digits(over)? / digits(under).filter(|&under| under > 0.0)?,
            None => digits(miles)?,
        };
        return Some((miles * MILE, miles == 10.0 || word.starts_with('P')));
    }
    let metres = digits(Some(word.trim_end_matches("NDV")).filter(|metres| metres.len() == 4)?)?;
    Some((metres, metres == 9999.0))
}

fn sky_group(word: &str) -> Option<SkyGroup> {
    let (cover, rest) = word.split_at_checked(3)?;
    let convective = [("CB", Kind::Cumulonimbus), ("TCU", Kind::Cumulus)]
        .into_iter()
        .find_map(|(suffix, kind)| rest.ends_with(suffix).then_some(kind));
    let oktas = match cover {
        "FEW" => 1.5,
        "SCT" => 3.5,
        "BKN" => 6.0,
        "OVC" => 8.0,
        "///" if convective.is_some() => 1.0,
        _ => return None,
    };
    let base = rest.get(..3).and_then(digits).map(|hundreds| hundreds * 100.0 * FOOT).filter(|&base| base <= 30_000.0);
    Some(SkyGroup { amount: oktas / 8.0, base: base.or(convective.map(|_| UNMEASURED_BASE))?, convective })
}

fn is_ending(word: &str) -> bool {
    let timed = word.strip_prefix("FM").or(word.strip_prefix("PROB")).is_some_and(|time| digits(time).is_some());
    timed || ENDINGS.contains(&word.trim_end_matches(['+', '1', '2']))
}

impl Report {
    fn read(text: &str) -> Self {
        let text = text.to_uppercase();
        let mut report = Self::default();
        let (mut previous, mut times) = ("", 0);
        let first_report = text.trim_start_matches(|c: char| c == '=' || c.is_whitespace()).split('=').next();
        for word in first_report.unwrap_or("").split_whitespace().take_while(|word| !is_ending(word)) {
            times += usize::from(
                word.len() == 7 && word.ends_with('Z') && word.bytes().take(6).all(|byte| byte.is_ascii_digit()),
            );
            if times > 1 {
                break;
            }
            report.wind = report.wind.or(wind(word));
            report.visibility = report.visibility.or(visibility(word, previous));
            report.groups.extend(sky_group(word));
            report.obscured |= word.strip_prefix("VV").is_some_and(|rest| rest == "///" || digits(rest).is_some());
            report.clear |= matches!(word, "CAVOK" | "CLR" | "SKC" | "NSC" | "NCD");
            report.steady_rain |= matches!(word.trim_start_matches(['+', '-']), "RA" | "SN" | "RASN" | "FZRA");
            previous = word;
        }
        report.groups.sort_by(|a, b| a.base.total_cmp(&b.base));
        report
    }

    fn genus(&self, group: &SkyGroup) -> Kind {
        let (broken, closed) = (group.amount > 0.5, group.amount == 1.0);
        match group.base {
            6000.0.. if closed => Kind::Cirrostratus,
            6000.0.. => Kind::Cirrus,
            ..3000.0 if closed && self.steady_rain => Kind::Nimbostratus,
            2000.0.. if closed => Kind::Altostratus,
            2000.0.. => Kind::Altocumulus,
            ..300.0 => Kind::Stratus,
            _ if broken => Kind::Stratocumulus,
            _ => Kind::Cumulus,
        }
    }

    fn fog(&self) -> Option<Layer> {
        let natural_extinction = 0.04;
        let visibility = self.visibility.map_or(400.0, |(metres, _)| metres.max(25.0));
        let density = VISIBILITY_DEPTH / visibility / natural_extinction;
        self.obscured.then(|| Layer { height: 0.0, thickness: 250.0, density, ..Layer::new(Kind::Stratus) })
    }

    fn layers(&self) -> Vec<Layer> {
        let mut clear = 1.0;
        let aloft = self.groups.iter().enumerate().map(|(index, group)| {
            let mut layer = Layer { height: group.base, ..Layer::new(group.convective.unwrap_or(self.genus(group))) };
            if group.convective.is_some() {
                // Storm clouds are reported beside the running total, not in it.
                layer.coverage = group.amount;
                if layer.kind == Kind::Cumulus {
                    (layer.thickness, layer.scale) = (3500.0, 2200.0);
                }
                return layer;
            }
            // Each amount includes the layers below. A repeated amount still adds a little, within its oktas.
            let alike = self.groups[..index].iter().any(|lower| lower.amount == group.amount);
            let added = if group.amount == 1.0 { 1.0 } else { 1.0 - (1.0 - group.amount) / clear };
            layer.coverage = added.max(if alike && group.amount > 0.5 { 0.2 } else { 0.05 });
            clear *= 1.0 - layer.coverage;
            layer
        });
        self.fog().into_iter().chain(aloft).take(MAX_LAYERS).collect()
    }
}

impl Scene {
    /// Replaces the layers by those of a METAR, and the wind and haze if it gives them.
    ///
    /// ```
    /// let mut scene = cloudmarch::Scene::default();
    /// scene.apply_metar("EDDM 211650Z 25012KT 9999 SCT035 BKN090 22/12 Q1015")?;
    /// assert_eq!(scene.layers.len(), 2);
    /// # Ok::<(), cloudmarch::Error>(())
    /// ```
    pub fn apply_metar(&mut self, text: &str) -> Result<()> {
        let report = Report::read(text);
        if report.wind.is_none() && report.groups.is_empty() && !report.obscured && !report.clear {
            return Err(Error::Input(
                "the METAR has no wind or sky group; expected one like `EDDM 211650Z 25012KT 9999 SCT035`".into(),
            ));
        }
        (0..self.layers.len()).for_each(|_| self.remove_layer(0));
        self.layers = report.layers();
        if let Some((from, speed)) = report.wind {
            self.wind = Wind { from: from.unwrap_or(self.wind.from), speed, ..self.wind };
        }
        if let Some((metres, at_least)) = report.visibility {
            let haze = (VISIBILITY_DEPTH / metres.max(1.0) * super::HAZE_SCALE_HEIGHT).clamp(0.02, 2.0);
            self.world.haze = if at_least || report.obscured { self.world.haze.min(haze) } else { haze };
        }
        Ok(())
    }
}

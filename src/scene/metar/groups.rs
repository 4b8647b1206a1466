//! The grammar of a report's groups, by WMO 306 FM 15 and the US FMH-1. Each function reads one word in upper case.

const FOOT: f64 = 0.3048;
pub const MILE: f64 = 1609.344;
/// The limits of a scene's wind speed and of a layer's height.
const FASTEST_WIND: f64 = 200.0;
const HIGHEST_BASE: f64 = 30_000.0;

const DESCRIPTORS: [&str; 8] = ["MI", "PR", "BC", "DR", "BL", "SH", "TS", "FZ"];
const PHENOMENA: [&str; 23] = [
    "DZ", "RA", "SN", "SG", "IC", "PL", "PE", "GR", "GS", "UP", "BR", "FG", "FU", "VA", "DU", "SA", "HZ", "PY", "PO",
    "SQ", "FC", "SS", "DS",
];
/// Groups after one of these are forecasts or remarks. The colours are military airfields' states.
const ENDINGS: [&str; 12] =
    ["RMK", "NOSIG", "BECMG", "TEMPO", "INTER", "BLU", "WHT", "GRN", "YLO", "AMB", "RED", "BLACK"];

pub fn digits(text: &str) -> Option<f64> {
    (text.len() <= 6 && text.bytes().all(|byte| byte.is_ascii_digit())).then(|| text.parse().ok())?
}

/// `011200Z`: the day, hour and minute of issue.
pub fn is_time(word: &str) -> bool {
    word.len() == 7 && word.strip_suffix('Z').and_then(digits).is_some()
}

/// Whether the word starts a trend, a forecast's later period, or the remarks.
pub fn is_ending(word: &str) -> bool {
    let timed = word.strip_prefix("FM").or(word.strip_prefix("PROB")).and_then(digits).is_some();
    timed || ENDINGS.contains(&word.trim_end_matches(['+', '1', '2']))
}

/// Whether the word is one that only North American practice has: statute miles, or pressure in inches of mercury.
pub fn is_north_american(word: &str) -> bool {
    let in_miles = word.strip_suffix("SM").is_some_and(|rest| rest.ends_with(|last: char| last.is_ascii_digit()));
    in_miles || (word.len() == 5 && word.strip_prefix('A').and_then(digits).is_some())
}

#[derive(Clone, Copy, Debug)]
pub struct WindGroup {
    /// `None` if it is variable or unmeasured.
    pub from: Option<f64>,
    pub speed: f64,
}

/// `25012G25KT`, `VRB02MPS`.
pub fn wind(word: &str) -> Option<WindGroup> {
    let units = [("KT", 1852.0 / 3600.0), ("MPS", 1.0), ("KMH", 1.0 / 3.6)];
    let (rest, unit) = units.iter().find_map(|(suffix, unit)| Some((word.strip_suffix(suffix)?, unit)))?;
    let (from, speeds) = rest.split_at_checked(3)?;
    let speed = digits(speeds.split('G').next()?.trim_start_matches('P'))? * unit;
    (speed <= FASTEST_WIND).then_some(WindGroup { from: digits(from).filter(|&from| from <= 360.0), speed })
}

#[derive(Clone, Copy, Debug)]
pub struct VisibilityGroup {
    pub metres: f64,
    /// Whether it is the top of its scale or past it, and so may stand for much more.
    pub is_good: bool,
}

/// `2`, `1/2` or `11/2`, which is one and a half with its space lost.
fn miles(text: &str) -> Option<f64> {
    let Some((over, under)) = text.split_once('/') else { return digits(text) };
    let (over, under) = (digits(over)?, digits(under).filter(|&under| under > 0.0)?);
    Some(if over > under && over > 10.0 { (over / 10.0).floor() + over % 10.0 / under } else { over / under })
}

/// `0800`, `4000NE`, `5KM`, `M1/4SM`, `CAVOK`. `previous` is the word before, which has the whole miles of `1 1/2SM`.
pub fn visibility(word: &str, previous: &str) -> Option<VisibilityGroup> {
    let (amount, is_more) = (word.trim_start_matches(['M', 'P']), word.starts_with('P'));
    if let Some(text) = amount.strip_suffix("SM") {
        let whole = digits(previous).filter(|_| previous.len() == 1 && text.contains('/')).unwrap_or(0.0);
        let miles = whole + miles(text)?;
        return Some(VisibilityGroup { metres: miles * MILE, is_good: miles >= 10.0 || (is_more && miles >= 6.0) });
    }
    let directions = ["NDV", "NE", "NW", "SE", "SW", "N", "E", "S", "W", "M", ""];
    let metres = match amount.strip_suffix("KM") {
        Some(kilometres) => 1000.0 * digits(kilometres)?,
        None if word == "CAVOK" => 10_000.0,
        None => digits(directions.iter().find_map(|end| word.strip_suffix(end)).filter(|metres| metres.len() == 4)?)?,
    };
    Some(VisibilityGroup { metres, is_good: metres >= 9999.0 })
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intensity {
    Light,
    Moderate,
    Heavy,
    /// Within about 16 km of the station, but not at it.
    Nearby,
}

/// Present weather: an intensity, a descriptor and some phenomena, as in `-FZRADZ`, `+TSRA` or `VCSH`.
#[derive(Clone, Debug)]
pub struct WeatherGroup {
    pub intensity: Intensity,
    /// Its two-letter codes. Among the phenomena, the strongest is first.
    codes: Vec<&'static str>,
}

impl WeatherGroup {
    pub fn has(&self, codes: &[&str]) -> bool {
        self.codes.iter().any(|code| codes.contains(code))
    }

    pub fn codes(&self) -> &[&'static str] {
        &self.codes
    }
}

/// Recent weather, such as `RERA`, is not a group of this kind, since `RE` is not one of the codes.
pub fn weather(word: &str) -> Option<WeatherGroup> {
    let signs =
        [("-", Intensity::Light), ("+", Intensity::Heavy), ("VC", Intensity::Nearby), ("", Intensity::Moderate)];
    let (rest, intensity) =
        signs.into_iter().find_map(|(sign, intensity)| Some((word.strip_prefix(sign)?, intensity)))?;
    let code = |pair: &[u8]| DESCRIPTORS.into_iter().chain(PHENOMENA).find(|code| code.as_bytes() == pair);
    let codes: Vec<_> = rest.as_bytes().chunks(2).map(code).collect::<Option<_>>()?;
    // Only thunder and showers can stand with no phenomenon.
    let says_something = codes.iter().any(|code| PHENOMENA.contains(code) || ["TS", "SH"].contains(code));
    says_something.then_some(WeatherGroup { intensity, codes })
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Convection {
    ToweringCumulus,
    Cumulonimbus,
}

/// One layer. A part that was not measured is `None`.
#[derive(Clone, Debug)]
pub struct SkyGroup {
    pub word: String,
    /// The middle of its range of oktas, as a share of the sky.
    pub amount: Option<f64>,
    pub base: Option<f64>,
    pub convection: Option<Convection>,
}

/// Hundreds of feet as metres, or `Some(None)` for `///`.
fn height(text: &str) -> Option<Option<f64>> {
    let metres = digits(text).map(|hundreds| hundreds * 100.0 * FOOT).filter(|&metres| metres <= HIGHEST_BASE);
    (text.len() == 3 && (metres.is_some() || text == "///")).then_some(metres)
}

/// `SCT035`, `FEW030CB`, `OVC///`, `///030///`, `///TCU`.
pub fn sky(word: &str) -> Option<SkyGroup> {
    let (cover, rest) = word.split_at_checked(3)?;
    let oktas = [("FEW", Some(1.5)), ("SCT", Some(3.5)), ("BKN", Some(6.0)), ("OVC", Some(8.0)), ("///", None)];
    let (_, oktas) = oktas.into_iter().find(|(name, _)| *name == cover)?;
    let kinds = [("CB", Convection::Cumulonimbus), ("TCU", Convection::ToweringCumulus)];
    let convection =
        kinds.into_iter().find_map(|(suffix, kind)| rest.trim_end_matches('/').ends_with(suffix).then_some(kind));
    let (base, after) = match rest.split_at_checked(3).and_then(|(text, after)| Some((height(text)?, after))) {
        Some(measured) => measured,
        None => (None, convection.map(|_| "")?),
    };
    // With no amount, only the exact forms count: other groups are written in strokes too.
    let is_layer = oktas.is_some() || convection.is_some() || ["", "///"].contains(&after);
    is_layer.then(|| SkyGroup { word: word.into(), amount: oktas.map(|oktas| oktas / 8.0), base, convection })
}

/// `VV002`: the sky is hidden, and one can see this far up into what hides it.
pub fn vertical_visibility(word: &str) -> Option<Option<f64>> {
    height(word.strip_prefix("VV")?)
}

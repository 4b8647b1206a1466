//! A frame's number in a file's name.

use std::ops::Range;
use std::path::{Path, PathBuf};

/// Where the last run of `#` stands in a name, and its length.
fn hashes(name: &str) -> Option<(Range<usize>, usize)> {
    let end = name.rfind('#')? + 1;
    let start = name[..end].trim_end_matches('#').len();
    Some((start..end, end - start))
}

/// Where the last `%d`, or such as `%04d`, stands in a name, and its width.
fn printf(name: &str) -> Option<(Range<usize>, usize)> {
    name.rmatch_indices('%').find_map(|(start, _)| {
        let (digits, _) = name[start + 1..].split_once('d')?;
        let is_width = digits.len() <= 3 && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_width.then(|| (start..start + digits.len() + 2, digits.parse().unwrap_or(1)))
    })
}

/// The path with the number in its file name, padded with zeros. `None` if the name has no place for one.
pub fn numbered(path: &Path, frame: u32) -> Option<PathBuf> {
    let mut name = path.file_name()?.to_str()?.to_owned();
    let (place, width) = hashes(&name).or_else(|| printf(&name))?;
    name.replace_range(place, &format!("{frame:0width$}"));
    Some(path.with_file_name(name))
}

#[test]
fn hashes_and_printf_both_number_a_frame() {
    let name = |pattern: &str| numbered(Path::new(pattern), 12).map(|path| path.display().to_string());
    for (pattern, expected) in
        [("#/a-####.png", "#/a-0012.png"), ("a-%04d.png", "a-0012.png"), ("50% cloud %d.exr", "50% cloud 12.exr")]
    {
        assert_eq!(name(pattern).as_deref(), Some(expected));
    }
    assert_eq!(name("50% cloud.png"), None);
}

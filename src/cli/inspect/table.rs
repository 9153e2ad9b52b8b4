//! Text in aligned columns.

use std::fmt::Write;

use crate::diagnostics::printable;

/// A titled, indented table. A heading that starts with `>` aligns its column to the right.
/// Empty headings leave out the heading line, and a column that is empty in every row is left out too.
pub fn table<const N: usize>(title: &str, headings: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let mut rows: Vec<[String; N]> = rows.into_iter().map(|row| row.map(|cell| printable(&cell))).collect();
    if rows.is_empty() {
        return format!("{title}: none");
    }
    let columns: Vec<usize> = (0..N).filter(|&column| rows.iter().any(|row| !row[column].is_empty())).collect();
    if headings.iter().any(|heading| !heading.is_empty()) {
        rows.insert(0, headings.map(|heading| heading.trim_start_matches('>').to_owned()));
    }
    // One absurdly long name must not push every other row's columns off the screen.
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60);
    let widths: [usize; N] = std::array::from_fn(width);
    let mut text = title.to_owned();
    for row in &rows {
        text.push('\n');
        for &column in &columns {
            let (cell, width) = (&row[column], widths[column]);
            let is_right = headings[column].starts_with('>');
            let _ = if is_right { write!(text, "  {cell:>width$}") } else { write!(text, "  {cell:width$}") };
        }
        text.truncate(text.trim_end_matches(' ').len());
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn aligns_escapes_and_drops_empty_columns() {
        let rows = [["räv", "", "7"], ["\x1b", "", "1200"]].map(|row| row.map(String::from));
        let expected = "Title\n  name       n\n  räv        7\n  \\u{1b}  1200";
        assert_eq!(super::table("Title", ["name", "unused", ">n"], rows), expected);
    }
}

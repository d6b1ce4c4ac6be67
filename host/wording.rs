//! Small pieces of English.

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `a, b and 7 more`.
pub fn some_of(items: &[impl AsRef<str>], most: usize) -> String {
    let shown = items.iter().take(most).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if items.len() > most { format!("{shown} and {} more", items.len() - most) } else { shown }
}

/// `$1.25`, or `$0.0031` for a sum that would round to nothing.
pub fn usd(amount: f64) -> String {
    let decimals =
        if amount > 0.0 && amount < 0.1 { (1.0 - amount.log10().floor()) as usize } else { 2 };
    format!("${amount:.decimals$}")
}

/// Never 0% or 100% unless it is exactly that.
pub fn percent(share: f64) -> String {
    let is_between = share > 0.0 && share < 1.0;
    format!("{:.0}%", if is_between { share.clamp(0.01, 0.99) } else { share } * 100.0)
}

/// With one space for each run of white space, and none at the ends.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Ends in `…` if it had to be cut.
pub fn shortened(text: &str, most_bytes: usize) -> String {
    if text.len() <= most_bytes {
        return text.to_owned();
    }
    format!("{}…", &text[..text.floor_char_boundary(most_bytes - '…'.len_utf8())])
}

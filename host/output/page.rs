//! Lines and tables: aligned on a terminal, Markdown in a pipe.

use serde_json::{Map, Value};
use textwrap::core::display_width;

use super::escape::{code_block, markdown_prose, one_line, printable};
use super::text::wrap;

const GAP: &str = "  ";
/// Text that is wrapped to fewer columns is harder to read than a line that is too long.
const NARROWEST: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Markdown,
    Terminal { columns: usize },
}

#[derive(Default)]
pub struct Page {
    /// Each with whether it is code.
    lines: Vec<(String, bool)>,
    tables: Vec<Table>,
}

struct Table {
    title: &'static str,
    /// The first is the heading.
    rows: Vec<Vec<String>>,
    /// It has one column, and is shown as a numbered list.
    is_list: bool,
}

impl Page {
    pub fn line(&mut self, line: &str) {
        self.lines.push((line.to_owned(), false));
    }

    pub fn code(&mut self, code: &str) {
        self.lines.push((code.to_owned(), true));
    }

    /// A table with no rows is not shown.
    pub fn table<const N: usize>(
        &mut self,
        title: &'static str,
        columns: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) {
        self.grid(title, columns.map(str::to_owned).into(), rows.into_iter().map(Vec::from));
    }

    /// A table whose columns are not known beforehand.
    pub fn grid(
        &mut self,
        title: &'static str,
        columns: Vec<String>,
        rows: impl Iterator<Item = Vec<String>>,
    ) {
        let rows = [columns].into_iter().chain(rows).collect();
        self.tables.push(Table { title, rows, is_list: false });
    }

    pub fn list(&mut self, title: &'static str, items: impl IntoIterator<Item = String>) {
        self.table(title, ["Item"], items.into_iter().map(|item| [item]));
        self.tables.last_mut().expect("it was added").is_list = true;
    }

    pub fn render(&self, layout: Layout) -> String {
        let lines = self.lines.iter().map(|(text, is_code)| match (is_code, layout) {
            (true, Layout::Terminal { .. }) => textwrap::indent(&printable(text), "    ") + "\n",
            (true, Layout::Markdown) => code_block(text) + "\n",
            (false, Layout::Terminal { columns }) => hanging("", text, columns),
            (false, Layout::Markdown) => markdown_prose(text) + "\n",
        });
        let tables = self.tables.iter().filter(|table| table.rows.len() > 1).map(|table| {
            let body = match (table.is_list, layout) {
                (true, _) => table.numbered(layout),
                (false, Layout::Terminal { columns }) => table.aligned(columns),
                (false, Layout::Markdown) => table.markdown(),
            };
            match layout {
                Layout::Terminal { .. } => format!("{}\n{body}", table.title),
                Layout::Markdown => format!("## {}\n\n{body}", table.title),
            }
        });
        lines.chain(tables).collect::<Vec<_>>().join("\n")
    }

    /// Each table as a list of objects, under its title in snake case.
    pub fn to_json(&self) -> Map<String, Value> {
        let key = |text: &str| text.to_lowercase().replace(' ', "_");
        let objects = |Table { rows, .. }: &Table| {
            let object = |row: &Vec<String>| {
                rows[0]
                    .iter()
                    .map(|column| key(column))
                    .zip(row.iter().cloned().map(Value::from))
                    .collect::<Map<_, _>>()
            };
            rows[1..].iter().map(object).collect()
        };
        self.tables.iter().map(|table| (key(table.title), objects(table))).collect()
    }
}

impl Table {
    fn numbered(&self, layout: Layout) -> String {
        let item = |(row, number): (&Vec<String>, usize)| match layout {
            Layout::Terminal { columns } => hanging(&format!("{GAP}{number}. "), &row[0], columns),
            Layout::Markdown => format!("{number}. {}\n", markdown_prose(&row[0])),
        };
        self.rows[1..].iter().zip(1..).map(item).collect()
    }

    fn aligned(&self, columns: usize) -> String {
        let widths = self.widths(columns);
        let mut text = String::new();
        for row in &self.rows {
            let cells: Vec<String> = row
                .iter()
                .zip(&widths)
                .map(|(cell, &width)| wrap(&one_line(cell), width))
                .collect();
            let mut cells: Vec<_> = cells.iter().map(|cell| cell.split('\n').peekable()).collect();
            while cells.iter_mut().any(|lines| lines.peek().is_some()) {
                let padded = cells.iter_mut().zip(&widths).map(|(lines, width)| {
                    let part = lines.next().unwrap_or_default();
                    format!("{GAP}{part}{}", " ".repeat(width.saturating_sub(display_width(part))))
                });
                text.push_str(padded.collect::<String>().trim_end());
                text.push('\n');
            }
        }
        text
    }

    /// The widest columns give way first, but none so far that a word would stick out of it.
    fn widths(&self, columns: usize) -> Vec<usize> {
        let measure = |column: usize| {
            let (mut widest, mut longest_word) = (1, 0);
            for cell in self.rows.iter().map(|row| one_line(&row[column])) {
                widest = widest.max(display_width(&cell));
                longest_word = cell.split(' ').map(display_width).fold(longest_word, usize::max);
            }
            (widest, longest_word.min(columns).max(NARROWEST))
        };
        let measures: Vec<_> = (0..self.rows[0].len()).map(measure).collect();
        let capped =
            |cap: usize| measures.iter().map(move |&(widest, least)| widest.min(cap.max(least)));
        let fits = |&cap: &usize| capped(cap).map(|it| GAP.len() + it).sum::<usize>() <= columns;
        capped((0..columns).rev().find(fits).unwrap_or(0)).collect()
    }

    fn markdown(&self) -> String {
        // In a table, even a code span ends at a bare `|`.
        let cell = |text: &String| markdown_prose(text).replace("\\|", "|").replace('|', "\\|");
        let line = |row: &Vec<String>| {
            format!("| {} |\n", row.iter().map(cell).collect::<Vec<_>>().join(" | "))
        };
        let rule = format!("|{}\n", "---|".repeat(self.rows[0].len()));
        line(&self.rows[0]) + &rule + &self.rows[1..].iter().map(line).collect::<String>()
    }
}

/// Wrapped, with each further line under the end of `label`.
fn hanging(label: &str, text: &str, columns: usize) -> String {
    let lines = wrap(&one_line(text), columns.saturating_sub(label.len()).max(NARROWEST));
    format!("{label}{}\n", lines.replace('\n', &format!("\n{}", " ".repeat(label.len()))))
}

#[cfg(test)]
mod tests {
    use super::*;

    const NARROW: Layout = Layout::Terminal { columns: 40 };

    #[test]
    fn lines_cells_and_items_wrap_to_the_terminal() {
        let long = "its role is specialist, so it gets the standard tier";
        let mut page = Page::default();
        page.line(long);
        page.table("Choices", ["Agent", "Why"], [["日本語".into(), long.into()]]);
        page.list("To do", [long.into()]);
        let wrapped = "\
its role is specialist, so it gets the
standard tier

Choices
  Agent   Why
  日本語  its role is specialist, so it
          gets the standard tier

To do
  1. its role is specialist, so it gets
     the standard tier
";
        assert_eq!(page.render(NARROW), wrapped);
    }

    #[test]
    fn an_enormous_cell_stays_whole_and_widens_no_other_row() {
        let (mut page, word) = (Page::default(), "x".repeat(70_000));
        page.table("Result", ["a", "b"], [[word.clone(), "1".into()], ["y".into(), "2".into()]]);
        let text = page.render(NARROW);
        assert!(text.contains(&word) && text.len() < word.len() + 200);
    }
}

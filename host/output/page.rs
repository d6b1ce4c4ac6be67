//! Lines and tables: aligned on a terminal, Markdown in a pipe.

use serde_json::{Map, Value};

use super::escape::{code_block, markdown_prose, one_line, printable};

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

    pub fn render(&self, for_terminal: bool) -> String {
        let lines = self.lines.iter().map(|(text, is_code)| match (is_code, for_terminal) {
            (true, true) => textwrap::indent(&printable(text), "    ") + "\n",
            (true, false) => code_block(text) + "\n",
            (false, true) => one_line(text) + "\n",
            (false, false) => markdown_prose(text) + "\n",
        });
        let tables = self.tables.iter().filter(|table| table.rows.len() > 1).map(|table| {
            match (table.is_list, for_terminal) {
                (true, _) => table.numbered(for_terminal),
                (false, true) => table.aligned(),
                (false, false) => table.markdown(),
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
    fn numbered(&self, for_terminal: bool) -> String {
        let item = |(row, number): (&Vec<String>, usize)| match for_terminal {
            true => format!("  {number}. {}\n", one_line(&row[0])),
            false => format!("{number}. {}\n", markdown_prose(&row[0])),
        };
        let items: String = self.rows[1..].iter().zip(1..).map(item).collect();
        if for_terminal {
            format!("{}\n{items}", self.title)
        } else {
            format!("## {}\n\n{items}", self.title)
        }
    }

    fn aligned(&self) -> String {
        let width = |column: usize| {
            self.rows.iter().map(|row| one_line(&row[column]).chars().count()).max().unwrap_or(0)
        };
        let widths: Vec<usize> = (0..self.rows[0].len()).map(width).collect();
        let line = |row: &Vec<String>| {
            let cells: String = row
                .iter()
                .zip(&widths)
                .map(|(cell, width)| format!("  {:width$}", one_line(cell)))
                .collect();
            format!("{}\n", cells.trim_end())
        };
        format!("{}\n{}", self.title, self.rows.iter().map(line).collect::<String>())
    }

    fn markdown(&self) -> String {
        // In a table, even a code span ends at a bare `|`.
        let cell = |text: &String| markdown_prose(text).replace("\\|", "|").replace('|', "\\|");
        let line = |row: &Vec<String>| {
            format!("| {} |\n", row.iter().map(cell).collect::<Vec<_>>().join(" | "))
        };
        let rule = format!("|{}\n", "---|".repeat(self.rows[0].len()));
        format!(
            "## {}\n\n{}{rule}{}",
            self.title,
            line(&self.rows[0]),
            self.rows[1..].iter().map(line).collect::<String>()
        )
    }
}

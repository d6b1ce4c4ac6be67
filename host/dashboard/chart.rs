//! Stacked bars as SVG, coloured by the style sheet so that they follow the theme.

use std::ops::Range;

use maud::{Html, html};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

const MOST_GRID_LINES: usize = 5;
const WIDEST_BAR: i32 = 30;
const PIXELS_A_TICK: u32 = 90;
/// Text in a scaled drawing would be too small to read, so the style sheet picks one of these.
const WIDTHS: [(&str, u32); 2] = [("wide", 660), ("narrow", 340)];

/// Each is a class in the style sheet.
#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Accent,
    Good,
    Fair,
    Warn,
    Bad,
    Failed,
    Neutral,
    Rule,
    Quiet,
}

pub struct Bar {
    /// From the bottom up.
    pub parts: Vec<(Tone, f64)>,
    pub tick: String,
    pub tooltip: String,
}

pub struct Chart<'a> {
    pub title: &'a str,
    pub bars: Vec<Bar>,
    pub height: u32,
    /// The label of a grid line, or nothing where there should be none.
    pub label: fn(f64) -> Option<String>,
}

impl Tone {
    const CLASSES: [&str; 9] =
        ["accent", "good", "fair", "warn", "bad", "failed", "neutral", "rule", "quiet"];

    pub fn class(self) -> &'static str {
        Self::CLASSES[self as usize]
    }

    /// Plotters knows only colours. This one is replaced by the class afterwards.
    fn stand_in(self) -> RGBColor {
        RGBColor(0, 0, self as u8)
    }
}

impl Chart<'_> {
    pub fn render(&self) -> Html {
        html! {
            @for (class, width) in WIDTHS {
                @let mut svg = String::new();
                @let columns = self.draw(&mut svg, width).expect("drawing in memory cannot fail");
                svg.chart.(class) viewBox={ "0 0 " (width) " " (self.height) } role="img" aria-label=(self.title) {
                    (with_classes(svg))
                    @for (bar, column) in self.bars.iter().zip(columns).filter(|(_, it)| !it.is_empty()) {
                        rect.column x=(column.start) width=(column.len()) height=(self.height - 24) {
                            title { (bar.tooltip) }
                        }
                    }
                }
            }
        }
    }

    /// Gives the pixels that belong to each bar.
    fn draw(&self, svg: &mut String, width: u32) -> anyhow::Result<Vec<Range<i32>>> {
        let area = SVGBackend::with_string(svg, (width, self.height)).into_drawing_area();
        let sums = self.bars.iter().map(|bar| bar.parts.iter().map(|(_, it)| it).sum::<f64>());
        let top = sums.fold(0.0, f64::max);
        let top = if top.is_normal() { top.min(1e15) * 1.05 } else { 1.0 };
        let count = self.bars.len();
        let chart = ChartBuilder::on(&area)
            .margin_left(54)
            .margin_right(14)
            .margin_top(8)
            .margin_bottom(26)
            .build_cartesian_2d(0.0..count as f64, 0.0..top)?;
        let x = |index: usize| chart.backend_coord(&(index as f64, 0.0)).0;
        let y = |value: f64| chart.backend_coord(&(0.0, value.min(top))).1;
        let write = |text: &str, across, at| {
            let color = Tone::Quiet.stand_in();
            let style = ("sans-serif", 14).into_font().color(&color);
            area.draw_text(text, &style.pos(Pos::new(across, VPos::Center)), at)
        };
        let fill =
            |corners, tone: Tone| area.draw(&Rectangle::new(corners, tone.stand_in().filled()));

        for value in chart.as_coord_spec().y_spec().key_points(MOST_GRID_LINES) {
            let Some(label) = (self.label)(value) else { continue };
            fill([(x(0), y(value)), (x(count), y(value) + 1)], Tone::Rule)?;
            write(&label, HPos::Right, (x(0) - 8, y(value)))?;
        }
        let room = (x(count) - x(0)) / count as i32;
        let thickness = (room * 3 / 4).clamp(1, WIDEST_BAR);
        let between_ticks = count.div_ceil((width / PIXELS_A_TICK) as usize);
        for (index, bar) in self.bars.iter().enumerate() {
            let middle = (x(index) + x(index + 1)) / 2;
            let (left, mut below) = (middle - thickness / 2, 0.0);
            for (tone, value) in bar.parts.iter().filter(|(_, value)| *value > 0.0) {
                let upper = y(below + value).min(y(0.0) - 1);
                fill([(left, upper), (left + thickness, y(below))], *tone)?;
                below += value;
            }
            // Counted from the end, so that the latest bar has one.
            if (count - 1 - index).is_multiple_of(between_ticks) {
                write(&bar.tick, HPos::Center, (middle, y(0.0) + 16))?;
            }
        }
        area.present()?;
        Ok((0..count).map(|index| x(index)..x(index + 1)).collect())
    }
}

/// Plotters has escaped the quotes in all text, so only attributes can match.
fn with_classes(svg: String) -> Html {
    let replace = |svg: String, (index, class): (usize, &&str)| {
        svg.replace(&format!("fill=\"#0000{index:02X}\""), &format!("class=\"{class}\""))
    };
    Html::from_already_escaped(Tone::CLASSES.iter().enumerate().fold(svg, replace))
}

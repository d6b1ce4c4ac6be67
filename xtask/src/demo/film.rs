//! A terminal whose screens become the frames of a GIF.

use ab_glyph::{Font, FontVec, point};
use anyhow::Result;
use gif::{Encoder, Frame, Repeat};
use vt100::{Cell, Color};

pub const COLUMNS: u16 = 104;
pub const ROWS: u16 = 28;

const FONT_SIZE: f32 = 18.8;
const BASELINE: f32 = 14.0;
const CELL_WIDTH: u16 = 9;
const CELL_HEIGHT: u16 = 19;
const MARGIN: u16 = 14;
const WIDTH: u16 = COLUMNS * CELL_WIDTH + 2 * MARGIN;
const HEIGHT: u16 = ROWS * CELL_HEIGHT + 2 * MARGIN;

const BACKGROUND: u32 = 0x16_1b22;
/// The eight ANSI colours, of which black serves for dim text and white for bold; then plain text.
const INKS: [u32; 9] = [
    0x8b_949e, 0xff_7b72, 0x56_d364, 0xe3_b341, 0x79_c0ff, 0xd2_a8ff, 0x56_d4dd, 0xff_ffff,
    0xc9_d1d9,
];
/// The palette has this many steps from the background to each ink, for the edges of letters.
const SHADES: u8 = 12;

pub struct Film {
    terminal: vt100::Parser,
    font: FontVec,
    encoder: Encoder<Vec<u8>>,
    shown: Option<vt100::Screen>,
}

impl Film {
    pub fn new(font: Vec<u8>) -> Result<Self> {
        let mut encoder = Encoder::new(Vec::new(), WIDTH, HEIGHT, &palette())?;
        encoder.set_repeat(Repeat::Infinite)?;
        let terminal = vt100::Parser::new(ROWS.try_into()?, COLUMNS.try_into()?, 0);
        let font = FontVec::try_from_vec(font)?;
        Ok(Self { terminal, font, encoder, shown: None })
    }

    /// Writes to the terminal, and holds its screen. A frame has only the rows that changed.
    pub fn show(&mut self, output: &[u8], centiseconds: u16) -> Result<()> {
        self.terminal.process(output);
        let screen = self.terminal.screen();
        let (top, bottom) = self.shown.as_ref().map_or((0, HEIGHT), |shown| {
            let has_changed = |&row: &u16| {
                (0..COLUMNS).any(|column| shown.cell(row, column) != screen.cell(row, column))
            };
            let first = (0..ROWS).find(has_changed).unwrap_or_default();
            let last = (0..ROWS).rfind(has_changed).unwrap_or_default();
            (top_of(first), top_of(last + 1))
        });
        let mut pixels = vec![0; usize::from(WIDTH) * usize::from(bottom - top)];
        for row in (0..ROWS).filter(|&row| (top..bottom).contains(&top_of(row))) {
            for column in 0..COLUMNS {
                if let Some(cell) = screen.cell(row, column) {
                    self.draw(cell, [MARGIN + column * CELL_WIDTH, top_of(row) - top], &mut pixels);
                }
            }
        }
        let frame = Frame::from_indexed_pixels(WIDTH, bottom - top, pixels, None);
        self.encoder.write_frame(&Frame { top, delay: centiseconds, ..frame })?;
        self.shown = Some(screen.clone());
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        Ok(self.encoder.into_inner()?)
    }

    fn draw(&self, cell: &Cell, [left, top]: [u16; 2], pixels: &mut [u8]) {
        let origin = point(left.into(), f32::from(top) + BASELINE);
        let glyphs = cell.contents().chars().map(|letter| self.font.glyph_id(letter));
        let glyphs = glyphs.map(|glyph| glyph.with_scale_and_position(FONT_SIZE, origin));
        for outline in glyphs.filter_map(|glyph| self.font.outline_glyph(glyph)) {
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                let [x, y] = [corner.x as usize + x as usize, corner.y as usize + y as usize];
                let shade = (coverage.min(1.0) * f32::from(SHADES - 1)).round() as u8;
                if let (Some(pixel), 1..) = (pixels.get_mut(y * usize::from(WIDTH) + x), shade) {
                    *pixel = ink(cell) * SHADES + shade;
                }
            });
        }
    }
}

fn top_of(row: u16) -> u16 {
    MARGIN + row * CELL_HEIGHT
}

/// Its place in `INKS`.
fn ink(cell: &Cell) -> u8 {
    match cell.fgcolor() {
        Color::Idx(colour @ ..16) => colour % 8,
        _ if cell.dim() => 0,
        _ if cell.bold() => 7,
        _ => 8,
    }
}

fn palette() -> Vec<u8> {
    let blend = |ink: u32, shade: u8| {
        let share = f32::from(shade) / f32::from(SHADES - 1);
        [1, 2, 3].map(|channel| {
            let [from, to] = [BACKGROUND, ink].map(|rgb| f32::from(rgb.to_be_bytes()[channel]));
            (from + (to - from) * share).round() as u8
        })
    };
    INKS.into_iter().flat_map(|ink| (0..SHADES).flat_map(move |shade| blend(ink, shade))).collect()
}

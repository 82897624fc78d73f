//! Shapes as pixels.

use std::io::Write as _;

use flate2::{Compression, Crc, write::ZlibEncoder};
use tiny_skia::{Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Shader};
use tiny_skia::{Stroke, Transform};

use crate::analysis::shapes::{Colour, Outline, Shape, Xy};

pub(super) struct Canvas(Pixmap);

/// Where shapes go: their origin, their size, and how far they are turned clockwise, in degrees.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub at: Xy,
    pub scale: f64,
    pub angle: f64,
}

fn paint(Colour(rgb): Colour) -> Paint<'static> {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Paint { shader: Shader::SolidColor(Color::from_rgba8(red, green, blue, 255)), ..Paint::default() }
}

/// `None` if it covers nothing.
fn path(outline: &Outline) -> Option<Path> {
    let mut path = PathBuilder::new();
    let mut add_line = |points: &[Xy]| {
        for (index, &(x, y)) in points.iter().enumerate() {
            if index == 0 { path.move_to(x as f32, y as f32) } else { path.line_to(x as f32, y as f32) }
        }
    };
    match outline {
        Outline::Lines(lines) => lines.iter().for_each(|line| add_line(line)),
        Outline::Polygon(corners) => {
            add_line(corners);
            path.close();
        }
        &Outline::Ellipse { centre: (x, y), radii: (across, down) } => {
            path.push_oval(rect((x - across, y - down), (x + across, y + down))?);
        }
    }
    path.finish()
}

fn rect((left, top): Xy, (right, bottom): Xy) -> Option<Rect> {
    Rect::from_ltrb(left as f32, top as f32, right as f32, bottom as f32)
}

fn chunk(kind: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let mut crc = Crc::new();
    crc.update(kind);
    crc.update(data);
    [&(data.len() as u32).to_be_bytes(), kind, data, &crc.sum().to_be_bytes()].concat()
}

impl Canvas {
    pub(super) fn new(width: u32, height: u32) -> Self {
        Self(Pixmap::new(width, height).expect("a picture is not empty"))
    }

    /// Between two corners, on whole pixels, so that neighbours meet without a seam.
    pub(super) fn rectangle(&mut self, from: Xy, to: Xy, colour: Colour) {
        let whole = |(x, y): Xy| (x.round(), y.round());
        if let Some(rect) = rect(whole(from), whole(to)) {
            self.0.fill_rect(
                rect,
                &Paint { anti_alias: false, ..paint(colour) },
                Transform::identity(),
                None,
            );
        }
    }

    pub(super) fn draw(&mut self, Placement { at: (x, y), scale, angle }: Placement, shapes: &[Shape]) {
        let transform = Transform::from_translate(x as f32, y as f32)
            .pre_rotate(angle as f32)
            .pre_scale(scale as f32, scale as f32);
        for shape in shapes {
            let Some(path) = path(&shape.outline) else { continue };
            if let Some(colour) = shape.fill {
                self.0.fill_path(&path, &paint(colour), FillRule::Winding, transform, None);
            }
            if let Some((colour, width)) = shape.stroke {
                let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
                let stroke = Stroke { width: width as f32, line_cap, line_join, ..Stroke::default() };
                self.0.stroke_path(&path, &paint(colour), &stroke, transform, None);
            }
        }
    }

    /// tiny-skia's own encoder would add five crates to the first build, with a second and a third deflate.
    pub(super) fn into_png(self) -> Vec<u8> {
        const RGBA_8: [u8; 5] = [8, 6, 0, 0, 0];
        let (width, height) = (self.0.width(), self.0.height());
        let mut pixels = ZlibEncoder::new(Vec::new(), Compression::default());
        for row in self.0.data().chunks(4 * width as usize) {
            // The 0 says that the row is not filtered.
            pixels.write_all(&[&[0], row].concat()).expect("a Vec takes any bytes");
        }
        let header = [&width.to_be_bytes()[..], &height.to_be_bytes(), &RGBA_8].concat();
        let pixels = pixels.finish().expect("a Vec takes any bytes");
        [b"\x89PNG\r\n\x1a\n".into(), chunk(b"IHDR", &header), chunk(b"IDAT", &pixels), chunk(b"IEND", &[])]
            .concat()
    }
}

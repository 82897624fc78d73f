//! A snake, a chute and a ladder.

use super::{Canvas, draw, points};
use crate::analysis::shapes::{self, Outline, Shape, WHITE, Xy};

/// Opens a group in which `from` is the origin and `to` lies on the x axis. Returns how far.
fn align(canvas: &mut Canvas, class: &str, from: Xy, to: Xy) -> f64 {
    let (length, angle) = shapes::length_and_angle(from, to);
    draw!(
        canvas,
        r#"<g class="{class}" transform="translate({:.1} {:.1}) rotate({angle:.2})">"#,
        from.0,
        from.1
    );
    length
}

fn draw_and_close(canvas: &mut Canvas, shapes: Vec<Shape>) {
    for Shape { outline, fill, stroke } in shapes {
        let element = match outline {
            Outline::Lines(lines) => {
                let path: String = lines.into_iter().map(|line| "M".to_owned() + &points(line)).collect();
                format!(r#"path d="{path}""#)
            }
            Outline::Polygon(corners) => format!(r#"polygon points="{}""#, points(corners)),
            Outline::Ellipse { centre: (x, y), radii: (across, down) } => {
                format!(r#"ellipse cx="{x:.1}" cy="{y:.1}" rx="{across:.1}" ry="{down:.1}""#)
            }
        };
        let fill = fill.map_or("none".into(), |colour| colour.to_string());
        let stroke = stroke.map_or(String::new(), |(colour, width)| {
            format!(
                r#" stroke="{colour}" stroke-width="{width}" stroke-linecap="round" stroke-linejoin="round""#
            )
        });
        draw!(canvas, r#"<{element} fill="{fill}"{stroke}/>"#);
    }
    canvas.push("</g>");
}

pub(super) fn ladder(canvas: &mut Canvas, foot: Xy, top: Xy) {
    let length = align(canvas, "ladder", foot, top);
    draw_and_close(canvas, shapes::ladder(length));
}

/// `index` picks its colour.
pub(super) fn chute(canvas: &mut Canvas, top: Xy, foot: Xy, index: usize) {
    let [skin, dark, _] = shapes::skin(index);
    let length = align(canvas, "chute", top, foot);
    let (third, amplitude) = (length / 3.0, (length / 4.0).min(40.0));
    let path = format!("M0 0C{third:.1} {amplitude:.1} {:.1} -{amplitude:.1} {length:.1} 0", 2.0 * third);
    for (colour, width) in [(dark, 18.0), (skin, 15.0), (WHITE, 2.0)] {
        draw!(canvas, r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#);
    }
    draw_and_close(canvas, vec![Shape::dot((0.0, 0.0), 11.0, dark)]);
}

/// `index` picks its colour and the way it first bends.
pub(super) fn snake(canvas: &mut Canvas, head: Xy, tail: Xy, index: usize) {
    let length = align(canvas, "snake", head, tail);
    draw_and_close(canvas, shapes::snake(length, index));
}

//! Numbers as strokes of a pen, so that no font is needed.

use crate::analysis::shapes::Xy;

/// A digit is 6 wide and 10 high, and the next begins this far to the right.
const ADVANCE: f64 = 8.6;

/// Part of an ellipse, between two angles in degrees that grow clockwise from the right.
fn arc((x, y): Xy, (across, down): Xy, from: f64, to: f64) -> Vec<Xy> {
    let angles = (0..=16).map(|step| (from + (to - from) * f64::from(step) / 16.0).to_radians());
    angles.map(|angle| (x + across * angle.cos(), y + down * angle.sin())).collect()
}

fn digit(digit: u8) -> Vec<Vec<Xy>> {
    let ring = |centre, radii| arc(centre, radii, 0.0, 360.0);
    let six = || vec![ring((3.0, 6.9), (3.0, 3.1)), arc((4.2, 6.5), (4.2, 6.5), 180.0, 282.0)];
    match digit {
        0 => vec![ring((3.0, 5.0), (3.0, 5.0))],
        1 => vec![vec![(1.0, 2.0), (3.8, 0.0), (3.8, 10.0)]],
        2 => vec![[arc((3.0, 2.8), (2.8, 2.8), 200.0, 400.0), vec![(0.2, 10.0), (6.0, 10.0)]].concat()],
        3 => vec![arc((2.8, 2.4), (2.7, 2.4), 210.0, 450.0), arc((2.8, 7.4), (3.1, 2.6), 265.0, 510.0)],
        4 => vec![vec![(4.6, 10.0), (4.6, 0.0), (0.0, 7.2), (6.2, 7.2)]],
        5 => vec![[vec![(5.4, 0.0), (1.0, 0.0)], arc((2.8, 6.9), (3.1, 3.1), 225.0, 505.0)].concat()],
        6 => six(),
        7 => vec![vec![(0.0, 0.0), (6.0, 0.0), (2.0, 10.0)]],
        8 => vec![ring((3.0, 2.3), (2.6, 2.3)), ring((3.0, 7.3), (3.0, 2.7))],
        _ => six().iter().map(|line| line.iter().map(|(x, y)| (6.0 - x, 10.0 - y)).collect()).collect(),
    }
}

/// The lines of a number that is 10 high, with its top left corner at the origin.
pub(super) fn number(number: u32) -> Vec<Vec<Xy>> {
    let mut lines = Vec::new();
    for (place, byte) in number.to_string().bytes().enumerate() {
        let shift = |line: Vec<Xy>| line.into_iter().map(|(x, y)| (x + place as f64 * ADVANCE, y)).collect();
        lines.extend(digit(byte - b'0').into_iter().map(shift));
    }
    lines
}

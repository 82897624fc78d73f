//! What a snake and a ladder look like, whichever format they are drawn in.
//!
//! Each starts at the origin and runs along the x axis, on a board whose cells are [`CELL`] wide.

use std::f64::consts::PI;

pub(super) const CELL: f64 = 64.0;
pub(super) const PLAIN_CELLS: [Colour; 2] = [Colour(0xfdf8ec), Colour(0xe6efe4)];
pub(super) const LAST_CELL: Colour = Colour(0xffdf7e);
pub(super) const INK: Colour = Colour(0x26303b);
pub(super) const WHITE: Colour = Colour(0xffffff);

/// Each snake's skin, its outline, and its spots.
const SKINS: [[u32; 3]; 5] = [
    [0x5cb85c, 0x23622b, 0x3d8941],
    [0xef6f5e, 0x8f2b20, 0xba4a3c],
    [0xa583dc, 0x543689, 0x7859ae],
    [0x45b3c9, 0x175f6e, 0x2c8597],
    [0xee8fbb, 0x92305e, 0xbb5b88],
];

pub(super) type Xy = (f64, f64);

/// Red, green and blue, a byte each.
#[derive(Clone, Copy)]
pub(super) struct Colour(pub u32);

impl std::fmt::Display for Colour {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}

#[derive(Clone)]
pub(super) enum Outline {
    /// Any number of lines, each through its points.
    Lines(Vec<Vec<Xy>>),
    Polygon(Vec<Xy>),
    Ellipse {
        centre: Xy,
        radii: Xy,
    },
}

pub(super) struct Shape {
    pub outline: Outline,
    pub fill: Option<Colour>,
    /// With its width. Ends and corners are round.
    pub stroke: Option<(Colour, f64)>,
}

impl Shape {
    pub(super) fn lines(lines: Vec<Vec<Xy>>, colour: Colour, width: f64) -> Self {
        Self { outline: Outline::Lines(lines), fill: None, stroke: Some((colour, width)) }
    }

    pub(super) fn dot(centre: Xy, radius: f64, colour: Colour) -> Self {
        Self {
            outline: Outline::Ellipse { centre, radii: (radius, radius) },
            fill: Some(colour),
            stroke: None,
        }
    }
}

/// The colours of the board's snake or chute with this number: skin, outline and spots.
pub(super) fn skin(index: usize) -> [Colour; 3] {
    SKINS[index % SKINS.len()].map(Colour)
}

/// From its foot.
pub(super) fn ladder(length: f64) -> Vec<Shape> {
    let count = (length / 19.0).round().clamp(3.0, 60.0);
    let places = (0..count as u32).map(|index| length * (f64::from(index) + 0.5) / count);
    let rungs = places.map(|x| vec![(x, -9.0), (x, 9.0)]).collect();
    let rails = [-9.0, 9.0].map(|y| vec![(0.0, y), (length, y)]).to_vec();
    let wood = |lines: Vec<Vec<Xy>>| {
        [Shape::lines(lines.clone(), Colour(0x6e4418), 5.6), Shape::lines(lines, Colour(0xe0a94f), 3.2)]
    };
    [rungs, rails].into_iter().flat_map(wood).collect()
}

/// From its head. `index` picks its colour and the way it first bends.
pub(super) fn snake(length: f64, index: usize) -> Vec<Shape> {
    let [skin, dark, spots] = skin(index);
    let bends = (length / 62.0).round().clamp(2.0, 8.0);
    let amplitude = (length / 9.0).min(13.0) * if index.is_multiple_of(2) { 1.0 } else { -1.0 };
    // The neck is straight, so that the head sits square on it.
    let spine = |share: f64| {
        let neck = (share * bends * PI / 1.6).min(PI / 2.0).sin();
        (share * length, amplitude * neck * (share * bends * PI).sin())
    };
    let half_width = |share: f64| 0.6 + 6.6 * (1.0 - share.powi(3)) * (0.8 + (share * 2.0).min(0.2));
    let outline_point = |share: f64, side: f64| {
        let (here, ahead) = (spine(share), spine(share + 0.001));
        let (across, down) = (ahead.0 - here.0, ahead.1 - here.1);
        let reach = side * half_width(share) / across.hypot(down);
        (here.0 - down * reach, here.1 + across * reach)
    };
    let shares = |count: u32| (0..=count).map(move |step| f64::from(step) / f64::from(count));
    let steps = 10 * bends as u32;
    let body = shares(steps)
        .map(|share| outline_point(share, 1.0))
        .chain(shares(steps).rev().map(|share| outline_point(share, -1.0)));
    let skinned = |outline| Shape { outline, fill: Some(skin), stroke: Some((dark, 1.5)) };

    let mut shapes = vec![skinned(Outline::Polygon(body.collect()))];
    let spotted = shares((length / 15.0).min(24.0) as u32).filter(|share| (0.01..0.9).contains(share));
    shapes.extend(spotted.map(|share| Shape::dot(spine(share), half_width(share) * 0.38, spots)));
    let tongue = [-3.0, 3.0].map(|y| vec![(-11.0, 0.0), (-17.0, 0.0), (-21.0, y)]);
    shapes.push(Shape::lines(tongue.to_vec(), Colour(0xc81e32), 1.5));
    shapes.push(skinned(Outline::Ellipse { centre: (0.0, 0.0), radii: (12.5, 9.5) }));
    for y in [-4.2, 4.2] {
        shapes.extend([Shape::dot((-3.0, y), 3.0, WHITE), Shape::dot((-3.8, y), 1.6, INK)]);
    }
    shapes
}

/// The distance between two points, and the direction in degrees.
pub(super) fn length_and_angle(from: Xy, to: Xy) -> (f64, f64) {
    let (across, down) = (to.0 - from.0, to.1 - from.1);
    (across.hypot(down), down.atan2(across).to_degrees())
}

//! Keeps one request for a room's odds under way, always for the latest position.

use futures::future::BoxFuture;

use super::house::{Forecast, Forecaster, Workshop};
use super::table::Table;

pub(super) struct Forecasting {
    game: String,
    forecaster: Forecaster,
    /// The turn, and the number of resignations, of the position last asked about.
    asked: (u32, usize),
    pending: Option<BoxFuture<'static, Option<Forecast>>>,
}

/// Asks for the odds if someone wants them, they are out of date, and no request is under way.
pub(super) fn keep_up(slot: &mut Option<Box<Forecasting>>, table: &Table, workshop: &dyn Workshop) {
    let Some((id, game)) = table.game_to_forecast() else {
        *slot = None;
        return;
    };
    slot.take_if(|forecasting| forecasting.game != id);
    let forecasting = slot.get_or_insert_with(|| {
        let forecaster = workshop.forecaster(game.course());
        Box::new(Forecasting { game: id.into(), forecaster, asked: (0, 0), pending: None })
    });
    let position = game.position();
    let latest = (position.turn(), position.resignations().len());
    if forecasting.pending.is_none() && forecasting.asked != latest {
        forecasting.asked = latest;
        forecasting.pending = Some((forecasting.forecaster)(position.clone()));
    }
}

/// Waits for the request that is under way, if any, and hands its result to the table.
pub(super) async fn arrival(slot: &mut Option<Box<Forecasting>>, table: &mut Table) {
    let Some(Forecasting { game, asked, pending: request @ Some(_), .. }) = slot.as_deref_mut() else {
        return std::future::pending().await;
    };
    let forecast = request.as_mut().expect("matched above").await;
    *request = None;
    if let Some(forecast) = forecast {
        table.tell_odds(game.clone(), asked.0, forecast);
    }
}

//! Finding out what became of games and receipts.

use std::path::PathBuf;

use hyper::Method;
use ladders_protocol::Receipt;
use ladders_protocol::wire::{Phase, RoomSummary};

use super::folder::{Folder, Kept};
use super::session::Ended;
use super::{Error, Link, Update, Warning, http, random};

/// About ten seconds in all, which outlasts a restart.
const FETCH_RETRIES: u32 = 6;

/// The books of one member in one room.
#[derive(Clone)]
pub(super) struct Audit {
    pub(super) server: Link,
    pub(super) folder: Option<Folder>,
    pub(super) room: String,
    pub(super) member: String,
}

impl Audit {
    pub(super) fn kept(&self, receipt: Receipt) -> Kept {
        let (room, member) = (self.room.clone(), self.member.clone());
        Kept { receipt, server: self.server.to_string(), room, member }
    }

    /// Does `work` in the folder, if there is one, off the runtime's threads.
    pub(super) async fn in_folder<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Folder) -> Result<T, Error> + Send + 'static,
    ) -> Result<Option<T>, Error> {
        let Some(folder) = self.folder.clone() else { return Ok(None) };
        tokio::task::spawn_blocking(move || work(&folder)).await.map_err(|_| Error::Ended)?.map(Some)
    }

    /// Fetches, saves and checks the record of a game that is over.
    pub(super) async fn check(self, Ended { witness, outcome, mut receipt }: Ended) -> Vec<Update> {
        let mut updates = Vec::new();
        let game = witness.header.game.clone();
        if receipt.is_none() {
            let (header, member) = (witness.header.clone(), self.member.clone());
            let earlier = self.in_folder(move |folder| folder.receipt_for(&header, &member)).await;
            receipt = noting(&mut updates, earlier).flatten().map(|kept| kept.receipt);
        }
        let verdict = match self.fetch(&game).await {
            Ok(json) => {
                // A record that is wrong is saved too: it is the evidence.
                let file = noting(&mut updates, self.save(&game, &json).await);
                let proof = witness.check(&json, outcome.as_ref(), receipt.clone());
                proof.map(|proof| Box::new(super::Proof { file, ..proof })).map_err(Error::from)
            }
            Err(error) => Err(error),
        };
        if let Some(receipt) = receipt.filter(|_| !verdict.as_ref().is_err_and(Error::is_passing)) {
            let failure = verdict.as_ref().err().map(Error::to_string);
            updates.extend(self.settle(self.kept(receipt), failure).await);
        }
        updates.push(Update::Checked { game, verdict });
        updates
    }

    /// Looks for the record of a game whose end the client did not see.
    pub(super) async fn trace(self, kept: Kept) -> Vec<Update> {
        let mut updates = Vec::new();
        let game = kept.receipt.game.clone().unwrap_or_default();
        let failure = match self.fetch(&game).await {
            Ok(json) => {
                noting(&mut updates, self.save(&game, &json).await);
                let checked =
                    ladders_protocol::verify(&json).and_then(|game| game.check_receipt(&kept.receipt));
                checked.err().map(|error| error.to_string())
            }
            Err(error) if error.is_passing() => return vec![Update::Warning(Warning::Bookkeeping(error))],
            Err(error) => Some(error.to_string()),
        };
        updates.extend(self.settle(kept, failure).await);
        updates
    }

    /// Traces the receipts that earlier runs left open on this server, except those whose game may
    /// still be on.
    pub(super) async fn trace_all(self, open: Vec<Kept>) -> Vec<Update> {
        let mut updates = Vec::new();
        for kept in open {
            if kept.room == self.room || !self.may_be_playing(&kept.room).await {
                updates.extend(self.clone().trace(kept).await);
            }
        }
        updates
    }

    /// Closes the books on a receipt, with a warning if it led to no finished game.
    pub(super) async fn settle(&self, kept: Kept, failure: Option<String>) -> Vec<Update> {
        let receipt = kept.receipt.clone();
        let warning = failure.map(|reason| Update::Warning(Warning::Unfinished { receipt, reason }));
        let mut updates = Vec::from_iter(warning);
        let settled = self.in_folder(move |folder| folder.settle(&kept)).await;
        noting(&mut updates, settled);
        updates
    }

    async fn may_be_playing(&self, room: &str) -> bool {
        match http::request(Method::GET, &self.server.url(&["api", "rooms", room]), None, None).await {
            Ok(json) => serde_json::from_str(&json)
                .is_ok_and(|room: RoomSummary| matches!(room.phase, Phase::Shuffling | Phase::Playing)),
            Err(error) => error.is_passing(),
        }
    }

    async fn fetch(&self, game: &str) -> Result<String, Error> {
        for failures in 0..FETCH_RETRIES {
            match http::record(&self.server, game).await {
                Err(error) if error.is_passing() => tokio::time::sleep(random::backoff(failures)).await,
                answer => return answer,
            }
        }
        http::record(&self.server, game).await
    }

    async fn save(&self, game: &str, json: &str) -> Result<Option<PathBuf>, Error> {
        let (game, json) = (game.to_owned(), json.to_owned());
        self.in_folder(move |folder| folder.save_record(&game, &json)).await
    }
}

/// Turns a failure of the folder into a warning.
pub(super) fn noting<T>(updates: &mut Vec<Update>, outcome: Result<Option<T>, Error>) -> Option<T> {
    outcome.map_err(|error| updates.push(Update::Warning(Warning::Bookkeeping(error)))).ok().flatten()
}

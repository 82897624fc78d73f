//! What PostgreSQL reads in order to store an append.

use super::*;

/// Notes how many index entries of `rooms` the session has read, before and after each append.
const METER: &str = "
    ALTER TABLE ladders.rooms SET (autovacuum_enabled = off);
    CREATE TABLE public.meter (id serial, entries bigint);
    CREATE FUNCTION public.note() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$ BEGIN
        INSERT INTO public.meter (entries) SELECT pg_stat_get_xact_tuples_returned('ladders.rooms_pkey'::regclass);
        RETURN NULL;
    END $$;
    CREATE TRIGGER began BEFORE UPDATE OF seq ON ladders.rooms EXECUTE FUNCTION public.note();
    CREATE TRIGGER ended AFTER UPDATE OF seq ON ladders.rooms EXECUTE FUNCTION public.note();";
const LATEST: &str =
    "SELECT entries - lag(entries) OVER (ORDER BY id) FROM public.meter ORDER BY id DESC LIMIT 1";

#[tokio::test]
async fn a_rush_after_a_quiet_time_does_not_read_every_room_for_each_append() {
    let Some(postgres) = Postgres::start(Security::default()) else { return };
    let store = opened(&postgres.create_database("rush")).await;
    let mut first = new_room(&*store, "first").await;
    postgres.sql("rush", &format!("{METER} ANALYZE ladders.rooms"));
    // PostgreSQL settles on a plan at a statement's sixth use.
    for _ in 0..12 {
        play(&*store, &mut first, adding([entry("quiet")])).await.unwrap();
    }
    let mut second = new_room(&*store, "second").await;
    postgres.sql(
        "rush",
        "INSERT INTO ladders.rooms (wake_at, seq, checkpoint) SELECT 'infinity', 1, 1 FROM generate_series(1, 1000)",
    );
    until("two appends read only a few rooms", async || {
        for _ in 0..12 {
            let both = [&mut first, &mut second].map(|room| play(&*store, room, adding([entry("rush")])));
            futures::future::try_join_all(both).await.unwrap();
        }
        let read: u32 = postgres.sql("rush", LATEST).trim().parse().unwrap();
        (1..100).contains(&read).then_some(())
    })
    .await;
}

use machvive_log::saver::*;
use machvive_model::query::StorageState;

/// A saver whose first round has written at the time 0.
fn rested() -> Saver {
    let mut saver = Saver::default();
    assert_eq!(saver.changed(0.0), Next::RunRound);
    saver.used_storage(0.0, true, None);
    assert_eq!(saver.round_ended(Backlog::Empty), Next::Rest);
    saver
}

#[test]
fn changes_are_gathered_for_longer_while_the_log_is_busy() {
    assert_eq!(rested().changed(50.0), Next::SetTimer(BUSY_DELAY_MS));
    let mut saver = rested();
    assert_eq!(saver.changed(5000.0), Next::SetTimer(FIRST_DELAY_MS));
    assert_eq!(saver.changed(5001.0), Next::Nothing);
    assert_eq!(saver.hurry(), Next::RunRound);
}

#[test]
fn a_change_that_can_wait_never_delays_one_that_cannot() {
    let mut saver = rested();
    assert_eq!([saver.changed_lazily(), saver.changed_lazily()], [Next::SetTimer(LAZY_DELAY_MS), Next::Nothing]);
    assert!(saver.is_waiting());
    assert_eq!([saver.changed(5000.0), saver.changed_lazily()], [Next::SetTimer(FIRST_DELAY_MS), Next::Nothing]);
}

#[test]
fn one_round_runs_at_a_time_and_a_request_gets_the_next_at_once() {
    let mut saver = rested();
    assert_eq!([saver.hurry(), saver.hurry(), saver.changed(1.0)], [Next::RunRound, Next::Nothing, Next::Nothing]);
    assert_eq!(saver.round_ended(Backlog::Requests), Next::RunRound);
    assert_eq!(saver.hurry(), Next::Nothing);
    assert_eq!(saver.round_ended(Backlog::Changes), Next::SetTimer(BUSY_DELAY_MS));
}

#[test]
fn refusals_are_retried_less_and_less_often_until_a_write_works() {
    let mut saver = rested();
    let delays = [(); 7].map(|()| {
        saver.used_storage(0.0, true, Some(StorageState::Full));
        saver.round_ended(Backlog::Changes)
    });
    assert_eq!(delays, [1000, 2000, 4000, 8000, 16_000, MAX_RETRY_DELAY_MS, MAX_RETRY_DELAY_MS].map(Next::SetTimer));
    assert!(saver.must_write(&[Request::Flush], false));
    saver.used_storage(0.0, false, None);
    assert_eq!(saver.storage(), StorageState::Full);
    saver.used_storage(0.0, true, None);
    assert_eq!((saver.storage(), saver.round_ended(Backlog::Empty)), (StorageState::Saving, Next::Rest));
}

#[test]
fn other_tabs_are_followed_only_once_the_log_is_loaded() {
    let mut saver = rested();
    saver.fell_behind();
    let asked = [&[][..], &[Request::Newest], &[Request::Newest, Request::Load]];
    assert_eq!(asked.map(|requests| saver.must_read(requests)), [Read::Nothing, Read::Newest, Read::Whole]);
    saver.reading_whole();
    assert!(saver.loaded() && !saver.loaded());
    assert_eq!(saver.must_read(&[]), Read::Nothing);
    saver.fell_behind();
    assert_eq!((saver.must_read(&[]), saver.round_ended(Backlog::Empty)), (Read::Whole, Next::SetTimer(BUSY_DELAY_MS)));
}

#[test]
fn cleared_storage_is_remembered_after_saving_resumes() {
    let mut saver = rested();
    saver.database_closed();
    assert_eq!(saver.storage(), StorageState::Cleared);
    saver.used_storage(1.0, true, None);
    assert_eq!((saver.storage(), saver.was_cleared()), (StorageState::Saving, true));
}

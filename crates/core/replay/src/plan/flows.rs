//! Takes a recording apart into its flows.

use machvive_model::{Action, Caller, Entry, Flow, Gesture, Recording};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::address::Address;

/// Each flow with its calls, oldest first. The calls that have no flow make one more.
pub(super) fn group(recording: &Recording) -> Vec<(Option<&Flow>, Vec<&Entry>)> {
    let mut groups: Vec<_> = recording.flows.iter().map(Some).chain([None]).map(|flow| (flow, Vec::new())).collect();
    let indexes: FxHashMap<_, _> = recording.flows.iter().enumerate().map(|(at, flow)| (&flow.id, at)).collect();
    for entry in &recording.entries {
        let at = entry.flow.as_ref().and_then(|id| indexes.get(id)).copied().unwrap_or(recording.flows.len());
        groups[at].1.push(entry);
    }
    groups.retain(|(flow, calls)| !calls.is_empty() || flow.is_some_and(|flow| !flow.actions.is_empty()));
    groups.sort_by_key(|(flow, calls)| flow.map_or_else(|| calls[0].started_at, |flow| flow.started_at));
    groups
}

/// A recording for each flow of `recording`, so that each can be replayed by itself.
pub fn split(recording: &Recording) -> Vec<Recording> {
    let part = |(flow, calls): (Option<&Flow>, Vec<&Entry>)| {
        let descriptor = |entry: &&Entry| Some((entry.descriptor.clone()?, recording.descriptor_of(entry)?));
        let descriptors: FxHashMap<_, _> = calls.iter().filter_map(descriptor).collect();
        Recording {
            version: recording.version,
            exported_at: recording.exported_at,
            note: recording.note.clone(),
            environment: recording.environment.clone(),
            imports: recording.imports.clone(),
            ignore: recording.ignore.clone(),
            descriptors: descriptors.into_iter().map(|(key, descriptor)| (key, descriptor.clone())).collect(),
            flows: flow.cloned().into_iter().collect(),
            entries: calls.into_iter().cloned().collect(),
        }
    };
    group(recording).into_iter().map(part).collect()
}

/// Takes out the calls that earlier replays made, and the flows that had no others, unless there is nothing else.
pub fn leave_out_replays(recording: &mut Recording) {
    let is_replayed = |entry: &Entry| entry.caller == Some(Caller::Replay);
    if recording.entries.iter().all(is_replayed) {
        return;
    }
    let mut emptied: FxHashSet<_> = recording.entries.iter().filter_map(|entry| entry.flow.clone()).collect();
    recording.entries.retain(|entry| !is_replayed(entry));
    recording.entries.iter().filter_map(|entry| entry.flow.as_ref()).for_each(|flow| _ = emptied.remove(flow));
    recording.flows.retain(|flow| !emptied.contains(&flow.id));
}

/// Takes off the end of a flow the navigations by which a person went back to its start, in order to replay it.
pub fn leave_out_return(recording: &mut Recording, flow_id: &str) {
    let Some(flow) = recording.flows.iter_mut().find(|flow| flow.id == flow_id) else { return };
    let last_call =
        recording.entries.iter().filter(|entry| entry.flow.as_deref() == Some(flow_id)).map(|it| it.started_at).max();
    let is_return = |action: &mut Action| {
        let to = match &action.gesture {
            Gesture::Address { to } => Some(to),
            Gesture::Reload => Some(&action.url),
            Gesture::Back => action.effects.landed.as_ref().map(|landed| &landed.url),
            _ => None,
        };
        Some(action.started_at) > last_call
            && to.is_some_and(|to| Address::new(to).path == Address::new(&flow.start.url).path)
    };
    while flow.actions.pop_if(is_return).is_some() {}
}

//! Trains several small networks at once. One alone cannot keep many cores busy.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use itertools::Itertools;

/// Runs jobs `0..count`, started in order and `most` at a time, and stops at the first failure.
///
/// Each lane has a pool of its own. In a shared one, a thread that waits inside one job could take up the whole of another.
pub fn side_by_side<T: Send>(
    count: usize,
    most: usize,
    job: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let lanes = count.min(most);
    if lanes <= 1 {
        return (0..count).map(job).collect();
    }
    let (next, threads) = (
        AtomicUsize::new(0),
        rayon::current_num_threads().div_ceil(lanes),
    );
    let lane = || -> Result<Vec<(usize, T)>> {
        let taken =
            std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&at| at < count);
        let done = || {
            taken
                .map(|at| {
                    job(at)
                        .map(|result| (at, result))
                        .inspect_err(|_| next.store(count, Relaxed))
                })
                .collect()
        };
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()?
            .install(done)
    };
    let done: Vec<_> = std::thread::scope(|scope| {
        let lanes = (0..lanes).map(|_| scope.spawn(lane)).collect_vec();
        lanes
            .into_iter()
            .map(|lane| {
                lane.join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
            .flatten_ok()
            .try_collect()
    })?;
    Ok(done
        .into_iter()
        .sorted_by_key(|(at, _)| *at)
        .map(|(_, result)| result)
        .collect())
}

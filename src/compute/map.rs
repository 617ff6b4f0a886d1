//! Lays things out on a plane by t-SNE, so that near ones stay near.

/// One point for each item. The same seed gives the same map.
pub fn t_sne<T: Send + Sync>(
    items: &[T],
    distance: impl Fn(&T, &T) -> f32 + Send + Sync,
    seed: u64,
) -> Vec<[f32; 2]> {
    let rng = &mut fastrand::Rng::with_seed(seed);
    let start: Vec<f32> = (0..2 * items.len())
        .map(|_| 1e-3 * super::normal(rng))
        .collect();
    let points = if items.len() < 8 {
        start
    } else {
        let perplexity = ((items.len() - 2) as f32 / 3.0).min(25.0);
        let mut map = bhtsne::tSNE::<f32, T, 2>::new(items);
        map.initial_embedding(start)
            .perplexity(perplexity)
            .learning_rate(50.0)
            .epochs(500)
            .barnes_hut(0.5, distance)
            .embedding()
    };
    points.as_chunks().0.to_vec()
}

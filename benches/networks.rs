//! The slim networks alone, in images a second on the processor.
//!
//! With `PEER_PYTHON` set to a Python that has PyTorch, `networks.py` times the same networks in the same run.

use std::time::Instant;

use burn::Tensor;
use burn::module::Module;
use burn::optim::AdamConfig;
use burn::tensor::Device;
use glyphwatch::compute::{descend, tensor, values};
use glyphwatch::vision::{Preset, Reader, Unet};

fn rate(what: &str, images: usize, mut pass: impl FnMut()) {
    for _ in 0..3 {
        pass();
    }
    let (started, mut passes) = (Instant::now(), 0);
    while started.elapsed().as_secs() < 2 {
        pass();
        passes += 1;
    }
    println!(
        "Glyphwatch, {what}: {:.0}",
        (passes * images) as f64 / started.elapsed().as_secs_f64()
    );
}

fn random(shape: [usize; 4], device: &Device) -> Tensor<4> {
    tensor(
        (0..shape.iter().product())
            .map(|_| fastrand::f32())
            .collect(),
        shape,
        device,
    )
}

fn main() {
    let (styles, _) = Unet::noise_shape(Preset::Laptop);
    rayon::scope(|_| {
        let (plain, device, rng) = (
            &Device::flex(),
            &Device::flex().autodiff(),
            &mut fastrand::Rng::with_seed(1),
        );
        let (mut unet, mut encoder) = (
            Unet::new(Preset::Laptop, true, rng, device),
            Reader::encoder(Preset::Laptop, rng, device),
        );
        let (ink, noise, mut adam) = (
            random([16, 40, 64, 1], device),
            random([16, 10, 16, styles], device),
            AdamConfig::new().init(),
        );
        rate("generator, training", 16, || {
            let loss = unet
                .forward(ink.clone(), Some(noise.clone()))
                .square()
                .mean();
            descend(&mut unet, &mut adam, 1e-4, loss).unwrap();
        });
        let (ink, noise, unet) = (
            random([8, 40, 400, 1], plain),
            random([8, 10, 100, styles], plain),
            unet.valid(),
        );
        rate("generator, drawing", 8, || {
            drop(values(unet.forward(ink.clone(), Some(noise.clone()))))
        });
        let (ink, mut adam) = (random([96, 40, 400, 1], device), AdamConfig::new().init());
        rate("encoder, training", 96, || {
            let loss = encoder.forward(ink.clone()).square().mean();
            descend(&mut encoder, &mut adam, 1e-4, loss).unwrap();
        });
        let (ink, encoder) = (random([128, 40, 400, 1], plain), encoder.valid());
        rate("encoder, encoding", 128, || {
            drop(values(encoder.forward(ink.clone())))
        });
    });
    if let Some(python) = std::env::var_os("PEER_PYTHON") {
        std::process::Command::new(python)
            .args(["-c", include_str!("networks.py"), &styles.to_string()])
            .status()
            .unwrap();
    }
}

//! Each model on a graphics adapter, against the processor. A software adapter will do.

use glyphwatch::compute::{Choice, Hardware};
use glyphwatch::glyph::Fonts;
use glyphwatch::tasks::training::{Beginning, Network, Plan};
use glyphwatch::tasks::vision::{Drawing, Models, fakes};

pub fn both() -> [Hardware; 2] {
    [Choice::Cpu, Choice::Gpu].map(|choice| Hardware::choose(choice).unwrap())
}

#[test]
#[ignore = "needs a graphics adapter"]
fn phishgan_and_the_identifier_give_the_same_output() {
    let models = Models::new(None, Fonts::bundled()).unwrap();
    let drawing = Drawing {
        font: Default::default(),
        count: 2,
        strength: 0.3,
        seed: 1,
    };
    let [cpu, gpu] = both().map(|hardware| {
        let pictures = fakes(&models, "acme.com", drawing, &hardware).unwrap().1;
        (
            models
                .identifier(&hardware)
                .unwrap()
                .encode_strips(&pictures)
                .unwrap(),
            pictures,
        )
    });
    assert!(
        cpu.1.iter().zip(&gpu.1).all(|(a, b)| a
            .0
            .iter()
            .zip(b.0.iter())
            .all(|(a, b)| a.abs_diff(*b) <= 1))
    );
    assert!(
        cpu.0.iter().zip(&gpu.0).all(|(a, b)| a.distance(b) < 0.01)
            && cpu.0[0].distance(&gpu.0[1]) > 0.02
    );
}

/// Adam's first step moves each weight by the sign of its gradient, so equal moves mean that the gradients agree.
#[test]
#[ignore = "needs a graphics adapter"]
fn phishgan_and_the_identifier_take_the_same_step() {
    let models = Models::new(None, Fonts::bundled()).unwrap();
    for network in [Network::PhishGan, Network::Identifier] {
        let plan = Plan {
            network,
            beginning: Beginning::Afresh,
            seed: 1,
            ..Plan::default()
        };
        let [cpu, gpu] = both().map(|hardware| {
            let mut trainer = plan.trainer(&models, None, &hardware).unwrap();
            let before = trainer.weights().unwrap();
            trainer.step().unwrap();
            let moves: Vec<f32> = trainer
                .weights()
                .unwrap()
                .iter()
                .zip(before)
                .map(|(after, before)| after - before)
                .collect();
            (moves, trainer.course().curves.clone())
        });
        assert!(
            cpu.1
                .names()
                .all(|name| (cpu.1.last(name).unwrap() - gpu.1.last(name).unwrap()).abs() < 5e-3),
            "{:?} {:?}",
            cpu.1,
            gpu.1
        );
        assert_same_direction(&cpu.0, &gpu.0);
    }
}

#[track_caller]
pub fn assert_same_direction(a: &[f32], b: &[f32]) {
    let dot = |a: &[f32], b: &[f32]| {
        a.iter()
            .zip(b)
            .map(|(a, b)| f64::from(*a) * f64::from(*b))
            .sum::<f64>()
    };
    let cosine = dot(a, b) / (dot(a, a) * dot(b, b)).sqrt();
    assert!(a.len() == b.len() && cosine > 0.995, "{cosine}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn seqgan_gives_the_same_output_and_gradients() {
    use burn::optim::SgdConfig;
    use glyphwatch::compute::{descend, weights};
    use glyphwatch::family::seqgan::{Discriminator, Generator, Tokens};
    let names: Vec<glyphwatch::name::Name> = (0..40)
        .map(|n| {
            format!("{}{n}.com", &"casino"[..1 + n % 6])
                .parse()
                .unwrap()
        })
        .collect();
    let tokens = Tokens::of(&Vec::from_iter(&names));
    let sequences: Vec<_> = names
        .iter()
        .map(|name| tokens.spell(name).unwrap())
        .collect();
    let [cpu, gpu] = both().map(|hardware| {
        let (rng, device) = (&mut fastrand::Rng::with_seed(1), &hardware.for_training());
        let mut networks = (
            Generator::new(&tokens, rng, device),
            Discriminator::new(&tokens, rng, device),
        );
        let (written, verdicts, before) = (
            networks.0.write(40, rng).unwrap(),
            networks.1.judge(&sequences).unwrap(),
            weights(&networks).unwrap(),
        );
        let loss =
            networks.0.loss(&sequences, &[[0.01; 32]; 40]) + networks.1.logits(&sequences).sum();
        descend(&mut networks, &mut SgdConfig::new().init(), 1.0, loss).unwrap();
        (
            written,
            verdicts,
            weights(&networks)
                .unwrap()
                .iter()
                .zip(before)
                .map(|(after, before)| before - after)
                .collect::<Vec<f32>>(),
        )
    });
    assert!(cpu.0.iter().zip(&gpu.0).filter(|(a, b)| a != b).count() <= 1);
    for (cpu, gpu) in [(cpu.1, gpu.1), (cpu.2, gpu.2)] {
        assert!(
            cpu.iter()
                .zip(&gpu)
                .all(|(a, b)| (a - b).abs() < 1e-3 * (1.0 + a.abs()))
        );
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn clustering_and_prediction_run_on_the_card() {
    let (_, folder) = crate::families::world();
    assert_eq!(
        folder.ok("cluster list --preset paper --k 3 --device gpu"),
        folder.ok("cluster list --preset paper --k 3 --device cpu")
    );
    folder.write("short", folder.list("names list")[..40].join("\n"));
    assert_eq!(
        folder
            .list(
                "predict short --method seqgan --k 1 --epochs 2 --rounds 0 --count 20 --device gpu"
            )
            .len(),
        20
    );
}

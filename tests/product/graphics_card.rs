//! Each model on a graphics adapter, against the processor. A software adapter will do.

use glyphwatch::compute::{Choice, Hardware};
use glyphwatch::glyph::Fonts;
use glyphwatch::tasks::training::{Beginning, Network, Plan};
use glyphwatch::tasks::vision::{Drawing, Models, fakes};
use glyphwatch::vision::Preset;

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
fn clustering_and_prediction_run_on_the_card() {
    let (_, folder) = crate::families::world();
    for options in ["", "--k 3", "--preset paper --k 3"] {
        let [cpu, gpu] = ["cpu", "gpu"]
            .map(|device| folder.ok(&format!("cluster list {options} --device {device}")));
        assert_eq!(cpu, gpu, "{options}");
    }
    let (truth, _) = crate::families::world();
    let made = folder.list("predict list --method seqgan --count 200 --rounds 2 --device gpu");
    assert!(
        made.iter().filter(|name| truth.contains(*name)).count() > 100,
        "{made:?}"
    );
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_papers_identifier_takes_the_same_step() {
    let models = Models::new(None, Fonts::bundled()).unwrap();
    let plan = Plan {
        network: Network::Identifier,
        beginning: Beginning::Afresh,
        preset: Preset::Paper,
        seed: 1,
        ..Plan::default()
    };
    let [cpu, gpu] = both().map(|hardware| {
        let mut trainer = plan.trainer(&models, None, &hardware).unwrap();
        trainer.step().unwrap();
        trainer.course().curves.clone()
    });
    assert!(
        !cpu.is_empty()
            && cpu
                .names()
                .all(|name| (cpu.last(name).unwrap() - gpu.last(name).unwrap()).abs() < 2e-2),
        "{cpu:?} {gpu:?}"
    );
}

/// On one narrow image, since the paper's batch is minutes of work for a software adapter.
#[test]
#[ignore = "needs a graphics adapter"]
fn the_papers_phishgan_draws_the_same_and_learns() {
    use burn::module::Module;
    use glyphwatch::compute::{descend, tensor, values};
    let [cpu, gpu] = both().map(|hardware| {
        let device = &hardware.for_training();
        let rng = &mut fastrand::Rng::with_seed(1);
        let mut network = glyphwatch::vision::Unet::new(Preset::Paper, true, rng, device);
        let mut random = |shape: [usize; 4]| {
            tensor(
                (0..shape.iter().product()).map(|_| rng.f32()).collect(),
                shape,
                device,
            )
        };
        let image = random([1, 40, 48, 1]);
        let noise = random([1, 5, 3, 512]);
        let drawn = values(network.valid().forward(
            image.clone().without_autodiff(),
            Some(noise.clone().without_autodiff()),
        ))
        .unwrap();
        let mut optimiser = burn::optim::AdamConfig::new().init();
        let losses = [(); 2].map(|()| {
            let ink = network.forward(image.clone(), Some(noise.clone())).mean();
            descend(&mut network, &mut optimiser, 2e-4, ink).unwrap()
        });
        assert!(losses[1] < losses[0], "{losses:?}");
        drawn
    });
    assert!(cpu.iter().zip(&gpu).all(|(a, b)| (a - b).abs() < 1e-3));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn devices_are_timed_remembered_and_chosen_by_number() {
    let folder = crate::support::Folder::with(&[]);
    let measured = folder.ok("devices --measure");
    assert_eq!(folder.ok("devices"), measured);
    let rates: serde_json::Value =
        serde_json::from_slice(&folder.read("home/devices.json")).unwrap();
    let devices = rates.as_object().unwrap();
    assert!(
        devices.len() >= 2
            && devices
                .values()
                .all(|rates| rates["seqgan"]["a_second"].as_f64().unwrap() > 0.0)
    );
    assert!(
        !folder
            .said("train phishgan --steps 1 --out w --device 1")
            .contains("on Processor")
    );
    assert!(
        folder
            .said("train phishgan --steps 1 --out w")
            .contains("on Processor")
    );
    folder.fails(
        "train phishgan --steps 1 --out w --device 99",
        "no graphics adapter 99",
    );
    let mut window = crate::window::protect(&folder);
    window
        .click("Device for models")
        .see("SeqGAN, names a second")
        .see_no("Not timed yet");
}

//! Counts the launches and reads of one training batch of SeqGAN's generator on a graphics adapter, and times it.

use burn::optim::AdamConfig;
use glyphwatch::compute::card::traffic;
use glyphwatch::compute::{Choice, Hardware, descend};
use glyphwatch::family::seqgan::{Generator, MAX_TOKENS, Tokens};
use glyphwatch::name::Name;
use glyphwatch::tasks::devices::Work;

fn main() -> anyhow::Result<()> {
    let card = Hardware::choose(Choice::Gpu)?;
    let names: Vec<Name> = (0..256)
        .map(|number| format!("luckyspin{number}.top").parse())
        .collect::<Result<_, _>>()?;
    let tokens = Tokens::of(&Vec::from_iter(&names));
    let batch: Vec<_> = names.iter().filter_map(|name| tokens.spell(name)).collect();
    let mut generator = Generator::new(&tokens, &mut fastrand::Rng::with_seed(1), &card.device);
    let loss = generator.loss(&batch, &vec![[1e-3; MAX_TOKENS]; batch.len()])?;
    descend(&mut generator, &mut AdamConfig::new().init(), 1e-3, loss)?;
    let (launches, reads) = traffic();
    println!(
        "A batch on {}: {launches} launches, {reads} read",
        card.name
    );
    for device in [Choice::Cpu, Choice::Gpu] {
        println!(
            "{device:?}: {:.0} names a second",
            Work::Seqgan.time_on(device)?.a_second
        );
    }
    Ok(())
}

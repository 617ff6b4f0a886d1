//! Where models run: a graphics card through wgpu, or the processor.

use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use burn::tensor::Device;
use serde::{Deserialize, Serialize};

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumIter,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
pub enum Choice {
    /// A graphics card if there is one, or else the processor
    #[default]
    Auto,
    /// Any graphics adapter, even one in software
    Gpu,
    Cpu,
}

#[derive(Debug, thiserror::Error)]
#[error("The graphics card was lost or ran out of memory")]
pub struct DeviceFailed;

#[derive(Clone, Debug)]
pub struct Hardware {
    pub device: Device,
    pub name: String,
    pub is_gpu: bool,
}

struct Gpu {
    hardware: Hardware,
    is_software: bool,
    /// Every adapter, described.
    all: Vec<String>,
}

/// wgpu can be set up only once in a process.
static GPU: LazyLock<Result<Gpu, String>> = LazyLock::new(|| {
    let (device, setup) = Device::wgpu_options()
        .init_with_setup()
        .map_err(|error| error.to_string())?;
    let chosen = setup.adapter.get_info();
    let all = pollster::block_on(setup.instance.enumerate_adapters(wgpu::Backends::all()))
        .into_iter()
        .map(|adapter| adapter.get_info());
    let kind = |info: &wgpu::AdapterInfo| {
        if info.device_type == wgpu::DeviceType::Cpu {
            "software"
        } else {
            "graphics card"
        }
    };
    let all = all
        .map(|info| format!("{} ({}, {})", info.name, kind(&info), info.backend))
        .collect();
    Ok(Gpu {
        is_software: chosen.device_type == wgpu::DeviceType::Cpu,
        hardware: Hardware {
            device,
            name: chosen.name,
            is_gpu: true,
        },
        all,
    })
});

pub fn adapters() -> &'static [String] {
    GPU.as_ref().map_or(&[], |gpu| &gpu.all)
}

impl Hardware {
    pub fn cpu() -> Self {
        Self {
            device: Device::flex(),
            name: format!(
                "Processor, {}",
                crate::progress::counted(rayon::current_num_threads(), "thread")
            ),
            is_gpu: false,
        }
    }

    pub fn choose(choice: Choice) -> Result<Self> {
        match choice {
            Choice::Cpu => Ok(Self::cpu()),
            Choice::Auto => Ok(GPU
                .as_ref()
                .ok()
                .filter(|gpu| !gpu.is_software)
                .map_or_else(Self::cpu, |gpu| gpu.hardware.clone())),
            Choice::Gpu => GPU
                .as_ref()
                .map(|gpu| gpu.hardware.clone())
                .map_err(|why| anyhow!("There is no usable graphics adapter: {why}")),
        }
    }

    pub fn for_training(&self) -> Device {
        self.device.clone().autodiff()
    }
}

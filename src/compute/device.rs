//! Where models run: a graphics card through wgpu, or the processor.

use std::sync::{LazyLock, OnceLock};

use anyhow::{Context, Result, anyhow};
use burn::tensor::{Device, DeviceKind};
use burn_wgpu::WgpuBackend;
use cubecl_environment::stream::{StreamPolicy, set_policy};
use serde::{Deserialize, Serialize};
use wgpu::{Backend, DeviceType};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choice {
    /// Whichever is faster at the job. Where the job is not known, it is a small one, and takes the processor.
    #[default]
    Auto,
    /// The first adapter, even one in software.
    Gpu,
    /// By its position in [`adapters`].
    Adapter(usize),
    Cpu,
}

impl std::str::FromStr for Choice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "auto" => Ok(Self::Auto),
            "gpu" => Ok(Self::Gpu),
            "cpu" => Ok(Self::Cpu),
            number => {
                let position = number
                    .parse::<usize>()
                    .ok()
                    .and_then(|number| number.checked_sub(1));
                position
                    .map(Self::Adapter)
                    .ok_or("give auto, gpu, cpu, or an adapter's number from `glyphwatch devices`")
            }
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("The work on the graphics card failed")]
pub struct DeviceFailed;

#[derive(Clone, Debug)]
pub struct Hardware {
    pub device: Device,
    pub name: String,
    pub is_gpu: bool,
}

pub struct Adapter {
    info: wgpu::AdapterInfo,
    api: WgpuBackend,
    kind: DeviceKind,
    /// wgpu can set up each only once in a process.
    opened: OnceLock<Result<Hardware, String>>,
}

/// An adapter shows once for each interface that reaches it, so only the first interface with any is used.
const INTERFACES: [(Backend, WgpuBackend); 4] = [
    (Backend::Metal, WgpuBackend::Metal),
    (Backend::Vulkan, WgpuBackend::Vulkan),
    (Backend::Dx12, WgpuBackend::Dx12),
    (Backend::Gl, WgpuBackend::Gl),
];

fn adapters_of(backend: Backend, api: WgpuBackend) -> Vec<Adapter> {
    let mut settings = wgpu::InstanceDescriptor::new_without_display_handle();
    settings.backends = backend.into();
    let found =
        pollster::block_on(wgpu::Instance::new(settings).enumerate_adapters(backend.into()));
    let mut adapters: Vec<Adapter> = Vec::new();
    for info in found.iter().map(wgpu::Adapter::get_info) {
        let earlier = adapters
            .iter()
            .filter(|other| other.info.device_type == info.device_type)
            .count();
        let kind = match info.device_type {
            DeviceType::DiscreteGpu => DeviceKind::DiscreteGpu(earlier),
            DeviceType::IntegratedGpu => DeviceKind::IntegratedGpu(earlier),
            DeviceType::VirtualGpu => DeviceKind::VirtualGpu(earlier),
            DeviceType::Cpu => DeviceKind::Cpu,
            DeviceType::Other => DeviceKind::DefaultDevice,
        };
        adapters.push(Adapter {
            info,
            api,
            kind,
            opened: OnceLock::new(),
        });
    }
    adapters
}

/// Separate cards first, and those in software last.
pub fn adapters() -> &'static [Adapter] {
    static ADAPTERS: LazyLock<Vec<Adapter>> = LazyLock::new(|| {
        let mut software = Vec::new();
        for (backend, api) in INTERFACES {
            let mut adapters = adapters_of(backend, api);
            adapters.sort_by_key(|adapter| {
                (
                    adapter.is_software(),
                    adapter.info.device_type != DeviceType::DiscreteGpu,
                )
            });
            if adapters.iter().any(|adapter| !adapter.is_software()) {
                return adapters;
            }
            if software.is_empty() {
                software = adapters;
            }
        }
        software
    });
    &ADAPTERS
}

impl Adapter {
    pub fn is_software(&self) -> bool {
        self.info.device_type == DeviceType::Cpu
    }

    pub fn description(&self) -> String {
        let kind = if self.is_software() {
            "software"
        } else {
            "graphics card"
        };
        format!("{} ({kind}, {})", self.info.name, self.info.backend)
    }

    /// With its version.
    pub fn driver(&self) -> String {
        format!("{} {}", self.info.driver, self.info.driver_info)
    }

    fn open(&self) -> Result<Hardware> {
        let opened = self.opened.get_or_init(|| {
            // By default each thread gets a stream with memory of its own, and our work moves between threads.
            set_policy(StreamPolicy::Single);
            let options = Device::wgpu_options()
                .graphics_api(self.api)
                .device_kind(self.kind.clone());
            let device = options.init().map_err(|error| error.to_string())?;
            Ok(Hardware {
                device,
                name: self.info.name.clone(),
                is_gpu: true,
            })
        });
        opened
            .clone()
            .map_err(|why| anyhow!("{} cannot be used: {why}", self.info.name))
    }
}

impl Hardware {
    pub fn cpu() -> Self {
        let threads = crate::progress::counted(rayon::current_num_threads(), "thread");
        Self {
            device: Device::flex(),
            name: format!("Processor, {threads}"),
            is_gpu: false,
        }
    }

    pub fn choose(choice: Choice) -> Result<Self> {
        match choice {
            Choice::Cpu | Choice::Auto => Ok(Self::cpu()),
            Choice::Gpu => adapters()
                .first()
                .context("There is no usable graphics adapter")?
                .open(),
            Choice::Adapter(position) => {
                let missing = || format!("There is no graphics adapter {}", position + 1);
                adapters().get(position).with_context(missing)?.open()
            }
        }
    }

    pub fn for_training(&self) -> Device {
        self.device.clone().autodiff()
    }
}

//! The window. It calls `tasks/` and holds no logic of its own.

mod app;
mod charts;
mod chrome;
mod command;
mod dialogs;
mod events;
mod jobs;
mod keyboard;
mod pictures;
mod presentation;
mod screens;
mod shell;
mod store;
mod theme;
mod widgets;

use anyhow::{Result, anyhow};
use eframe::egui_wgpu::WgpuSetup;
use wgpu::Backends;

pub use app::App;

use crate::cli::Start;
use crate::tasks::home::Home;

pub fn open_window(start: Start) -> Result<()> {
    let home = Home::of_user()?;
    leave_console();
    let viewport = egui::ViewportBuilder::default()
        .with_inner_size([1280.0, 760.0])
        .with_min_inner_size([960.0, 540.0])
        .with_icon(eframe::icon_data::from_png_bytes(include_bytes!(
            "../../assets/icon.png"
        ))?)
        .with_app_id("glyphwatch");
    let open = |backends: Option<Backends>| {
        let mut options = eframe::NativeOptions {
            viewport: viewport.clone(),
            ..Default::default()
        };
        if let (Some(backends), WgpuSetup::CreateNew(setup)) =
            (backends, &mut options.wgpu_options.wgpu_setup)
        {
            setup.instance_descriptor.backends = backends;
        }
        eframe::run_native(
            "Glyphwatch",
            options,
            Box::new(|creation| {
                Ok(Box::new(App::new(
                    &creation.egui_ctx,
                    home.clone(),
                    start.clone(),
                )))
            }),
        )
    };
    // wgpu passes over a missing driver, but not one that is there and fails.
    let mut outcome = open(None);
    for backends in [Backends::VULKAN, Backends::DX12, Backends::GL] {
        if matches!(outcome, Err(eframe::Error::Wgpu(_))) {
            outcome = open(Some(backends));
        }
    }
    let problem = match outcome {
        Ok(()) => return Ok(()),
        Err(eframe::Error::WinitEventLoop(_) | eframe::Error::Winit(_)) => {
            "There is no display to open the window on".to_owned()
        }
        Err(error) => format!("Cannot open the window: {error}"),
    };
    let message = format!("{problem}. `glyphwatch --help` lists what works without one");
    if cfg!(windows) {
        rfd::MessageDialog::new()
            .set_title("Glyphwatch")
            .set_description(&message)
            .show();
    }
    Err(anyhow!(message))
}

/// Windows gives the program a console, so that commands can print. The window has no use for it.
fn leave_console() {
    #[cfg(windows)]
    {
        #[link(name = "kernel32")]
        unsafe extern "system" {
            safe fn FreeConsole() -> i32;
        }
        FreeConsole();
    }
}

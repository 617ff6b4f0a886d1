//! Tests of the product as users meet it: the real binary and the real window.

mod aliases;
mod architecture;
mod campaigns;
mod decisions;
mod desktop;
mod durability;
mod families;
mod formats;
mod formats_of_projects;
mod graphics_card;
mod keys;
mod learning;
mod lists;
mod lookups;
mod record;
mod relatives;
mod risk;
mod scan;
mod servers;
mod studies;
mod support;
mod together;
mod triage;
mod variants;
mod vision;
mod window;

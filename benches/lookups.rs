//! 5,000 lookups against a loopback server that delays each answer by 20 ms. A tenth of the names are registered.
//!
//! With `PEER_PYTHON` set to a Python that has dnstwist and dnspython, dnstwist asks the same server in the same run.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/product/servers.rs"]
mod servers;

use std::process::Command;
use std::time::{Duration, Instant};

const NAMES: usize = 5000;
const DNSTWIST: &str = "
import sys, queue, dns.resolver, dnstwist
reset = dns.resolver.BaseResolver.reset
def on_our_port(self): reset(self); self.port = int(sys.argv[1])
dns.resolver.BaseResolver.reset = on_our_port
tasks, jobs = [dnstwist.Permutation(fuzzer='', domain=name) for name in open(sys.argv[2]).read().split()], queue.Queue()
for task in tasks: jobs.put(task)
for _ in range(dnstwist.THREAD_COUNT_DEFAULT):
    worker = dnstwist.Scanner(jobs); worker.option_extdns = True; worker.nameservers = ['127.0.0.1']; worker.start()
jobs.join()
print(',registered,' * sum(task.is_registered() for task in tasks))
";

fn time(who: &str, command: &mut Command) {
    let started = Instant::now();
    let printed = String::from_utf8(command.output().unwrap().stdout).unwrap();
    let (seconds, registered) = (
        started.elapsed().as_secs_f64(),
        printed.matches(",registered,").count(),
    );
    println!(
        "{who}: {:.0} names a second, {registered} registered",
        NAMES as f64 / seconds
    );
}

fn main() {
    let server = servers::Dns {
        delay: Duration::from_millis(20),
        ..Default::default()
    }
    .register(&["shop"])
    .start();
    let list = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &list,
        (0..NAMES)
            .map(|at| format!("{}{at}.com\n", if at % 10 == 0 { "shop" } else { "free" }))
            .collect::<String>(),
    )
    .unwrap();
    let arguments = [
        "lookup",
        "--online",
        "--no-rdap",
        "--format",
        "csv",
        "--resolver",
        &server.to_string(),
    ];
    time(
        "Glyphwatch",
        Command::new(env!("CARGO_BIN_EXE_glyphwatch"))
            .args(arguments)
            .arg(list.path()),
    );
    if let Some(python) = std::env::var_os("PEER_PYTHON") {
        time(
            "dnstwist",
            Command::new(python)
                .args(["-c", DNSTWIST, &server.port().to_string()])
                .arg(list.path()),
        );
    }
}

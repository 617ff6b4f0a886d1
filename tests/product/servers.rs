//! A DNS server and a registry on loopback. What they answer follows from the name that is asked for.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use hickory_server::net::runtime::Time;
use hickory_server::proto::op::{Metadata, ResponseCode};
use hickory_server::proto::rr::rdata::{A, CNAME, MX, NS};
use hickory_server::proto::rr::{Name, RData, Record, RecordType};
use hickory_server::server::{Request, RequestHandler, ResponseHandler, ResponseInfo};
use hickory_server::zone_handler::MessageResponseBuilder;

#[derive(Clone, Default)]
pub struct Dns {
    /// A domain exists if it starts with one of these.
    pub registered: Arc<Mutex<Vec<&'static str>>>,
    pub delay: Duration,
}

#[async_trait::async_trait]
impl RequestHandler for Dns {
    async fn handle_request<R: ResponseHandler, T: Time>(
        &self,
        request: &Request,
        mut reply: R,
    ) -> ResponseInfo {
        let query = request.request_info().unwrap().query;
        let (name, kind) = (query.name().to_ascii(), query.query_type());
        tokio::time::sleep(if name.starts_with("silent") {
            Duration::from_secs(3600)
        } else {
            self.delay
        })
        .await;
        let exists = self
            .registered
            .lock()
            .unwrap()
            .iter()
            .any(|start| name.starts_with(start));
        let host = |text| Name::from_ascii(text).unwrap();
        // Every .ws name has an address, as under a wildcard. So has every .net name, as from a resolver that rewrites.
        let is_dangling = name.starts_with("dangling");
        let data = match kind {
            _ if is_dangling => Some(RData::CNAME(CNAME(host("gone.example.")))),
            RecordType::NS if exists => Some(RData::NS(NS(host("ns.host.example.")))),
            RecordType::A if exists && !name.starts_with("bare") => {
                Some(RData::A(A::new(192, 0, 2, 7)))
            }
            RecordType::A if name.ends_with(".ws.") || name.ends_with(".net.") => {
                Some(RData::A(A::new(203, 0, 113, 1)))
            }
            RecordType::MX if exists && name.contains("mail") => {
                Some(RData::MX(MX::new(10, host("mx.host.example."))))
            }
            _ => None,
        };
        let mut metadata = Metadata::response_from_request(&request.metadata);
        metadata.recursion_available = true;
        metadata.response_code = match name.split('.').next() {
            Some("broken") => ResponseCode::ServFail,
            _ if is_dangling && kind != RecordType::CNAME => ResponseCode::NXDomain,
            Some("refused") => ResponseCode::Refused,
            _ if exists || data.is_some() || name.ends_with(".ws.") => ResponseCode::NoError,
            _ => ResponseCode::NXDomain,
        };
        let answers =
            Vec::from_iter(data.map(|data| Record::from_rdata(query.name().into(), 60, data)));
        let response = MessageResponseBuilder::from_message_request(request).build(
            metadata,
            &answers,
            [],
            [],
            [],
        );
        reply.send_response(response).await.unwrap()
    }
}

impl Dns {
    pub fn register(&self, starts: &[&'static str]) -> &Self {
        self.registered.lock().unwrap().extend(starts);
        self
    }

    pub fn start(&self) -> SocketAddr {
        let socket = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.set_nonblocking(true).unwrap();
        let (address, mut server) = (
            socket.local_addr().unwrap(),
            hickory_server::Server::new(self.clone()),
        );
        std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()
                .unwrap()
                .block_on(async {
                    server.register_socket(tokio::net::UdpSocket::from_std(socket).unwrap());
                    server.block_until_done().await.unwrap();
                })
        });
        address
    }
}

const RECORD: &str = r#"{"objectClassName":"domain","events":[{"eventAction":"registration","eventDate":"2026-12-30T08:00:00Z"}],
"entities":[{"roles":["registrar"],"vcardArray":["vcard",[["fn",{},"text","Registrar\u001b A"]]],
"entities":[{"roles":["abuse"],"vcardArray":["vcard",[["email",{},"text","abuse@registrar.example"]]]}]}]}"#;

/// Returns the address of its bootstrap file, which sends .com to itself, and the paths that it was asked for.
pub fn registry() -> (String, Arc<Mutex<Vec<String>>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (base, asked) = (
        format!("http://{}/", listener.local_addr().unwrap()),
        Arc::new(Mutex::new(Vec::new())),
    );
    let result = (format!("{base}dns.json"), asked.clone());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines: Vec<_> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let (path, mut asked) = (
                lines[0].split(' ').nth(1).unwrap().to_owned(),
                asked.lock().unwrap(),
            );
            let (status, body) = match path.trim_start_matches("/domain/") {
                "/dns.json" => (
                    "200 OK".to_owned(),
                    format!(r#"{{"services":[[["com"],["{base}"]]]}}"#),
                ),
                "busy.com" if !asked.contains(&path) => (
                    "429 Too Many Requests\r\nRetry-After: 1".to_owned(),
                    String::new(),
                ),
                "shopmail.com" | "held.com" | "busy.com" => {
                    ("200 OK".to_owned(), RECORD.to_owned())
                }
                "huge.com" => ("200 OK".to_owned(), " ".repeat(2 << 20) + RECORD),
                "moved.com" => (
                    format!("302 Found\r\nLocation: {base}elsewhere"),
                    String::new(),
                ),
                _ => ("404 Not Found".to_owned(), String::new()),
            };
            asked.push(path);
            let _ = write!(
                stream,
                "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            );
        }
    });
    result
}

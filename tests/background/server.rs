//! A scripted HTTP server on the loopback interface.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

pub type TlsStream = StreamOwned<ServerConnection, TcpStream>;

/// Hands each connection to `serve`, and returns the server's `127.0.0.1:port`.
pub fn listen(mut serve: impl FnMut(TcpStream) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || listener.incoming().for_each(|s| serve(s.unwrap())));
    address
}

/// Calls `answer` with the head of each request, and returns the server's URL.
pub fn serve(mut answer: impl FnMut(&str, &mut TcpStream) + Send + 'static) -> String {
    let address = listen(move |mut stream| answer(&read_head(&mut stream), &mut stream));
    format!("http://{address}")
}

/// A server that sends `reply` and closes the connection.
pub fn serve_raw(reply: impl Into<Vec<u8>>) -> String {
    let reply = reply.into();
    serve(move |_, stream| send(stream, &reply))
}

/// A self-signed certificate, and servers that show it.
#[derive(Clone)]
pub struct Identity {
    pub pem: String,
    config: Arc<ServerConfig>,
}

impl Identity {
    pub fn new(names: &[&str]) -> Self {
        let names: Vec<_> = names.iter().map(|&name| name.to_owned()).collect();
        let identity = rcgen::generate_simple_self_signed(names).unwrap();
        let key = PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der());
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![identity.cert.der().clone()], key.into());
        Self {
            pem: identity.cert.pem(),
            config: Arc::new(config.unwrap()),
        }
    }

    pub fn accept(&self, socket: TcpStream) -> TlsStream {
        let connection = ServerConnection::new(Arc::clone(&self.config)).unwrap();
        StreamOwned::new(connection, socket)
    }

    /// Like [`serve`], with TLS. It does not send TLS's closing message.
    pub fn serve(&self, mut answer: impl FnMut(&str, &mut TlsStream) + Send + 'static) -> String {
        let identity = self.clone();
        let address = listen(move |socket| {
            let mut stream = identity.accept(socket);
            let head = read_head(&mut stream);
            if !head.is_empty() {
                answer(&head, &mut stream);
                let _ = stream.flush();
            }
        });
        format!("https://{address}")
    }
}

/// Answers `/STATUS?to=LOCATION` with that redirect, and any other request with its own head.
pub fn redirect_or_echo(head: &str, stream: &mut impl Write) {
    let target = head.split(' ').nth(1).unwrap();
    let answer = match target.split_once("?to=") {
        Some((path, location)) => {
            let status = path.rsplit('/').next().unwrap().parse().unwrap();
            reply(status, &format!("Location: {location}\r\n"), "")
        }
        None => reply(200, "", head),
    };
    send(stream, answer);
}

pub fn reply(status: u16, headers: &str, body: &str) -> String {
    let length = body.len();
    format!(
        "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n{body}"
    )
}

pub fn read_head(stream: &mut impl Read) -> String {
    let (mut head, mut byte) = (Vec::new(), [0]);
    while !head.ends_with(b"\r\n\r\n") && stream.read_exact(&mut byte).is_ok() {
        head.push(byte[0]);
    }
    String::from_utf8(head).unwrap()
}

/// Ignores errors, since several tests expect the client to hang up.
pub fn send(stream: &mut impl Write, bytes: impl AsRef<[u8]>) {
    let _ = stream.write_all(bytes.as_ref());
}

/// Stays silent until the client hangs up.
pub fn stall(stream: &mut TcpStream) {
    let _ = stream.read_to_end(&mut Vec::new());
}

//! Opens the connections of one download: name lookup, proxy, TCP and TLS.

use core::time::Duration;
use std::format;
use std::sync::Arc;
use std::time::Instant;
use std::vec::Vec;

use ureq::config::Config;
use ureq::http::Uri;
use ureq::tls::{PemItem, RootCerts, TlsConfig};
use ureq::unversioned::resolver::{DefaultResolver, Resolver};
use ureq::unversioned::transport::{
    ConnectionDetails, Connector as _, DefaultConnector, NextTimeout, TransportAdapter, time,
};
use ureq::{Proxy, Timeout};

use super::closer::Closer;
use super::{DownloadError, Request, proxy};
use crate::background::Job;

pub(super) struct Connector {
    chain: Arc<DefaultConnector>,
    tls: TlsConfig,
    deadline: Instant,
    stall_timeout: Duration,
    closer: Closer,
}

impl Connector {
    pub(super) fn new(
        request: &Request,
        deadline: Instant,
        job: &Job,
    ) -> Result<Self, DownloadError> {
        let roots = match &request.trusted_pem {
            Some(pem) => parse_roots(pem)?,
            None => RootCerts::WebPki,
        };
        Ok(Self {
            chain: Arc::default(),
            tls: TlsConfig::builder().root_certs(roots).build(),
            deadline,
            stall_timeout: request.stall_timeout,
            closer: Closer::new(job),
        })
    }

    /// A stream to the server of `uri`. It keeps to both timeouts, and closes on cancellation.
    pub(super) fn connect(&self, uri: &Uri) -> Result<TransportAdapter, DownloadError> {
        let config = Config::builder()
            .tls_config(self.tls.clone())
            .proxy(proxy::for_uri(uri)?)
            .build();
        self.open(uri, &config).map_err(DownloadError::from_ureq)
    }

    fn open(&self, uri: &Uri, config: &Config) -> Result<TransportAdapter, ureq::Error> {
        let resolver = DefaultResolver::default();
        let addrs = if config.proxy().is_none_or(Proxy::resolve_target) {
            resolver.resolve(uri, config, self.at_most(self.stall_timeout))?
        } else {
            resolver.empty()
        };
        let (chain, closer) = (Arc::clone(&self.chain), self.closer.clone());
        let details = ConnectionDetails {
            uri,
            addrs,
            config,
            request_level: false,
            resolver: &resolver,
            now: time::Instant::now(),
            timeout: self.at_most(self.stall_timeout),
            current_time: Arc::new(time::Instant::now),
            // ureq calls this again, to reach an HTTP proxy.
            run_connector: Arc::new(move |details| {
                (chain.connect(details, None)?).ok_or(ureq::Error::ConnectionFailed)
            }),
            register_shutdown: Arc::new(move |socket| {
                closer.watch(socket);
                Ok(())
            }),
        };
        let transport = (details.run_connector)(&details)?;
        let mut stream = TransportAdapter::new(transport, details.current_time);
        stream.set_timeout(self.at_most(Duration::MAX));
        Ok(stream)
    }

    /// Timeouts for a stage that may take `limit`, if the deadline leaves that much.
    fn at_most(&self, limit: Duration) -> NextTimeout {
        let left = self.deadline.saturating_duration_since(Instant::now());
        NextTimeout {
            after: left.min(limit).into(),
            reason: Timeout::Global,
            per_read: Some(self.stall_timeout.into()),
            per_write: Some(self.stall_timeout.into()),
        }
    }
}

fn parse_roots(pem: &[u8]) -> Result<RootCerts, DownloadError> {
    let bad = |reason: &str| DownloadError::BadRequest(format!("`trust_only` was given {reason}"));
    let mut roots = Vec::new();
    for item in ureq::tls::parse_pem(pem) {
        if let PemItem::Certificate(root) = item.map_err(|_| bad("malformed PEM text"))? {
            roots.push(root);
        }
    }
    if roots.is_empty() {
        return Err(bad("no PEM certificate"));
    }
    Ok(RootCerts::new_with_certs(&roots))
}

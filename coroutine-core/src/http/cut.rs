//! Notices a connection that is cut: one that is reset, or lacks TLS's closing message.
//!
//! ureq takes a cut for the end of a body that has no length, and only a transport can see the
//! difference. This is the one use of `ureq::unversioned`.

use core::sync::atomic::{AtomicBool, Ordering};
use std::boxed::Box;
use std::sync::Arc;

use ureq::config::Config;
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, DefaultConnector, NextTimeout, Transport,
};
use ureq::{Agent, Error};

#[derive(Clone, Debug, Default)]
pub(super) struct CutWatch(Arc<AtomicBool>);

impl CutWatch {
    /// ureq's usual agent, with its connections watched.
    pub(super) fn agent(&self, config: Config) -> Agent {
        let connector = DefaultConnector::new().chain(self.clone());
        Agent::with_parts(config, connector, DefaultResolver::default())
    }

    pub(super) fn saw_cut(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Connector<Box<dyn Transport>> for CutWatch {
    type Out = Watched;

    fn connect(
        &self,
        _: &ConnectionDetails<'_>,
        opened: Option<Box<dyn Transport>>,
    ) -> Result<Option<Watched>, Error> {
        Ok(opened.map(|transport| Watched(transport, self.clone())))
    }
}

#[derive(Debug)]
pub(super) struct Watched(Box<dyn Transport>, CutWatch);

impl Transport for Watched {
    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        let Self(transport, CutWatch(is_cut)) = self;
        (transport.await_input(timeout)).inspect_err(|_| is_cut.store(true, Ordering::Relaxed))
    }

    fn buffers(&mut self) -> &mut dyn Buffers {
        self.0.buffers()
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        self.0.transmit_output(amount, timeout)
    }

    fn is_open(&mut self) -> bool {
        self.0.is_open()
    }

    fn is_tls(&self) -> bool {
        self.0.is_tls()
    }
}

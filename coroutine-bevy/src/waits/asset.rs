//! Waiting for an asset to load.

use std::fmt;

use bevy_asset::{Asset, AssetServer, Assets, Handle, LoadState};
use bevy_asset::{RecursiveDependencyLoadState as Dependencies, WaitForAssetError};
use bevy_ecs::prelude::*;
use coroutine_core::{Frame, Instruction, Step, Wait};

/// An instruction that ends when an asset and all that it depends on have loaded, and gives the
/// handle back; or when that has failed, with Bevy's error.
///
/// It looks at once, and then once in each update. A save holds the asset's path, which is loaded
/// again, with the default settings. The run panics if the app has no `AssetPlugin`.
#[doc(alias = "load_asset")]
pub fn wait_for_asset<A: Asset>(handle: Handle<A>) -> WaitForAsset<A> {
    WaitForAsset(Wanted::Handle(handle))
}

/// The instruction that [`wait_for_asset`] makes.
#[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
pub struct WaitForAsset<A: Asset>(Wanted<A>);

enum Wanted<A: Asset> {
    Handle(Handle<A>),
    /// As read from a save.
    #[cfg(feature = "serde")]
    Path(bevy_asset::AssetPath<'static>),
}

impl<A: Asset> Instruction<Frame<'_, World>> for WaitForAsset<A> {
    type Yield = Wait;
    type Output = Result<Handle<A>, WaitForAssetError>;

    fn step(&mut self, cx: &mut Frame<'_, World>) -> Step<Wait, Self::Output> {
        let server = cx.world.get_resource::<AssetServer>();
        let server = server.expect("there are no assets to wait for; add `AssetPlugin` to the app");
        let handle = match &self.0 {
            Wanted::Handle(handle) => handle.clone(),
            #[cfg(feature = "serde")]
            Wanted::Path(path) => server.load(path),
        };
        let is_there = || {
            let assets = cx.world.get_resource::<Assets<A>>();
            assets.is_some_and(|assets| assets.contains(&handle))
        };
        Step::Done(match server.get_load_states(&handle) {
            Some((LoadState::Failed(error), ..)) => Err(WaitForAssetError::Failed(error)),
            Some((.., Dependencies::Failed(error))) => {
                Err(WaitForAssetError::DependencyFailed(error))
            }
            Some((LoadState::Loaded, _, Dependencies::Loaded)) => Ok(handle),
            Some((LoadState::Loading | LoadState::Loaded, ..)) => {
                self.0 = Wanted::Handle(handle);
                return Step::Yielded(Wait::NextFrame);
            }
            // The server does not know of assets that the game has made itself.
            _ if is_there() => Ok(handle),
            _ => Err(WaitForAssetError::NotLoaded),
        })
    }
}

impl<A: Asset> Clone for WaitForAsset<A> {
    fn clone(&self) -> Self {
        Self(match &self.0 {
            Wanted::Handle(handle) => Wanted::Handle(handle.clone()),
            #[cfg(feature = "serde")]
            Wanted::Path(path) => Wanted::Path(path.clone()),
        })
    }
}

impl<A: Asset> fmt::Debug for WaitForAsset<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Wanted::Handle(handle) => write!(f, "WaitForAsset({handle:?})"),
            #[cfg(feature = "serde")]
            Wanted::Path(path) => write!(f, "WaitForAsset({path:?})"),
        }
    }
}

#[cfg(feature = "serde")]
impl<A: Asset> serde::Serialize for WaitForAsset<A> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let path = match &self.0 {
            Wanted::Handle(handle) => handle.path(),
            Wanted::Path(path) => Some(path),
        };
        let no_path = || serde::ser::Error::custom("it waits for an asset that has no path");
        path.ok_or_else(no_path)?.serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de, A: Asset> serde::Deserialize<'de> for WaitForAsset<A> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let path = serde::Deserialize::deserialize(deserializer)?;
        Ok(Self(Wanted::Path(path)))
    }
}

//! The constants of the light that are fitted to reference pictures. docs/accuracy.md says how, under "Fitting".

use crate::maths::layout::shared_struct;

/// The first stage of the light that a constant changes.
#[cfg(test)]
#[derive(Clone, Copy, PartialEq)]
pub enum Changes {
    Solution,
    Store,
    Shading,
}

macro_rules! fitted {
    ($($stage:ident { $($(#[$doc:meta])* $name:ident = $value:expr;)* })*) => {
        shared_struct! {
            /// They are a uniform so that the fit can vary them.
            Fitted { $($($(#[$doc])* $name: f32,)*)* }
        }

        pub const FITTED: Fitted = Fitted { $($($name: $value,)*)* };

        #[cfg(test)]
        impl Fitted {
            pub fn each(&mut self) -> Vec<(&'static str, Changes, &mut f32)> {
                vec![$($((stringify!($name), Changes::$stage, &mut self.$name),)*)*]
            }
        }
    };
}

fitted! {
    Solution {
        /// Cloud that fills part of a cell is taken to lie in clumps that light gets round by going this many cells.
        clump_cells = 2.0;
        /// How much more of a low sun escapes from a deck than Eddington says, whose closure has no boundary layer.
        grazing_escape = 0.6;
        /// What the level first moment of scattered sunlight gains in a small cloud, over its mean cosine. Such light
        /// crosses the cloud before it is diffuse. In a large cloud the moment is Eddington's, 1.5.
        beam_level = 1.8;
    }
    Store {
        /// The resistance from a cloud's surface at which its visible light is taken.
        skin = 0.3;
        /// A cloudy cell weighs up to this much more than a clear one when they are filtered.
        cloudy_weight = 12.2;
        /// The light that is scattered again within a clump, over what energy alone gives.
        trapped = 1.7;
    }
    Shading {
        /// The rate, with the forward peak's optical depth, at which sunlight loses its sharp phase function, and at which
        /// light that was scattered twice builds up.
        peak_fade = 0.66;
        twice = 1.55;
        /// The diffuse light that does not follow a billow's own sunlight, over the most that does.
        relief_floor = 0.6;
        /// How much a crease at a point dims its diffuse light, and how much one on the way to the sun brightens it.
        crease_shade = 0.86;
        crease_opening = 0.62;
        /// The share of the diffuse light's first moment that shading takes, upright and level. Eddington's has too little
        /// limb darkening, and the level one is raised by `beam_level`.
        moment_upright = 1.15;
        moment_level = 0.85;
        /// The steep ordinates miss the bright band of sunlit air round the horizon. This is its mean radiance.
        grazing_glow = 0.0083;
    }
}

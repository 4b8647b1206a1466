//! Links each pass's WGSL from its imports, with WESL. `package::rust` is what Rust declares for the shaders.

use super::uniforms::{Answer, Frame, Gaps, HostLight, LightJob, Question};
use super::workarounds::Workarounds;
use crate::lighting::light_grid::LightGrid;
use crate::lighting::lights::Lighting;
use crate::maths::layout::{Declarations, Wgsl};
use crate::medium::whole::MediumData;
use include_dir::{Dir, include_dir};
use std::borrow::Cow;
use std::sync::LazyLock;
use wesl::error::ResolveError;
use wesl::syntax::{ModulePath, TranslationUnit};
use wesl::{CompileOptions, Mangler, ManglerKind, Resolver};

pub static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

static RUST_MODULE: LazyLock<String> = LazyLock::new(|| {
    let constants = [
        crate::atmosphere::air::wgsl_constants,
        crate::atmosphere::discs::wgsl_constants,
        crate::camera::lens::wgsl_constants,
        crate::camera::tone::wgsl_constants,
        crate::frame::probe::wgsl_constants,
        crate::frame::rays::wgsl_constants,
        crate::gpu::uniforms::wgsl_constants,
        crate::lighting::aerial_perspective::wgsl_constants,
        crate::lighting::air_shade::wgsl_constants,
        crate::lighting::sun_path::wgsl_constants,
        crate::lighting::cascades::wgsl_constants,
        crate::lighting::light_beam::wgsl_constants,
        crate::lighting::light_solver::wgsl_constants,
        crate::lighting::light_store::wgsl_constants,
        crate::lighting::light_cells::wgsl_constants,
        crate::lighting::light_grid::wgsl_constants,
        crate::lighting::shade::wgsl_constants,
        crate::maths::curved_ray::wgsl_constants,
        crate::maths::functions::wgsl_constants,
        crate::maths::random::wgsl_constants,
        crate::medium::cloud::wgsl_constants,
        crate::medium::mask::wgsl_constants,
        crate::medium::noise::billows::wgsl_constants,
        crate::medium::noise::weather::wgsl_constants,
        crate::medium::obscurant_march::wgsl_constants,
        crate::medium::opacity_march::wgsl_constants,
        crate::medium::phase::wgsl_constants,
        crate::medium::shapes::fibres::wgsl_constants,
        crate::medium::shapes::fog::wgsl_constants,
        crate::medium::shapes::genus::wgsl_constants,
        crate::medium::shapes::perlin::wgsl_constants,
        crate::medium::shapes::precipitation::wgsl_constants,
        crate::medium::shapes::sample::wgsl_constants,
        crate::medium::shapes::sheet::wgsl_constants,
    ];
    let mut structs = Declarations::new();
    let outermost = [
        MediumData::declare,
        Lighting::declare,
        LightGrid::declare,
        LightJob::declare,
        Frame::declare,
        Gaps::declare,
        HostLight::declare,
        Question::declare,
        Answer::declare,
    ];
    for declare in outermost {
        declare(&mut structs);
    }
    constants.iter().map(|declare| declare()).chain(structs.into_values()).collect()
});

/// The files, with one more module, `package::given`, whose text is known only now.
struct Sources<'a>(&'a str);

impl Resolver for Sources<'_> {
    fn resolve_source<'a>(&'a self, path: &ModulePath) -> std::result::Result<Cow<'a, str>, ResolveError> {
        let source = match path.components.join("/").as_str() {
            "rust" => Some(RUST_MODULE.as_str()),
            "given" => Some(self.0),
            name => FILES.get_file(format!("{name}.wgsl")).and_then(|file| file.contents_utf8()),
        };
        source.map(Cow::from).ok_or_else(|| ResolveError::ModuleNotFound(path.clone(), "no such shader".into()))
    }
}

/// Keeps this crate's names apart from a host's.
struct Prefixed;

impl Mangler for Prefixed {
    fn mangle(&self, _: &ModulePath, item: &str) -> String {
        format!("cloudmarch_{item}")
    }
}

/// The WGSL of a module and all that it uses, with the `flags` set for `@if`.
pub fn link(module: &str, given: &str, flags: &[(&str, bool)]) -> TranslationUnit {
    // Every name is unique and is kept as it is, so that drivers' messages and `override` switches use it.
    let mut options = CompileOptions {
        mangler: ManglerKind::None,
        keep_main: true,
        validate: false,
        visibility: false,
        ..Default::default()
    };
    options.features.flags.extend(flags.iter().map(|&(name, on)| (name.into(), on.into())));
    let root = format!("package::{module}").parse().expect("a module's name");
    wesl::compile(&root, &options, &Sources(given)).unwrap_or_else(|error| panic!("{module}: {error}")).syntax
}

/// The shader `shaders/gpu/passes/{pass}.wgsl`.
pub fn pass_source(pass: &str, workarounds: Workarounds) -> String {
    link(&format!("gpu::passes::{pass}"), "", &workarounds.flags()).to_string()
}

/// The functions for a host's shaders, with their bindings in `group`.
pub fn host_source(group: u32) -> String {
    let mut linked = link("gpu::host", &format!("const HOST_GROUP = {group};"), &[("HOST", true)]);
    wesl::pass::mangle(&mut linked, &ModulePath::new_root(), &Prefixed);
    linked.to_string()
}

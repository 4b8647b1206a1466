//! What some drivers need done differently. No other file here asks which driver it is on.

#[derive(Clone, Copy, Default)]
pub struct Workarounds {
    /// wgpu's GL backend can write only the first slice of a 3D texture, so a volume is written as an array of slices
    /// and then copied.
    pub staged_volumes: bool,
    /// That backend also takes an array of one slice for a plain texture, and square ones in sixes for cubemaps.
    guesses_dimension: bool,
    /// Mesa 22's software driver crashes when it specialises some shaders on a uniform, so they get a storage buffer.
    pub storage_for_uniforms: bool,
    /// That driver reads a uniform once for each lane wherever a branch or loop surrounds the read, so compute passes
    /// copy theirs before their first branch.
    pub hoisted_uniforms: bool,
    /// Mesa's software driver takes a timestamp only when one is asked for, and a pass's opening one too late.
    pub lazy_timestamps: bool,
    /// Any software driver takes seconds over a whole light volume, so a cut builds less of it at once.
    pub slow_light: bool,
}

impl Workarounds {
    pub fn of(device: &wgpu::Device) -> Self {
        let adapter = device.adapter_info();
        let (is_gl, is_llvmpipe) = (adapter.backend == wgpu::Backend::Gl, adapter.name.contains("llvmpipe"));
        Self {
            staged_volumes: is_gl,
            guesses_dimension: is_gl,
            storage_for_uniforms: is_llvmpipe,
            hoisted_uniforms: is_llvmpipe,
            lazy_timestamps: is_llvmpipe,
            slow_light: adapter.device_type == wgpu::DeviceType::Cpu,
        }
    }

    /// How many slices to make for an array that needs `count`.
    pub fn array_slices(self, count: u32) -> u32 {
        count + u32::from(self.guesses_dimension && (count == 1 || count.is_multiple_of(6)))
    }

    /// The flags that a shader can test with `@if`.
    pub fn flags(self) -> [(&'static str, bool); 3] {
        [
            ("STAGED_VOLUMES", self.staged_volumes),
            ("STORAGE_FOR_UNIFORMS", self.storage_for_uniforms),
            ("HOISTED_UNIFORMS", self.hoisted_uniforms),
        ]
    }
}

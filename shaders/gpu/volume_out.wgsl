// How a compute pass writes a 3D texture. See `Workarounds::staged_volumes`.

@if(!STAGED_VOLUMES) alias VolumeOut = texture_storage_3d<rgba16float, write>;
@if(STAGED_VOLUMES) alias VolumeOut = texture_storage_2d_array<rgba16float, write>;

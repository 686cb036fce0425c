// Lines at every power of ten, each fading out before it gets too dense to see, and the world's axes.

#import bevy_pbr::forward_io::VertexOutput

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> colors: mat4x4<f32>;

// How much of a pixel the nearest line of each axis covers, where lines are `cell` apart.
fn lines(at: vec3<f32>, pixel: vec3<f32>, cell: f32) -> vec3<f32> {
    let distance = abs(fract(at / cell + 0.5) - 0.5) * cell;
    return saturate(1.0 - distance / pixel) * smoothstep(vec3(4.0), vec3(40.0), cell / pixel);
}

fn most(values: vec3<f32>) -> f32 {
    return max(values.x, max(values.y, values.z));
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let at = in.world_position.xyz;
    let along = step(abs(normalize(in.world_normal)), vec3(0.5));
    let pixel = max(sqrt(dpdx(at) * dpdx(at) + dpdy(at) * dpdy(at)), vec3(1e-6));

    let fine = max(lines(at, pixel, 0.1) * 0.09, lines(at, pixel, 1.0) * 0.25);
    let coarse = max(lines(at, pixel, 10.0), max(lines(at, pixel, 100.0), lines(at, pixel, 1000.0))) * 0.42;
    var color = vec4(colors[3].rgb, most(max(fine, coarse) * along));

    // An axis lies where the grid's other coordinate is zero.
    let at_zero = saturate(1.2 - abs(at) / pixel) * along;
    let on_axis = (at_zero.yzx + at_zero.zxy) * along;
    if most(on_axis) > 0.0 {
        let tint = (colors * vec4(on_axis, 0.0)).rgb / (on_axis.x + on_axis.y + on_axis.z);
        color = vec4(tint, most(on_axis) * 0.45);
    }
    let fade = 1.0 - smoothstep(0.1, 1.0, length(in.uv * 2.0 - 1.0));
    return vec4(color.rgb, color.a * fade * fade);
}

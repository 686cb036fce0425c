// Turns a picture of the selected meshes into a band around them.

#import bevy_core_pipeline::fullscreen_vertex_shader::FullscreenVertexOutput

struct Edge {
    color: vec3<f32>,
    width: f32,
}

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(2) var<uniform> edge: Edge;

fn cover(at: vec2<f32>) -> f32 {
    let last = vec2<i32>(textureDimensions(picture)) - 1;
    return saturate(textureLoad(picture, clamp(vec2<i32>(at), vec2(0), last), 0).a);
}

@fragment
fn fragment(in: FullscreenVertexOutput) -> @location(0) vec4<f32> {
    let at = in.position.xy;
    var near = 0.0;
    for (var side = 0.0; side < 8.0; side += 1.0) {
        let angle = side * radians(45.0);
        near = max(near, cover(at + vec2(cos(angle), sin(angle)) * edge.width));
    }
    return vec4(edge.color, 1.0) * saturate(near - cover(at));
}

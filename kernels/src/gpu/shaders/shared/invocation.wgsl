
// Workgroups wrap from x into y, because one axis holds at most 65,535.
const WRAP = 32768u;

fn workgroup_number(group: vec3u) -> u32 {
    return group.y * WRAP + group.x;
}

// The invocation's number within its item, for workgroups of 64. The item is `id.z`.
fn invocation(id: vec3u) -> u32 {
    return id.y * WRAP * 64u + id.x;
}

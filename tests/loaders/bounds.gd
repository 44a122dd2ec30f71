# Checks that each imported prop is one mesh with the bounds that three.js found.
extends SceneTree

func meshes(node):
	var found = [node] if node is MeshInstance else []
	for child in node.get_children():
		found += meshes(child)
	return found

func vector(values):
	return Vector3(values[0], values[1], values[2])

func _init():
	var file = File.new()
	file.open("res://bounds.json", File.READ)
	var bounds = parse_json(file.get_as_text())
	var faults = 0
	for name in bounds:
		var scene = load("res://" + name).instance()
		var shown = meshes(scene)
		var box = AABB(shown[0].mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX][0], Vector3())
		for vertex in shown[0].mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]:
			box = box.expand(vertex)
		var error = box.position.distance_to(vector(bounds[name][0])) + box.end.distance_to(vector(bounds[name][1]))
		if shown.size() != 1 or error > 0.002 * box.get_longest_axis_size():
			print("%s: %d meshes, bounds %s" % [name, shown.size(), box])
			faults += 1
		scene.free()
	if faults == 0:
		print("Godot loaded %d files" % bounds.size())
	quit(faults)

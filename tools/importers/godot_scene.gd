# Run by Godot 3: load the imported level, cast rays in it, and save a picture.
extends SceneTree

var view
var level
var frames = 0


func _initialize():
	view = parse_json(OS.get_environment("VIEW"))
	level = load("res://level.glb").instance()
	root.add_child(level)
	adapt(level)
	var camera = Camera.new()
	camera.translation = Vector3(view.position[0], view.position[1], view.position[2])
	camera.rotation_degrees.y = -view.yaw
	camera.fov = view.fov
	camera.environment = Environment.new()
	camera.environment.ambient_light_color = Color(0.4, 0.42, 0.48)
	root.add_child(camera)
	camera.make_current()


# Apply the two fixes from docs/exports.md: Godot 3.2 reads neither samplers nor unlit materials.
func adapt(node):
	if node is MeshInstance:
		var material = node.mesh.surface_get_material(0)
		material.albedo_texture.flags &= ~Texture.FLAG_FILTER
		material.flags_unshaded = OS.get_environment("LIGHTS") == "baked"
		material.vertex_color_use_as_albedo = material.flags_unshaded
	for child in node.get_children():
		adapt(child)


func _idle(_delta):
	frames += 1
	if frames != 10:
		return false
	var eye = Vector3(view.position[0], view.position[1], view.position[2])
	var space = root.world.direct_space_state
	var distances = []
	for way in [Vector3.DOWN, Vector3.FORWARD, Vector3.RIGHT, Vector3.BACK, Vector3.LEFT]:
		var hit = space.intersect_ray(eye, eye + 100 * way)
		distances.append(eye.distance_to(hit.position) if hit else -1)
	var picture = root.get_texture().get_data()
	picture.flip_y()
	picture.save_png(OS.get_environment("PICTURE"))
	var player = level.get_node("AnimationPlayer")
	var movable = 0
	for name in player.get_animation_list():
		var path = str(player.get_animation(name).track_get_path(0)).split(":")[0]
		movable += int(level.has_node(path))
	var version = Engine.get_version_info().string
	print("REPORT ", to_json({"version": version, "rays": distances, "doors": movable}))
	quit()
	return false

extends SceneTree
## Puts the tutorial's level and props in one scene, and saves a picture of it.

const FILES: Array[String] = [
	"res://fixtures/levels/hamlet.glb", "res://fixtures/levels/parlour.glb", "res://out/props.tscn"
]


func _initialize() -> void:
	var view := SubViewport.new()
	view.size = Vector2i(800, 400)
	view.msaa_3d = Viewport.MSAA_4X
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(view)
	for file: String in FILES:
		view.add_child((load(file) as PackedScene).instantiate())

	var sun := DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-50, -30, 0)
	sun.light_energy = 0.25
	sun.shadow_enabled = true
	sun.shadow_reverse_cull_face = true
	view.add_child(sun)

	var camera := Camera3D.new()
	camera.fov = 40
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = Color.LIGHT_STEEL_BLUE
	camera.environment.ambient_light_energy = 0.6
	camera.look_at_from_position(Vector3(-22, 26, 40), Vector3(-4, 1, 4))
	view.add_child(camera)

	await process_frame
	await RenderingServer.frame_post_draw
	quit(view.get_texture().get_image().save_jpg("res://godot.jpg", 0.85))

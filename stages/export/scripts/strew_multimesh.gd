@tool
extends Node3D
## Draws an asset many times, with a MultiMesh for each of its meshes. Written by strew.
##
## The MultiMeshes are made as the scene loads and are never saved, so they follow the asset.

const FLOATS_PER_PROP: int = 12
const CUSTOM_CHANNELS: int = 4

## A scene, or one mesh.
@export var asset: Resource
## The props' transforms, laid out as [member MultiMesh.buffer] is.
@export var buffer: PackedFloat32Array
## Each prop's instance colour, if its layer has a tint.
@export var tints: PackedColorArray
## By name, a number for each prop. The first four by name are a shader's INSTANCE_CUSTOM.
@export var attributes: Dictionary


func _ready() -> void:
	if asset is Mesh:
		_add_multimesh(asset as Mesh, Transform3D.IDENTITY)
	elif asset is PackedScene:
		var root: Node = (asset as PackedScene).instantiate()
		_add_meshes_under(root, Transform3D.IDENTITY)
		root.free()


func _add_meshes_under(node: Node, within_asset: Transform3D) -> void:
	var part: MeshInstance3D = node as MeshInstance3D
	if part and part.mesh:
		var drawn: MultiMeshInstance3D = _add_multimesh(_mesh_with_overrides(part), within_asset)
		drawn.material_override = _showing_tint(part.material_override)
		drawn.cast_shadow = part.cast_shadow
	for child: Node in node.get_children():
		var spatial: Node3D = child as Node3D
		if spatial and spatial.visible:
			_add_meshes_under(spatial, within_asset * spatial.transform)


## A MultiMesh has no materials of its own for each surface.
func _mesh_with_overrides(part: MeshInstance3D) -> Mesh:
	var mesh: Mesh = part.mesh
	for surface: int in part.get_surface_override_material_count():
		var material: Material = part.get_surface_override_material(surface)
		if material:
			mesh = mesh.duplicate() as Mesh
			mesh.surface_set_material(surface, material)
	return mesh


## A standard material ignores instance colours unless it is told to use them.
func _showing_tint(material: Material) -> Material:
	if tints.is_empty() or material is not BaseMaterial3D:
		return material
	var tinted: BaseMaterial3D = material.duplicate() as BaseMaterial3D
	tinted.vertex_color_use_as_albedo = true
	return tinted


func _mesh_showing_tint(mesh: Mesh) -> Mesh:
	if tints.is_empty():
		return mesh
	var tinted: Mesh = mesh.duplicate() as Mesh
	for surface: int in tinted.get_surface_count():
		var own: Material = tinted.surface_get_material(surface)
		tinted.surface_set_material(
			surface, _showing_tint(own if own else StandardMaterial3D.new())
		)
	return tinted


func _add_values(multimesh: MultiMesh) -> void:
	for prop: int in tints.size():
		multimesh.set_instance_color(prop, tints[prop])
	if attributes.is_empty():
		return
	var names: Array = attributes.keys()
	names.sort()
	for prop: int in multimesh.instance_count:
		var custom: Color = Color(0, 0, 0, 0)
		for channel: int in mini(names.size(), CUSTOM_CHANNELS):
			custom[channel] = attributes[names[channel]][prop]
		multimesh.set_instance_custom_data(prop, custom)


func _add_multimesh(mesh: Mesh, within_asset: Transform3D) -> MultiMeshInstance3D:
	var multimesh: MultiMesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_colors = not tints.is_empty()
	multimesh.use_custom_data = not attributes.is_empty()
	multimesh.mesh = _mesh_showing_tint(mesh)
	@warning_ignore("integer_division")
	multimesh.instance_count = buffer.size() / FLOATS_PER_PROP
	# Godot turns faces round for a mirrored node, but not for a mirrored instance.
	var is_mirrored: bool = within_asset.basis.determinant() < 0.0
	var mirror: Transform3D = Transform3D.FLIP_X if is_mirrored else Transform3D.IDENTITY
	var has_values: bool = multimesh.use_colors or multimesh.use_custom_data
	if within_asset == Transform3D.IDENTITY and not has_values:
		multimesh.buffer = buffer
	else:
		for prop: int in multimesh.instance_count:
			multimesh.set_instance_transform(prop, mirror * _transform_of(prop) * within_asset)
		_add_values(multimesh)
	var drawn: MultiMeshInstance3D = MultiMeshInstance3D.new()
	drawn.multimesh = multimesh
	drawn.transform = mirror
	add_child(drawn, false, Node.INTERNAL_MODE_BACK)
	return drawn


func _transform_of(prop: int) -> Transform3D:
	var first: int = prop * FLOATS_PER_PROP
	return Transform3D(_column(first), _column(first + 1), _column(first + 2), _column(first + 3))


func _column(top: int) -> Vector3:
	return Vector3(buffer[top], buffer[top + 4], buffer[top + 8])

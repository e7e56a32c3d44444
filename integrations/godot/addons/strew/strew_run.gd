@tool
extends Node
## Runs strew beside Godot. It exports each scene that strew asks for, and passes on the reports
## that follow.

## A line of strew's JSON.
signal reported(report: Dictionary)
signal failed(message: String)
## strew has ended, and will not be started again.
signal ended
signal exported(scene: String)

const SceneExport: GDScript = preload("scene_export.gd")
const READ_BYTES: int = 1 << 16
const NEWLINE: int = 10

var program: String = "strew"
## The scene that the editor shows, which is exported as it stands and not as it was saved.
var open_root: Callable = func() -> Node: return null
var scene_export: SceneExport = SceneExport.new()

var _arguments: PackedStringArray = []
## As [method OS.execute_with_pipe] gives it, or empty.
var _child: Dictionary = {}
var _output: PackedByteArray = []
var _errors: PackedByteArray = []
var _has_reported: bool = false
var _is_exporting: bool = false
var _must_run_again: bool = false


func _init() -> void:
	add_child(scene_export)


func _exit_tree() -> void:
	stop()


func _process(_delta: float) -> void:
	if _child.is_empty() or _is_exporting:
		return
	var is_running: bool = OS.is_process_running(_child["pid"])
	_output.append_array(_read(_child["stdio"]))
	_errors.append_array(_read(_child["stderr"]))
	var end: int = _output.find(NEWLINE)
	if end >= 0:
		var report: Variant = JSON.parse_string(_output.slice(0, end).get_string_from_utf8())
		_output = _output.slice(end + 1)
		if report is Dictionary:
			_take(report)
	elif not is_running:
		_finish()


func start(arguments: PackedStringArray) -> void:
	stop()
	_arguments = arguments
	_output = []
	_errors = []
	_has_reported = false
	_must_run_again = false
	_child = OS.execute_with_pipe(program, arguments + PackedStringArray(["--json"]), false)
	if _child.is_empty():
		_finish()


func stop() -> void:
	if _child and OS.is_process_running(_child["pid"]):
		OS.kill(_child["pid"])
	_child = {}


func is_watching() -> bool:
	return _child and _arguments[0] == "watch"


static func summary(report: Dictionary) -> String:
	if not report.get("stages"):
		return "Could not build"
	var placed: int = 0
	for layer: Dictionary in report["layers"].values():
		placed += int(layer["placed"])
	var verdict: String = "Clean" if report["ok"] else "Not clean"
	if report["ok"] and (report["findings"] or report["diagnostics"]):
		verdict = "Passed, with warnings"
	return "%s: %d props, %d findings" % [verdict, placed, report["findings"].size()]


## A diagnostic or a finding, on one line.
static func describe(entry: Dictionary) -> String:
	var place: Variant = entry.get("place")
	var mend: Variant = entry.get("help", entry.get("mend"))
	var text: String = "%s:%d: " % [place["file"], place["line"]] if place else ""
	if entry.has("id"):
		text += "%s " % entry["id"]
	return text + entry["message"] + ("; %s" % mend if mend else "")


static func _read(pipe: FileAccess) -> PackedByteArray:
	var all: PackedByteArray = []
	var more: PackedByteArray = pipe.get_buffer(READ_BYTES)
	while more:
		all.append_array(more)
		more = pipe.get_buffer(READ_BYTES)
	return all


func _take(report: Dictionary) -> void:
	_has_reported = true
	_is_exporting = true
	var run: Dictionary = _child
	var has_changed: bool = false
	var problems: PackedStringArray = []
	for scene: String in _scenes_wanted_by(report):
		has_changed = await _export(scene) or has_changed
		if scene_export.problem:
			problems.append(scene_export.problem)
	_is_exporting = false
	if not is_same(run, _child):
		return
	# A watch sees the new copies for itself.
	_must_run_again = has_changed and not is_watching()
	if has_changed:
		return
	if problems:
		failed.emit("\n".join(problems))
	else:
		reported.emit(report)


static func _scenes_wanted_by(report: Dictionary) -> PackedStringArray:
	var scenes: PackedStringArray = []
	for diagnostic: Dictionary in report.get("diagnostics", []):
		var scene: String = diagnostic["message"].get_slice("`", 1)
		if diagnostic["code"] == "needs-export" and scene not in scenes:
			scenes.append(scene)
	return scenes


func _export(scene: String) -> bool:
	var copy: String = SceneExport.copy_path(scene)
	var root: Node = open_root.call()
	var has_changed: bool
	if root and root.scene_file_path == scene:
		has_changed = scene_export.export_open(root, scene, copy)
	else:
		has_changed = await scene_export.export_saved(scene, copy)
	exported.emit(scene)
	return has_changed


func _finish() -> void:
	var was_watching: bool = is_watching()
	_child = {}
	if _must_run_again:
		start(_arguments)
		return
	if was_watching or not _has_reported:
		var said: String = _errors.get_string_from_utf8().strip_edges()
		var mend: String = "Name strew's program in Editor Settings > Strew, or for a script in STREW."
		failed.emit("%s did not run, or stopped. %s\n%s" % [program, mend, said])
	ended.emit()

// Places the props of a strew build in the open scene, from Tools > strew. Written by strew.
#if UNITY_EDITOR
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Strew
{
    public static class StrewImporter
    {
        // strew skips a node of this name when it reads an exported level.
        const string RootName = "strew_props";
        static readonly Regex FileName = new Regex(@"^props-unity(_-?\d+_-?\d+)?\.json$");

        [Serializable]
        public class PropFile
        {
            public Group[] groups;
            public string[] prefabs;
        }

        [Serializable]
        public class Group
        {
            public string layer;
            // Empty near the origin, where props go straight under their layer.
            public string region;
            public Vector3 origin;
            // The names of the numbers that each of its props has.
            public string[] attributes;
            public Prop[] props;
        }

        [Serializable]
        public class Prop
        {
            public string id;
            public int prefab;
            public Vector3 position;
            public Quaternion rotation;
            public float scale;
            // Only the pieces of a run have one.
            public Vector3 stretch;
            // For your own scripts. Its alpha is zero if the layer has no tint.
            public Color tint;
            public float[] attributes;
        }

        [MenuItem("Tools/strew/Import Props...")]
        static void ImportFromMenu()
        {
            const string lastFolder = "strew.folder";
            var start = EditorUserSettings.GetConfigValue(lastFolder) ?? "";
            var folder = EditorUtility.OpenFolderPanel("The folder that strew writes to", start, "");
            if (string.IsNullOrEmpty(folder)) return;
            EditorUserSettings.SetConfigValue(lastFolder, folder);
            Import(folder);
        }

        /// <summary>Replaces the active scene's props with those in a folder. Changes nothing if it throws.</summary>
        public static void Import(string folder)
        {
            var files = Directory.GetFiles(folder)
                .Where(path => FileName.IsMatch(Path.GetFileName(path)))
                .OrderBy(path => path, StringComparer.Ordinal)
                .Select(path => JsonUtility.FromJson<PropFile>(File.ReadAllText(path)))
                .ToList();
            if (files.Count == 0)
                throw new FileNotFoundException($"{folder} has no props-unity.json; run `strew build --format unity`.");
            var prefabs = files.SelectMany(file => file.prefabs).Distinct()
                .ToDictionary(path => path, path => AssetDatabase.LoadAssetAtPath<GameObject>(path));
            var missing = string.Join(", ", prefabs.Keys.Where(path => prefabs[path] == null));
            if (missing != "")
                throw new FileNotFoundException($"No prefab at {missing}. Import it, or set `output.paths.unity`.");

            var scene = SceneManager.GetActiveScene();
            var earlier = scene.GetRootGameObjects()
                .SelectMany(top => top.GetComponentsInChildren<Transform>(true))
                .Where(node => node.name == RootName && !PrefabUtility.IsPartOfPrefabInstance(node))
                .ToList();
            Undo.IncrementCurrentGroup();
            foreach (var node in earlier.Where(node => node != null))
                Undo.DestroyObjectImmediate(node.gameObject);

            var root = new GameObject(RootName).transform;
            var parents = new Dictionary<(Transform, string), Transform>();
            foreach (var file in files)
            {
                foreach (var group in file.groups)
                {
                    var parent = Child(parents, root, group.layer, Vector3.zero);
                    if (group.region != "") parent = Child(parents, parent, group.region, group.origin);
                    foreach (var prop in group.props)
                    {
                        var path = file.prefabs[prop.prefab];
                        Place(prop, prefabs[path], !path.EndsWith(".prefab", StringComparison.Ordinal), parent);
                    }
                }
            }
            Undo.RegisterCreatedObjectUndo(root.gameObject, "Import strew props");
            EditorSceneManager.MarkSceneDirty(scene);
        }

        static Transform Child(
            Dictionary<(Transform, string), Transform> made, Transform parent, string name, Vector3 position)
        {
            if (made.TryGetValue((parent, name), out var child)) return child;
            child = new GameObject(name).transform;
            child.SetParent(parent, false);
            child.localPosition = position;
            return made[(parent, name)] = child;
        }

        // Importers make a model's only node the prefab's root, so the root's own transform is part of the model.
        // The position of a prefab that was saved from a scene is just where it stood.
        static void Place(Prop prop, GameObject prefab, bool isModel, Transform parent)
        {
            var own = prefab.transform;
            var offset = isModel ? own.localPosition : Vector3.zero;
            var stretch = prop.stretch == Vector3.zero ? Vector3.one : prop.stretch;
            var placed = ((GameObject)PrefabUtility.InstantiatePrefab(prefab, parent)).transform;
            placed.name = prop.id;
            placed.localPosition = prop.position + prop.rotation * Vector3.Scale(offset * prop.scale, stretch);
            placed.localRotation = prop.rotation * own.localRotation;
            // The root's own turn comes first, so each of its axes takes the stretch of the one that it lands on.
            float Along(Vector3 axis) => Vector3.Scale(own.localRotation * axis, stretch).magnitude;
            var ownStretch = new Vector3(Along(Vector3.right), Along(Vector3.up), Along(Vector3.forward));
            placed.localScale = Vector3.Scale(own.localScale * prop.scale, ownStretch);
            PrefabUtility.RecordPrefabInstancePropertyModifications(placed);
            PrefabUtility.RecordPrefabInstancePropertyModifications(placed.gameObject);
        }
    }
}
#endif

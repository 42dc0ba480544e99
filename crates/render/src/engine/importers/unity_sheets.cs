// Imports the sheets beside this file, and makes their material and their cut-out mesh. Written by eddyline, for
// Unity 2021.3 or later. It runs by itself, once for each export, and keeps what you have set in the material.
#if UNITY_EDITOR
using System;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using UnityEditor;
using UnityEngine;

static class EddylineImport_{{stamp}}
{
    const string Name = {{name}};
    const string Manifest = {{manifest}};
    const string Stamp = "{{stamp}}";

    static readonly Vector4[] Cutout =
    {
        {{vertices}}
    };

    // Assets can't be imported while scripts are loading.
    [InitializeOnLoadMethod]
    static void Schedule()
    {
        EditorApplication.delayCall += Import;
    }

    static void Import()
    {
        string folder = OwnFolder() + "/";
        AssetImporter manifest = ImporterAt(folder + Manifest);
        if (manifest.userData == Stamp) return;

        {{settings}}
        MakeMaterial(folder);
        MakeMesh(folder + Name + "_mesh.asset");
        AssetDatabase.SaveAssets();
        manifest.userData = Stamp;
        manifest.SaveAndReimport();
    }

    static void Configure(string path, Action<TextureImporter> set)
    {
        var texture = (TextureImporter)ImporterAt(path);
        set(texture);
        texture.SaveAndReimport();
    }

    static void MakeMaterial(string folder)
    {
        string path = folder + Name + ".mat";
        var material = AssetDatabase.LoadAssetAtPath<Material>(path);
        if (material == null)
        {
            material = new Material(Load<Shader>(folder + Name + ".shader"));
            AssetDatabase.CreateAsset(material, path);
        }
        {{slots}}
{{#motion}}
        material.SetFloat("_MotionScale", {{motion_scale}}f);
{{/motion}}
        EditorUtility.SetDirty(material);
    }

    // Like Unity's own quad, it faces -z.
    static void MakeMesh(string path)
    {
        var mesh = AssetDatabase.LoadAssetAtPath<Mesh>(path);
        if (mesh == null)
        {
            mesh = new Mesh();
            AssetDatabase.CreateAsset(mesh, path);
        }
        mesh.Clear();
        mesh.vertices = Cutout.Select(vertex => new Vector3(vertex.x, vertex.y, 0)).ToArray();
        mesh.uv = Cutout.Select(vertex => new Vector2(vertex.z, vertex.w)).ToArray();
        mesh.triangles = Enumerable.Range(1, Cutout.Length - 2).SelectMany(at => new[] { 0, at + 1, at }).ToArray();
        mesh.RecalculateNormals();
        EditorUtility.SetDirty(mesh);
    }

    static Vector4 Vertex(double x, double y, double u, double v)
    {
        return new Vector4((float)x, (float)y, (float)u, (float)v);
    }

    static string OwnFolder([CallerFilePath] string script = "")
    {
        return InProject(Path.GetDirectoryName(script));
    }

    // The asset database takes a path from the project's folder, with no steps back.
    static string InProject(string path)
    {
        return FileUtil.GetProjectRelativePath(Path.GetFullPath(path).Replace('\\', '/'));
    }

    static AssetImporter ImporterAt(string path)
    {
        return Found(AssetImporter.GetAtPath(InProject(path)), path);
    }

    static T Load<T>(string path) where T : UnityEngine.Object
    {
        return Found(AssetDatabase.LoadAssetAtPath<T>(InProject(path)), path);
    }

    static T Found<T>(T asset, string path) where T : UnityEngine.Object
    {
        if (asset == null) throw new FileNotFoundException(path + " is missing: put all of the export under Assets.");
        return asset;
    }
}
#endif

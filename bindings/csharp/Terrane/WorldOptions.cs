using static Terrane.Interop;

namespace Terrane;

/// <summary>What a world is made from. With no recipe at all, it is the first preset.</summary>
public sealed class WorldOptions
{
    public ulong Seed { get; set; }

    public string? Preset { get; set; }

    /// <summary>A recipe's file. The files that it names are read from its folder.</summary>
    public string? RecipePath { get; set; }

    /// <summary>A recipe's YAML, as from a Unity TextAsset.</summary>
    public string? RecipeText { get; set; }

    /// <summary>Models and images for the recipe to name.</summary>
    public IDictionary<string, byte[]> Files { get; } = new Dictionary<string, byte[]>();

    /// <summary>Values for the recipe's <c>params</c>.</summary>
    public IDictionary<string, double> Parameters { get; } = new Dictionary<string, double>();

    public bool AllowOutsideFiles { get; set; }

    /// <summary>How many generate at once: 0 for one a core, and -1 to start none.</summary>
    public int Threads { get; set; }

    /// <summary>0 for 256 MiB.</summary>
    public long CacheBytes { get; set; }

    /// <summary>The seed that a person means by a number or a word, as the command line reads it.</summary>
    public static unsafe ulong ParseSeed(string text)
    {
        TrnError error;
        ulong seed;
        fixed (byte* bytes = Encode(text, nameof(text)))
        {
            Check(Native.trn_seed_read(bytes, &seed, &error), &error);
        }
        return seed;
    }

    internal unsafe TrnWorldOptions ToNative(Pins pins)
    {
        TrnFile File(string name, byte[] bytes) => new()
        {
            Name = pins.Add(name, nameof(Files)),
            Bytes = pins.Add(bytes ?? throw new ArgumentException($"The file {name} is null.")),
            ByteCount = (nuint)bytes.Length,
        };

        var files = Files.Select(file => File(file.Key, file.Value)).ToArray();
        var settings = Parameters
            .Select(each => new TrnSetting { Name = pins.Add(each.Key, nameof(Parameters)), Value = each.Value })
            .ToArray();
        return new()
        {
            Size = SizeOf<TrnWorldOptions>(),
            Seed = Seed,
            Preset = pins.Add(Preset, nameof(Preset)),
            RecipePath = pins.Add(RecipePath, nameof(RecipePath)),
            Recipe = RecipeText is null ? null : pins.Add([File("recipe", System.Text.Encoding.UTF8.GetBytes(RecipeText))]),
            Files = pins.Add(files),
            FileCount = (nuint)files.Length,
            Settings = pins.Add(settings),
            SettingCount = (nuint)settings.Length,
            AllowOutsideFiles = AllowOutsideFiles,
            Threads = Threads,
            CacheBytes = checked((nuint)CacheBytes),
        };
    }
}

using static Terrane.Interop;
using static Terrane.Native;

namespace Terrane;

// Reading blocks, light, columns and features. Each call generates what it needs before it returns.
public sealed unsafe partial class World
{
    /// <summary>One block. Recent chunks are kept, so reads near each other are quick.</summary>
    public ushort GetBlock(Position position)
    {
        using var call = Handle.Enter();
        TrnError error;
        ushort block;
        Check(trn_world_get(call.Pointer, position, &block, &error), &error);
        return block;
    }

    /// <summary>A box's blocks, edits included.</summary>
    public ushort[] ReadBlocks(Box box, CancellationToken cancellation = default)
    {
        var blocks = new ushort[Volume(box)];
        ReadBlocks(box, blocks, cancellation);
        return blocks;
    }

    public void ReadBlocks(Box box, Span<ushort> blocks, CancellationToken cancellation = default)
    {
        CheckRoom(blocks.Length, Volume(box), nameof(blocks));
        using var call = new LongCall(Handle, cancellation);
        TrnError error;
        fixed (ushort* first = blocks)
        {
            call.Check(trn_world_read(call.Pointer, &box, first, &error), &error);
        }
    }

    public BlockLight GetLight(Position position)
    {
        using var call = Handle.Enter();
        TrnError error;
        BlockLight light;
        Check(trn_world_light(call.Pointer, position, &light, &error), &error);
        return light;
    }

    public void ReadLight(Box box, Span<BlockLight> lights, CancellationToken cancellation = default)
    {
        CheckRoom(lights.Length, Volume(box), nameof(lights));
        using var call = new LongCall(Handle, cancellation);
        TrnError error;
        fixed (BlockLight* first = lights)
        {
            call.Check(trn_world_read_light(call.Pointer, &box, first, null, &error), &error);
        }
    }

    /// <summary>The ground at one x and z, edits included.</summary>
    public Column GetColumn(long x, long z)
    {
        Span<Column> column = stackalloc Column[1];
        ReadColumns(x, z, 1, 1, column);
        return column[0];
    }

    /// <summary>
    /// The ground at width * depth places, <paramref name="step"/> blocks apart and indexed [z][x].
    /// <paramref name="approximate"/> gives the quick estimates that maps use, without edits.
    /// </summary>
    public void ReadColumns(long x, long z, int width, int depth, Span<Column> columns, int step = 1,
        bool approximate = false, CancellationToken cancellation = default)
    {
        CheckRoom(columns.Length, Volume(new Box(x, 0, z, width, 1, depth)), nameof(columns));
        var grid = new TrnGrid { X = x, Z = z, Width = width, Depth = depth, Step = step };
        using var call = new LongCall(Handle, cancellation);
        TrnError error;
        fixed (Column* first = columns)
        {
            first->Size = SizeOf<Column>();
            call.Check(approximate
                ? trn_world_columns(call.Pointer, &grid, first, &error)
                : trn_world_exact_columns(call.Pointer, &grid, false, first, &error), &error);
        }
    }

    /// <summary>One of the recipe's fields at each block of a box.</summary>
    public void ReadField(string name, Box box, Span<float> values, CancellationToken cancellation = default)
    {
        CheckRoom(values.Length, Volume(box), nameof(values));
        var grid = new TrnGrid { X = box.X, Y = box.Y, Z = box.Z };
        (grid.Width, grid.Height, grid.Depth) = ((int)box.Width, (int)box.Height, (int)box.Depth);
        using var call = new LongCall(Handle, cancellation);
        TrnError error;
        fixed (byte* text = Encode(name, nameof(name)))
        fixed (float* first = values)
        {
            call.Check(trn_world_field(call.Pointer, text, &grid, first, &error), &error);
        }
    }

    /// <summary>Where a player's feet should start.</summary>
    public Position FindSpawn(CancellationToken cancellation = default)
    {
        using var call = new LongCall(Handle, cancellation);
        TrnError error;
        Position spawn;
        call.Check(trn_world_spawn(call.Pointer, &spawn, &error), &error);
        return spawn;
    }

    /// <summary>The structures that stand in a box, as they were generated, and its trees if asked.</summary>
    public IReadOnlyList<Feature> ListFeatures(Box box, bool withTrees = false, CancellationToken cancellation = default)
    {
        var features = new List<Feature>();
        using var call = new LongCall(Handle, cancellation);
        using var visitor = new Visitor(item => features.Add(new Feature((TrnFeature*)item)));
        var listing = new TrnListing
        {
            Size = SizeOf<TrnListing>(),
            Box = box,
            Classes = withTrees ? 0 : (uint)(FeatureClass.Structure | FeatureClass.CaveStructure),
            Receive = Visitor.Function,
            Context = visitor.Context,
        };
        TrnError error;
        call.Check(trn_world_features(call.Pointer, &listing, &error), &error);
        return features;
    }
}

/// <summary>A structure or a tree.</summary>
public sealed class Feature
{
    internal unsafe Feature(TrnFeature* feature)
    {
        (Class, Name, Position, Box) = (feature->FeatureClass, Text(feature->Kind)!, feature->Position, feature->Box);
        Markers = [.. Enumerable.Range(0, (int)feature->MarkerCount)
            .Select(i => (Text(feature->Markers[i].Name)!, feature->Markers[i].Position))];
    }

    public FeatureClass Class { get; }

    public string Name { get; }

    /// <summary>The middle of its lowest layer.</summary>
    public Position Position { get; }

    public Box Box { get; }

    /// <summary>The places that its model marks, such as a chest's.</summary>
    public IReadOnlyList<(string Name, Position Position)> Markers { get; }
}

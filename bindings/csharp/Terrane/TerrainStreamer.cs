using static Terrane.Interop;
using static Terrane.Native;

namespace Terrane;

/// <summary>A change to the meshes that a game holds.</summary>
public readonly struct StreamEvent
{
    internal StreamEvent(ulong key, Geometry? geometry, bool hasMore) => (Key, Geometry, HasMore) = (key, geometry, hasMore);

    /// <summary>Names one chunk or tile for as long as the game holds its mesh.</summary>
    public ulong Key { get; }

    /// <summary>Takes the place of any under that key, and is yours to dispose. Null discards the key's.</summary>
    public Geometry? Geometry { get; }

    /// <summary>The next event belongs in the same frame, so do not stop polling here.</summary>
    public bool HasMore { get; }
}

/// <summary>
/// Keeps the terrain around a viewer loaded. Each frame, call <see cref="Move"/> and then
/// <see cref="Poll"/> until it returns false. Neither waits for the workers.
/// </summary>
public sealed unsafe class TerrainStreamer : IDisposable
{
    /// <summary>For <see cref="StreamOptions.Horizon"/>: no distant terrain.</summary>
    public const int NoHorizon = TRN_NO_HORIZON;

    private readonly World world;
    private readonly Handle handle;
    private readonly Convention convention;
    private readonly bool useTextures;
    private readonly object turn = new(); // a native stream takes one thread at a time
    private TrnEvent polled; // kept until its geometry is made, so that a failure loses no event

    /// <summary>Options that are left at zero have their defaults.</summary>
    public TerrainStreamer(World world, Convention convention, StreamOptions options = default, bool useTextures = false)
    {
        this.world = world ?? throw new ArgumentNullException(nameof(world));
        (this.convention, this.useTextures) = (convention, useTextures);
        using var call = world.Handle.Enter();
        options.Size = SizeOf<StreamOptions>();
        TrnError error;
        handle = new Handle(
            nameof(TerrainStreamer), Check(trn_stream_create(call.Pointer, &options, &error), &error), trn_stream_destroy, world.Handle);
    }

    public StreamStatistics Statistics
    {
        get
        {
            using var call = handle.Enter();
            var statistics = new StreamStatistics { Size = SizeOf<StreamStatistics>() };
            lock (turn)
            {
                trn_stream_measure(call.Pointer, &statistics);
            }
            return statistics;
        }
    }

    public void Configure(StreamOptions options)
    {
        using var call = handle.Enter();
        options.Size = SizeOf<StreamOptions>();
        TrnError error;
        lock (turn)
        {
            Check(trn_stream_configure(call.Pointer, &options, &error), &error);
        }
    }

    /// <summary>Says where the viewer is and which way it looks, in Terrane's axes.</summary>
    public void Move(Vector3d position, Vector3d direction = default)
    {
        using var call = handle.Enter();
        lock (turn)
        {
            trn_stream_move(call.Pointer, position, direction);
        }
    }

    /// <summary>
    /// Takes the next event, if there is one. Once there is none, it throws for any work that has
    /// failed since the last time. The stream leaves that part out and carries on.
    /// </summary>
    public bool Poll(out StreamEvent change)
    {
        using var call = handle.Enter();
        change = default;
        lock (turn)
        {
            var next = polled with { Size = SizeOf<TrnEvent>() };
            if (next.Key == 0 && !trn_stream_poll(call.Pointer, &next))
            {
                TrnError error;
                Check(trn_stream_check(call.Pointer, &error), &error);
                return false;
            }
            polled = next;
            change = new(next.Key, next.Mesh is null ? null : new Geometry(world, next.Mesh, convention, useTextures), next.HasMore);
            polled = default;
            return true;
        }
    }

    /// <summary>For loading screens: waits for an event. False once all is loaded and polled.</summary>
    public bool Wait()
    {
        using var call = handle.Enter();
        lock (turn)
        {
            return polled.Key != 0 || trn_stream_wait(call.Pointer);
        }
    }

    /// <summary>Whether the chunks at and around a place have been polled, so that a player may stand there.</summary>
    public bool HasGround(Vector3d position)
    {
        using var call = handle.Enter();
        lock (turn)
        {
            return trn_stream_has_ground(call.Pointer, position);
        }
    }

    public void Dispose() => handle.End();
}

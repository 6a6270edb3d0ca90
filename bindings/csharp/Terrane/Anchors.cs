using static Terrane.Interop;
using static Terrane.Native;

namespace Terrane;

/// <summary>
/// Keeps boxes of chunks in memory with no meshes, as a server needs them. Each tick, place every
/// player's anchor and call <see cref="Update"/>.
/// </summary>
public sealed unsafe class Anchors : IDisposable
{
    private readonly Handle handle;

    /// <summary>A limit of 0 lets the anchors hold 16,384 chunks together.</summary>
    public Anchors(World world, int chunkLimit = 0, bool withLight = true)
    {
        using var call = (world ?? throw new ArgumentNullException(nameof(world))).Handle.Enter();
        var options = new TrnAnchorsOptions { Size = SizeOf<TrnAnchorsOptions>(), ChunkLimit = checked((nuint)chunkLimit), NoLight = !withLight };
        TrnError error;
        handle = new Handle(
            nameof(Anchors), Check(trn_anchors_create(call.Pointer, &options, &error), &error), trn_anchors_destroy, world.Handle);
    }

    /// <summary>Adds an anchor, or moves the one that has this id.</summary>
    public void Place(ulong id, Box box)
    {
        using var call = handle.Enter();
        TrnError error;
        Check(trn_anchors_place(call.Pointer, id, &box, &error), &error);
    }

    public void Remove(ulong id)
    {
        using var call = handle.Enter();
        trn_anchors_remove(call.Pointer, id);
    }

    /// <summary>Sets the workers to what is left to load, and does not wait for them.</summary>
    public void Update()
    {
        using var call = handle.Enter();
        TrnError error;
        Check(trn_anchors_update(call.Pointer, &error), &error);
    }

    /// <summary>Returns once everything is loaded.</summary>
    public void Wait()
    {
        using var call = handle.Enter();
        TrnError error;
        Check(trn_anchors_wait(call.Pointer, &error), &error);
    }

    public bool HasGround(ulong id)
    {
        using var call = handle.Enter();
        return trn_anchors_has_ground(call.Pointer, id);
    }

    public void Dispose() => handle.End();
}

using static Terrane.Interop;
using static Terrane.Native;

namespace Terrane;

// Rays and bodies against the blocks, edits included.
public sealed unsafe partial class World
{
    /// <summary>
    /// Finds the first block within <paramref name="reach"/> blocks that collides, or that is of one
    /// of <paramref name="classes"/> if there are any.
    /// </summary>
    public bool Raycast(Vector3d origin, Vector3d direction, double reach, out Hit hit, ReadOnlySpan<BlockClass> classes = default)
    {
        var ray = new TrnRay { Size = SizeOf<TrnRay>(), Origin = origin, Direction = direction, Reach = reach };
        foreach (var each in classes)
        {
            ray.Classes |= 1u << (int)each;
        }
        var found = new Hit { Size = SizeOf<Hit>() };
        using var call = Handle.Enter();
        TrnError error;
        Check(trn_world_raycast(call.Pointer, &ray, &found, &error), &error);
        hit = found;
        return found.IsFound;
    }

    /// <summary>Moves a body by up to <paramref name="motion"/>, sliding along what it meets.</summary>
    public void Move(ref Body body, Vector3d motion)
    {
        using var call = Handle.Enter();
        var moved = body with { Size = SizeOf<Body>() };
        TrnError error;
        Check(trn_world_move(call.Pointer, &moved, motion, &error), &error);
        body = moved;
    }

    /// <summary>In a recipe with <c>trample_plants</c>, removes those at a standing body's feet.</summary>
    public void Trample(Body body)
    {
        using var call = Handle.Enter();
        body.Size = SizeOf<Body>();
        TrnError error;
        Check(trn_world_trample(call.Pointer, &body, &error), &error);
    }

    /// <summary>For an engine's own physics: boxes that cover just what collides in a region.</summary>
    public BlockBounds[] GetCollisionBounds(Box region) => Gather<BlockBounds>((world, bounds, capacity, count, error) =>
    {
        var box = region;
        return trn_world_collision_bounds(world, &box, bounds, capacity, count, error);
    });
}

/// <summary>An upright box, placed by the middle of its base, for <see cref="World.Move"/>.</summary>
public partial record struct Body
{
    /// <summary>Whether it is in a block's space, as it must not be where a block is to be placed.</summary>
    public readonly unsafe bool Overlaps(Position position)
    {
        var body = this with { Size = SizeOf<Body>() };
        return trn_body_overlaps(&body, position);
    }
}

/// <summary>A place or a direction, in blocks.</summary>
public partial record struct Vector3d
{
    /// <summary>The same in an engine's axes and units.</summary>
    public readonly Vector3d ToHost(Convention convention) => trn_vector_to_host(convention, this);

    /// <summary>An engine's vector in Terrane's axes and units.</summary>
    public readonly Vector3d FromHost(Convention convention) => trn_vector_from_host(convention, this);
}

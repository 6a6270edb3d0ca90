using System.Runtime.InteropServices;

namespace Terrane;

/// <summary>
/// Owns one native object. Each call holds a reference to it, and so does each object that was made
/// from it, so whichever thread disposes or finalizes it, nothing is freed while in use.
/// </summary>
internal sealed class Handle : SafeHandle
{
    private readonly Action<IntPtr> release;
    private readonly Handle? parent;
    private readonly WeakReference<Handle> self;
    private readonly HashSet<WeakReference<Handle>> children = [];
    private volatile bool isEnding;
    private bool isReleased;

    /// <summary>The caller must be inside a call on <paramref name="parent"/>.</summary>
    public Handle(string name, IntPtr pointer, Action<IntPtr> release, Handle? parent = null)
        : base(IntPtr.Zero, ownsHandle: true)
    {
        (Name, this.release, this.parent) = (name, release, parent);
        self = new(this, trackResurrection: true);
        SetHandle(pointer);
        if (parent is null)
        {
            return;
        }
        bool isHeld = false;
        parent.DangerousAddRef(ref isHeld);
        lock (parent.children)
        {
            parent.children.Add(self);
        }
        if (parent.isEnding)
        {
            End();
        }
    }

    public string Name { get; }

    /// <summary>Cancels the long calls that are under way when the object is disposed.</summary>
    public CancellationTokenSource Ending { get; } = new();

    public override bool IsInvalid => handle == IntPtr.Zero;

    public Call Enter()
    {
        // SafeHandle alone would admit new calls for as long as any other still held it.
        if (isEnding)
        {
            throw new ObjectDisposedException(Name);
        }
        bool isHeld = false;
        DangerousAddRef(ref isHeld);
        return new Call(this, handle);
    }

    /// <summary>Disposes this and all that was made from it, and waits until they are freed.</summary>
    public void End()
    {
        WeakReference<Handle>[] made;
        lock (children)
        {
            isEnding = true;
            made = [.. children];
        }
        Ending.Cancel();
        foreach (var each in made)
        {
            if (each.TryGetTarget(out var child))
            {
                child.End();
            }
        }
        Dispose();
        lock (children)
        {
            while (!isReleased)
            {
                Monitor.Wait(children);
            }
        }
    }

    protected override bool ReleaseHandle()
    {
        release(handle);
        if (parent is not null)
        {
            lock (parent.children)
            {
                parent.children.Remove(self);
            }
            parent.DangerousRelease();
        }
        lock (children)
        {
            isReleased = true;
            Monitor.PulseAll(children);
        }
        return true;
    }
}

/// <summary>Keeps a native object alive for the length of a <c>using</c>.</summary>
internal readonly ref struct Call(Handle handle, IntPtr pointer)
{
    public IntPtr Pointer => pointer;

    public void Dispose() => handle.DangerousRelease();
}

/// <summary>A call on a world under a budget of its own, which a token or disposal cancels.</summary>
internal sealed unsafe class LongCall : IDisposable
{
    private readonly Handle world;
    private readonly IntPtr budget;
    private readonly CancellationToken token;
    private readonly CancellationTokenRegistration byCaller, byDisposal;

    public LongCall(Handle world, CancellationToken token)
    {
        token.ThrowIfCancellationRequested();
        (this.world, this.token) = (world, token);
        var call = world.Enter();
        TrnError error;
        budget = Native.trn_budget_create(null, &error);
        Pointer = budget == IntPtr.Zero ? budget : Native.trn_world_with_budget(call.Pointer, budget, &error);
        if (Pointer == IntPtr.Zero)
        {
            Dispose();
            throw new TerraneException(&error);
        }
        byCaller = token.Register(Cancel);
        byDisposal = world.Ending.Token.Register(Cancel);
    }

    public IntPtr Pointer { get; }

    public void Check(bool succeeded, TrnError* error)
    {
        if (!succeeded && error->Status == Status.Cancelled)
        {
            token.ThrowIfCancellationRequested();
            throw new ObjectDisposedException(world.Name, "The world was disposed during this call.");
        }
        Interop.Check(succeeded, error);
    }

    public void Dispose()
    {
        // These wait for a Cancel that is running, so the budget outlives it.
        byCaller.Dispose();
        byDisposal.Dispose();
        Native.trn_world_destroy(Pointer);
        Native.trn_budget_destroy(budget);
        world.DangerousRelease();
    }

    private void Cancel() => Native.trn_budget_cancel(budget);
}

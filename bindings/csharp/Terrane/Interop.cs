using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Terrane;

/// <summary>A call failed. The message gives the cause, and the place where there is one.</summary>
public sealed class TerraneException : Exception
{
    internal TerraneException(Status status, string message) : base(message) => Status = status;

    internal unsafe TerraneException(TrnError* error) : this(error->Status, Interop.Text(error->Message)!) =>
        (Line, Column) = (error->Line, error->Column);

    public Status Status { get; }

    /// <summary>Of a mistake in a recipe, from 1. Otherwise 0.</summary>
    public int Line { get; }

    public int Column { get; }
}

internal static unsafe class Interop
{
    private const int LongestArray = 0x7FFFFFC7;
    private static readonly UTF8Encoding Utf8 = new(false, throwOnInvalidBytes: true);

    public static void Check(bool succeeded, TrnError* error)
    {
        if (!succeeded)
        {
            throw new TerraneException(error);
        }
    }

    public static IntPtr Check(IntPtr made, TrnError* error) =>
        made != IntPtr.Zero ? made : throw new TerraneException(error);

    public static nuint SizeOf<T>() where T : unmanaged => (nuint)sizeof(T);

    public static string? Text(byte* text) => text is null ? null : Marshal.PtrToStringUTF8((IntPtr)text);

    public static byte[] Encode(string text, string parameter)
    {
        if ((text ?? throw new ArgumentNullException(parameter)).Contains('\0'))
        {
            throw new ArgumentException("The text holds a null character.", parameter);
        }
        return Utf8.GetBytes(text + '\0');
    }

    /// <summary>The blocks in a box, which must be few enough for one array.</summary>
    public static int Volume(Box box)
    {
        TrnError error;
        Check(Native.trn_box_check(&box, &error), &error);
        double volume = (double)box.Width * box.Height * box.Depth;
        return volume <= LongestArray ? (int)volume : throw new TerraneException(
            Status.BeyondLimit, $"{box} holds more than the {LongestArray} blocks that fit an array");
    }

    public static void CheckRoom(int length, long needed, string parameter)
    {
        if (length < needed)
        {
            throw new ArgumentException($"It has {length} elements, and {needed} are needed.", parameter);
        }
    }
}

/// <summary>Pins what the pointers in a struct lead to, for the length of a <c>using</c>.</summary>
internal sealed unsafe class Pins : IDisposable
{
    private readonly List<GCHandle> handles = [];

    public T* Add<T>(T[] items) where T : unmanaged
    {
        handles.Add(GCHandle.Alloc(items, GCHandleType.Pinned));
        return (T*)handles[^1].AddrOfPinnedObject();
    }

    public byte* Add(string? text, string parameter) => text is null ? null : Add(Interop.Encode(text, parameter));

    public void Dispose() => handles.ForEach(handle => handle.Free());
}

/// <summary>Gathers what C hands to a callback. No exception may pass through C's frames.</summary>
internal sealed unsafe class Visitor : IDisposable
{
    private static readonly Callback Kept = Visit;
    private readonly Action<IntPtr> receive;
    private GCHandle self;
    private ExceptionDispatchInfo? failure;

    public Visitor(Action<IntPtr> receive)
    {
        this.receive = receive;
        self = GCHandle.Alloc(this);
    }

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate byte Callback(IntPtr context, IntPtr item);

    public static IntPtr Function { get; } = Marshal.GetFunctionPointerForDelegate(Kept);

    public void* Context => (void*)GCHandle.ToIntPtr(self);

    public void Dispose()
    {
        self.Free();
        failure?.Throw();
    }

    [MonoPInvokeCallback(typeof(Callback))]
    private static byte Visit(IntPtr context, IntPtr item)
    {
        var visitor = (Visitor)GCHandle.FromIntPtr(context).Target;
        try
        {
            visitor.receive(item);
            return 1;
        }
        catch (Exception exception)
        {
            visitor.failure = ExceptionDispatchInfo.Capture(exception);
            return 0;
        }
    }
}

/// <summary>Unity's ahead-of-time compiler looks for this name on a method that C calls.</summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class MonoPInvokeCallbackAttribute(Type type) : Attribute
{
    public Type Type => type;
}

/// <summary>The name in the headers, by which the tests compare layouts.</summary>
[AttributeUsage(AttributeTargets.Struct | AttributeTargets.Field)]
internal sealed class CNameAttribute(string name) : Attribute
{
    public string Name => name;
}
